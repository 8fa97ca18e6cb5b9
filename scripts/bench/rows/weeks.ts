/** Weeks of heavy use on a shifted clock, in one worker that never sleeps. The first week fills the seven days kept. */
import type { Bench, Result } from '../support/bench';
import { ask } from '../support/contestant';
import { stored } from '../support/database';
import { figure } from '../support/figures';
import { ScriptedRelay, turnOn } from '../support/relay';

const WEEK_MS = 7 * 24 * 60 * 60_000;
const WEEKS = 3;
const THREADS_AT_ONCE = 50;
const TURNS_A_THREAD = 4;

/** In the worker: moves its clock on, and fires each alarm that falls on the way. */
async function advanceTo(end: number): Promise<void> {
  for (;;) {
    const [alarm] = await chrome.alarms.getAll();
    const at = Math.min(alarm?.scheduledTime ?? end, end);
    const shift = at - performance.now();
    Date.now = () => Math.ceil(shift + performance.now());
    if (!alarm || at === end) return;
    await chrome.alarms.clear(alarm.name);
    // @ts-expect-error: Chromium's events have an undocumented `dispatch`.
    chrome.alarms.onAlarm.dispatch(alarm);
    // Whatever is stored must expire, so another alarm always follows.
    while ((await chrome.alarms.getAll()).length === 0);
  }
}

export async function weeks(bench: Bench): Promise<Result[]> {
  const turnsAWeek = bench.isQuick ? 2000 : 10_000;
  const sittings = turnsAWeek / THREADS_AT_ONCE / TURNS_A_THREAD;
  const [browser] = await bench.launch('turnwatch');
  const relay = await ScriptedRelay.open(browser);
  const worker = await browser.attachToWorker();
  const began = Date.now();
  const levels: Record<'threads' | 'turns' | 'bytes' | 'heap', number>[] = [];

  for (let sitting = 1; sitting <= WEEKS * sittings; sitting++) {
    for (let turn = 0; turn < TURNS_A_THREAD; turn++) {
      const now = await worker.evaluate('Date.now()');
      const turns = Array.from({ length: THREADS_AT_ONCE }, (_, n) =>
        turnOn(`chat-${sitting}-${n}`, `turn-${turn}`, now),
      );
      await relay.send(turns.flatMap(({ start, end }) => [...start, ...end]));
    }
    await ask(relay.control, { type: 'thread.markAllSeen' });
    await worker.evaluate(advanceTo, began + (sitting * WEEK_MS) / sittings);
    if (sitting % sittings === 0) levels.push({ ...(await stored(relay.control)), heap: await worker.heap() });
  }

  const { threads = 0, turns = 0 } = levels.at(-1) ?? {};
  if (threads + turns < 0.9 * turnsAWeek) throw new Error(`Only ${threads + turns} turns were stored`);
  return (['heap', 'bytes'] as const).map((name) => {
    const label = name === 'heap' ? "the worker's heap" : 'storage';
    const sizes = levels.map((level) => level[name]);
    const ratio = Number(sizes.at(-1)) / Number(sizes.at(-2));
    return {
      measure: `${turnsAWeek.toLocaleString('en')} turns a week: ${label} after weeks 1, 2 and 3`,
      turnwatch: `${sizes.map((size) => figure(size / 1e6)).join(' → ')} MB`,
      ratio,
      target: { text: 'level (1.05 × week 2)', isMet: ratio <= 1.05 },
    };
  });
}
