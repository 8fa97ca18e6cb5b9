/** What an agent's turn of 5,000 tool calls stores, when it asks before each and is answered by itself. */
import { MAX_IDS } from '../../../lib/messages/limits';
import type { Bench, Result } from '../support/bench';
import { figure, kB } from '../support/figures';
import { ScriptedRelay, turnOn } from '../support/relay';

const CALLS = 5000;
const CALLS_AT_ONCE = 250;
const MAX_RECORD_BYTES = 7100;
const MAX_WRITTEN_BYTES = 83e6;

/** As long as a real agent's ids. */
const id = (kind: string, n: number): string => `${kind}_${String(n).padStart(26, '0')}`;

/** Each call adds an id to the turn, of which a page sends the first and the newest. */
function batchesOfCall(n: number): object[][] {
  const kept = Array.from({ length: MAX_IDS }, (_, place) => (place < MAX_IDS / 2 ? place : n + place));
  const about = { thread: 'long', ids: kept.map((each) => id('msg', each)), source: 'wire', at: Date.now() };
  const progress = { kind: 'progress', phase: 'thinking', position: n, ...about };
  return [
    [progress, { kind: 'ask', reason: 'permission', id: id('per', n), holdMs: 60_000, ...about }],
    [{ kind: 'answer', id: id('per', n), ...about }, progress],
  ];
}

export async function longTurn(bench: Bench): Promise<Result[]> {
  const [browser] = await bench.launch('turnwatch');
  const relay = await ScriptedRelay.open(browser);
  await relay.send(turnOn('long', id('msg', 0)).start);
  const worker = await browser.attachToWorker();
  await worker.evaluate('globalThis.measuresRecords = true');
  for (let first = 0; first < CALLS; first += CALLS_AT_ONCE) {
    await relay.send(...Array.from({ length: CALLS_AT_ONCE }, (_, n) => batchesOfCall(first + n)).flat());
  }
  const { largestRecord, recordBytes } = await worker.evaluate('counts');
  return [
    {
      measure: 'A turn of 5,000 tool calls: its record',
      turnwatch: kB(largestRecord),
      target: { text: kB(MAX_RECORD_BYTES), isMet: largestRecord <= MAX_RECORD_BYTES },
    },
    {
      measure: '… and all that is written of it',
      turnwatch: `${figure(recordBytes / 1e6)} MB`,
      target: { text: `${MAX_WRITTEN_BYTES / 1e6} MB`, isMet: recordBytes <= MAX_WRITTEN_BYTES },
    },
  ];
}
