/** Each provider's plain turns, drawn out to a long stream and to one ten times as long. */
import type { Site } from '../../../lib/providers/types';
import { SELF_HOSTED_ORIGIN } from '../../../test/browser/support/player';
import { Traffic } from '../../../test/browser/support/traffic';
import { PROVIDERS } from '../../../test/support/providers';
import type { Body, PlainTurn } from '../../../test/support/scenario';
import type { Bench, Result } from '../support/bench';
import { ask, type Contestant, silence } from '../support/contestant';
import { type Target, until } from '../support/devtools';
import { atMost, figure, kB, median } from '../support/figures';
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
    last && 'socket' in last
      ? traffic.socket({ socket: { url: last.socket.url, frames: events.map((data) => ({ dir: 'in', data })) } })
      : traffic.more({ more: Buffer.concat(events.map((event) => Buffer.from(event))), ending: 'hold' });

  for (const step of turn.opening) {
    if ('http' in step) await traffic.http(step);
    else if ('socket' in step) await traffic.socket(step);
  }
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

/** What Turnwatch adds to a tab with no extension, from a turn's short stream to its long one. */
type Growth = { shortMs: number; longMs: number; ratio: number; heap: number };

interface Candidate {
  name: string;
  rounds: Growth[];
  measure(): Promise<Growth>;
}

const typical = ({ rounds }: Candidate, field: keyof Growth): number => median(rounds.map((round) => round[field]));

/** One round can mislead, so whichever turn looks worst is measured again, until the worst has all its rounds. */
async function worstOf(candidates: Candidate[], field: keyof Growth, rounds: number): Promise<Candidate> {
  for (;;) {
    const worst = candidates.reduce((a, b) => (typical(a, field) >= typical(b, field) ? a : b));
    if (worst.rounds.length >= rounds) return worst;
    worst.rounds.push(await worst.measure());
  }
}

export async function scale(bench: Bench): Promise<Result[]> {
  const [none, turnwatch] = await bench.launch('none', 'turnwatch');
  const control = await turnwatch.openControl();

  async function added(site: Site, turn: PlainTurn, pieces: number) {
    const bare = await playTurn(bench, none, site.id, turn, pieces);
    await bare.tab.close();
    await startOver(turnwatch, control, site);
    const watched = await playTurn(bench, turnwatch, site.id, turn, pieces);
    await until(`${site.id} to finish`, () => hasFinished(control));
    await watched.tab.close();
    return { ms: watched.ms - bare.ms, heap: watched.heap - bare.heap, bytes: bare.bytes };
  }

  async function growth(site: Site, turn: PlainTurn): Promise<Growth> {
    const [short, long] = [await added(site, turn, PIECES), await added(site, turn, 10 * PIECES)];
    const ratio = (10 * (long.ms / long.bytes)) / (short.ms / short.bytes);
    // A cost that is lost in the noise shows nothing, so it counts as the worst and is measured again.
    const isMeasurable = short.ms > 0 && long.ms > 0;
    return {
      shortMs: short.ms,
      longMs: long.ms,
      ratio: isMeasurable ? ratio : Number.MAX_SAFE_INTEGER,
      heap: long.heap - short.heap,
    };
  }

  const candidates: Candidate[] = [];
  for (const { adapter, fixtures } of PROVIDERS) {
    for (const turn of fixtures.plainTurns.filter(({ events }) => events.length > 1)) {
      const measure = () => growth(adapter.site, turn);
      candidates.push({ name: `${adapter.site.name}, ${turn.name}`, rounds: [await measure()], measure });
    }
  }
  const rounds = bench.isQuick ? 1 : 3;
  const steepest = await worstOf(candidates, 'ratio', rounds);
  const costliest = await worstOf(candidates, 'longMs', rounds);
  const largest = await worstOf(candidates, 'heap', rounds);
  const cpu = (turn: Candidate) => `+${figure(typical(turn, 'shortMs'))} → +${figure(typical(turn, 'longMs'))} ms`;
  return [
    {
      measure: `Tenfold stream, worst of ${candidates.length}: growth in CPU (${steepest.name})`,
      turnwatch: cpu(steepest),
      ...atMost(typical(steepest, 'ratio'), 11, 'the short stream'),
    },
    { measure: `… most CPU (${costliest.name})`, turnwatch: cpu(costliest) },
    {
      measure: `… growth in heap (${largest.name})`,
      turnwatch: kB(typical(largest, 'heap')),
      target: { text: kB(FLAT_BYTES), isMet: typical(largest, 'heap') < FLAT_BYTES },
    },
  ];
}
