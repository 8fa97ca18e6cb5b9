/** From the server's write of the terminal event to the notification, with the tab hidden. */
import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Bench, Result } from '../support/bench';
import { readByAdapter } from '../support/chat';
import type { Contestant } from '../support/contestant';
import { until } from '../support/devtools';
import { atMost, median, spread } from '../support/figures';

/** Past the last batch of progress, and past the burst in which notifications would fold into one. */
const QUIET_MS = 1200;

/** For a stopped worker's process to go. */
const COOL_MS = 300;

export const AWAKE_ROUNDS = 19;

export async function latency(
  bench: Bench,
  worker: 'awake' | 'asleep',
  rounds: number,
  { site, startTurn, afterTurn } = readByAdapter(),
): Promise<Result[]> {
  const probe = new EventEmitter();
  bench.server.mount(site);
  bench.server.mount({
    hosts: ['probe.test'],
    respond({ url }, response) {
      probe.emit('raised', Object.fromEntries(url.searchParams));
      response.writeHead(204).end();
    },
  });
  const withTab = async (browser: Contestant) => ({
    browser,
    tab: await browser.open(site.preload(2), { hidden: true }),
  });
  const [theirs, ours] = await bench.launch('forwarder', 'turnwatch');
  const subjects = [await withTab(theirs), await withTab(ours)] as const;

  const [forwarder, turnwatch] = await bench.interleave(subjects, rounds, async ({ browser, tab }) => {
    const turn = await startTurn(site, tab);
    turn.text('An answer.');
    await delay(QUIET_MS);
    // A hidden tab's timers are slow, so its last batch may yet wake the worker.
    await until(`the worker to be ${worker}`, async () => {
      if (worker === 'asleep') await browser.stopWorker(tab).then(() => delay(COOL_MS));
      return (await browser.isAwake()) === (worker === 'awake');
    });
    const raised = once(probe, 'raised', { signal: AbortSignal.timeout(15_000) });
    const sentAt = performance.timeOrigin + performance.now();
    turn.finish();
    const [{ calledAt, raisedAt }] = await raised;
    return { called: calledAt - sentAt, raised: raisedAt - sentAt };
  });

  await afterTurn?.(ours);

  const compare = (moment: 'called' | 'raised') => {
    const theirs = forwarder.map((sample) => sample[moment]);
    const ours = turnwatch.map((sample) => sample[moment]);
    return { forwarder: spread(theirs), turnwatch: spread(ours), ratio: median(ours) / median(theirs) };
  };
  const raised = compare('raised');
  return [
    {
      measure: `End sent → notification raised, worker ${worker}`,
      ...raised,
      ...atMost(raised.ratio, 1.5, 'forwarder'),
    },
    { measure: '… of which, until `notifications.create` is called', ...compare('called') },
  ];
}

export const awake = (bench: Bench) => latency(bench, 'awake', AWAKE_ROUNDS);
export const asleep = (bench: Bench) => latency(bench, 'asleep', 13);
