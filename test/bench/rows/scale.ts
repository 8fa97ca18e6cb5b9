/** Each provider's plain turns, drawn out to a long stream and to one ten times as long. */
import type { Site } from '../../../lib/providers/types';
import { SELF_HOSTED_ORIGIN } from '../../browser/support/player';
import { Traffic } from '../../browser/support/traffic';
import { PROVIDERS } from '../../support/providers';
import type { Body, PlainTurn } from '../../support/scenario';
import type { Bench, Result } from '../support/bench';
import { ask, type Contestant, silence } from '../support/contestant';
import { type Target, until } from '../support/devtools';
import { figure, kB, median } from '../support/figures';
import { lengthened } from '../support/long-streams';

/** The short stream arrives in this many pieces. */
const PIECES = 2;

/** Less than a tenth of any long stream, so that keeping its text would show. */
const FLAT_BYTES = 150_000;

/** The same turn is played again and again, so it must be forgotten in between. */
async function startOver(browser: Contestant, control: Target, { id, kind }: Site): Promise<void> {
  await ask(control, { type: 'data.delete' });
  await silence(control);
  if (kind === 'hosted') return;
  await browser.grantHost(control, `${SELF_HOSTED_ORIGIN}/*`);
  await ask(control, { type: 'site.add', origin: SELF_HOSTED_ORIGIN, provider: id });
}

/** The CPU that the tab spends on the stream's body, and the heap that it holds before the end. */
async function playTurn(bench: Bench, browser: Contestant, provider: string, turn: PlainTurn, pieces: number) {
  const { before, body, after } = lengthened(provider, turn, pieces);
  const traffic = new Traffic();
  const unmount = bench.server.mount(traffic);
  const tab = await browser.open(turn.page);
  await traffic.attach(tab);
  const last = turn.opening.at(-1);
  const feed = (events: Body[]) =>
    'socket' in last
      ? traffic.socket({ socket: { url: last.socket.url, frames: events.map((data) => ({ dir: 'in', data })) } })
      : traffic.more({ more: Buffer.concat(events.map((event) => Buffer.from(event))), ending: 'hold' });

  for (const step of turn.opening) await ('http' in step ? traffic.http(step) : traffic.socket(step));
  await feed(before);
  const start = await tab.cpu();
  for (const piece of body) await feed(piece);
  const ms = (await tab.cpu()).thread - start.thread;
  const heap = await tab.heap();
  await feed(after);
  if (turn.endsOnClose) await traffic.more({ more: '', ending: 'close' });
  unmount();
  return { tab, ms, heap, bytes: body.flat().reduce((sum, event) => sum + event.length, 0) };
}

async function hasFinished(control: Target): Promise<boolean> {
  return (await ask(control, { type: 'snapshot' })).threads.some(({ state }) => state === 'completed');
}

type Sample = { ms: number; heap: number; bytes: number };

/** What Turnwatch adds to a tab that has no extension. */
function added(bare: Sample[], watched: Sample[]): Sample {
  const of = (samples: Sample[], name: keyof Sample) => median(samples.map((sample) => sample[name]));
  return { ms: of(watched, 'ms') - of(bare, 'ms'), heap: of(watched, 'heap') - of(bare, 'heap'), bytes: bare[0].bytes };
}

function result(name: string, [bareShort, watchedShort, bareLong, watchedLong]: Sample[][]): Result {
  const [short, long] = [added(bareShort, watchedShort), added(bareLong, watchedLong)];
  const growth = long.heap - short.heap;
  const ratio = (10 * (long.ms / long.bytes)) / (short.ms / short.bytes);
  const signed = (text: string) => (text.startsWith('-') ? text : `+${text}`);
  return {
    measure: `Tenfold stream: ${name}`,
    none: `${[bareShort, bareLong].map((samples) => figure(median(samples.map(({ ms }) => ms)))).join(' → ')} ms`,
    turnwatch: `${signed(figure(short.ms))} → ${signed(figure(long.ms))} ms; heap ${signed(kB(growth))}`,
    ratio,
    target: { text: '11 ×; heap flat', isMet: ratio > 0 && ratio <= 11 && growth < FLAT_BYTES },
  };
}

export async function scale(bench: Bench): Promise<Result[]> {
  const [none, turnwatch] = await bench.launch('none', 'turnwatch');
  const control = await turnwatch.openControl();
  const subjects = [PIECES, 10 * PIECES].flatMap((pieces) => [none, turnwatch].map((browser) => ({ browser, pieces })));
  const results: Result[] = [];

  for (const { id, adapter, fixtures } of PROVIDERS) {
    const turns = fixtures.plainTurns.filter(({ events }) => events.length > 1);
    for (const turn of turns) {
      const sample = async ({ browser, pieces }: (typeof subjects)[number]) => {
        if (browser === turnwatch) await startOver(turnwatch, control, adapter.site);
        const { tab, ...cost } = await playTurn(bench, browser, id, turn, pieces);
        if (browser === turnwatch) await until(`${id} to finish`, () => hasFinished(control));
        await tab.close();
        return cost;
      };
      results.push(
        result(`${adapter.site.name}, ${turn.name}`, await bench.interleave(subjects, 3, sample, { warmUp: false })),
      );
    }
  }
  return results;
}
