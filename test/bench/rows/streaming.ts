/** What a reply costs while it streams into a long thread in the front tab. */
import { part } from '../../standins/chat/user';
import { ChatGptStandIn } from '../../standins/chatgpt/site';
import type { Bench, Result } from '../support/bench';
import { startTurn, streamWords } from '../support/chat';
import { atMost, figure, median, spread } from '../support/figures';

const MESSAGES = 500;
const DELTAS = 1000;
const DELTA_MS = 4;

function countLongTasks(): void {
  globalThis.longTasks = 0;
  const count = (list) => (globalThis.longTasks += list.getEntries().length);
  new PerformanceObserver(count).observe({ type: 'longtask' });
}

const nextPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export async function cpu(bench: Bench): Promise<Result[]> {
  const site = new ChatGptStandIn();
  bench.server.mount(site);
  const samples = await bench.interleave(await bench.launch('none', 'forwarder', 'turnwatch'), 5, async (browser) => {
    const tab = await browser.open(site.preload(MESSAGES));
    const turn = await startTurn(site, tab);
    await tab.evaluate(nextPaint);
    await tab.evaluate(countLongTasks);
    const before = await tab.cpu();
    await streamWords(turn, DELTAS, DELTA_MS);
    turn.finish();
    await tab.waitFor(part('send'));
    await tab.evaluate(nextPaint);
    const ms = (await tab.cpu()).thread - before.thread;
    const longTasks = await tab.evaluate('longTasks');
    const reply = await tab.evaluate((all) => [...document.querySelectorAll(all)].at(-1).textContent, part('reply'));
    if (!reply.includes(`word${DELTAS}`)) throw new Error('The reply was not drawn');
    await tab.close();
    return { ms, longTasks };
  });

  const [none, forwarder, turnwatch] = samples.map((each) => each.map(({ ms }) => ms));
  const long = samples.map((each) => median(each.map(({ longTasks }) => longTasks)));
  return [
    {
      measure: 'Main-thread CPU, 1,000 deltas into 500 messages',
      none: spread(none),
      forwarder: spread(forwarder),
      turnwatch: spread(turnwatch),
      ...atMost(median(turnwatch) / median(none), 1.2, 'no extension'),
    },
    {
      measure: '… long tasks',
      none: `${long[0]}`,
      forwarder: `${long[1]}`,
      turnwatch: `${long[2]}`,
      target: { text: 'none added', isMet: long[2] <= long[0] },
    },
  ];
}

export async function chatter(bench: Bench): Promise<Result[]> {
  const site = new ChatGptStandIn();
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
