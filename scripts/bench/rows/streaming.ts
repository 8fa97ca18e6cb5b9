/** What a reply costs while it streams into a long thread in the front tab. */
import { part } from '../../../test/standins/chat/user';
import type { Bench, Result } from '../support/bench';
import { readByAdapter, streamWords } from '../support/chat';
import { atMost, figure, median, spread } from '../support/figures';

const MESSAGES = 500;
const DELTAS = 1000;
const DELTA_MS = 4;

const COUNT_LONG_TASKS = `globalThis.longTasks = 0;
  new PerformanceObserver((list) => (longTasks += list.getEntries().length)).observe({ type: 'longtask' })`;

const nextPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export async function cpu(bench: Bench, { site, startTurn, afterTurn } = readByAdapter()): Promise<Result[]> {
  bench.server.mount(site);
  const browsers = await bench.launch('none', 'forwarder', 'turnwatch');
  const [none, forwarder, turnwatch] = await bench.interleave(browsers, 5, async (browser) => {
    const tab = await browser.open(site.preload(MESSAGES));
    const turn = await startTurn(site, tab);
    await tab.evaluate(nextPaint);
    await tab.evaluate(COUNT_LONG_TASKS);
    const before = await tab.cpu();
    await streamWords(turn, DELTAS, DELTA_MS);
    turn.finish();
    await tab.waitFor(part('send'));
    await tab.evaluate(nextPaint);
    const ms = (await tab.cpu()).thread - before.thread;
    const longTasks = await tab.evaluate('longTasks');
    const reply = await tab.evaluate((all) => [...document.querySelectorAll(all)].at(-1)?.textContent, part('reply'));
    if (!reply?.includes(`word${DELTAS}`)) throw new Error('The reply was not drawn');
    if (browser.kind === 'turnwatch') await afterTurn?.(browser);
    await tab.close();
    return { ms, longTasks };
  });

  const ms = (samples: typeof none) => samples.map((sample) => sample.ms);
  const longTasks = (samples: typeof none) => median(samples.map((sample) => sample.longTasks));
  return [
    {
      measure: 'Main-thread CPU, 1,000 deltas into 500 messages',
      none: spread(ms(none)),
      forwarder: spread(ms(forwarder)),
      turnwatch: spread(ms(turnwatch)),
      ...atMost(median(ms(turnwatch)) / median(ms(none)), 1.2, 'no extension'),
    },
    {
      measure: '… long tasks',
      none: `${longTasks(none)}`,
      forwarder: `${longTasks(forwarder)}`,
      turnwatch: `${longTasks(turnwatch)}`,
      target: { text: 'none added', isMet: longTasks(turnwatch) <= longTasks(none) },
    },
  ];
}

export async function chatter(bench: Bench, { site, startTurn, afterTurn } = readByAdapter()): Promise<Result[]> {
  bench.server.mount(site);
  const [browser] = await bench.launch('turnwatch');
  const turn = await startTurn(site, await browser.open(site.preload(2)));
  const worker = await browser.attachToWorker();
  // The turn's start is a change of state, which goes at once.
  await streamWords(turn, 75, 20);
  const start = performance.now();
  const before = await worker.evaluate('counts');
  await streamWords(turn, bench.isQuick ? 200 : 500, 20);
  const after = await worker.evaluate('counts');
  const seconds = (performance.now() - start) / 1000;
  turn.finish();
  await afterTurn?.(browser);

  const names = { messages: 'Messages', databaseWrites: 'Database writes', sessionWrites: 'Session storage writes' };
  return Object.entries(names).map(([name, label]) => {
    const count = after[name] - before[name];
    return {
      measure: `${label} while a thread streams`,
      turnwatch: `${count} in ${figure(seconds)} s`,
      target: { text: 'one a second', isMet: count <= Math.ceil(seconds) },
    };
  });
}
