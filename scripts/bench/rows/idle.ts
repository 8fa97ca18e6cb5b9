import { setTimeout as delay } from 'node:timers/promises';
import { SITES } from '../../../lib/providers/registry';
import { ChatGptStandIn } from '../../../test/standins/chatgpt/site';
import type { Bench, Result } from '../support/bench';
import { ask } from '../support/contestant';
import { type Target, until } from '../support/devtools';
import { figure } from '../support/figures';

const TABS = 30;

/** Any message would wake the worker, and any timer would run a script. The pages themselves do nothing. */
export async function idle(bench: Bench): Promise<Result[]> {
  const site = new ChatGptStandIn();
  bench.server.mount(site);
  const [browser] = await bench.launch('turnwatch');
  const addresses = SITES.flatMap(({ hosts }) => hosts.slice(0, 1).map((host) => `https://${host}/`));
  while (addresses.length < TABS) addresses.push(site.preload(20));
  const tabs: Target[] = [];
  for (const address of addresses) tabs.push(await browser.open(address));
  const control = await browser.openControl();
  await until('every tab to be listed', async () => (await ask(control, { type: 'snapshot' })).threads.length === TABS);
  await control.close();

  const idleSince = performance.now();
  await until('the worker to sleep', async () => !(await browser.isAwake()), 90_000);
  const asleepAfter = (performance.now() - idleSince) / 1000;
  const scriptTime = async () =>
    (await Promise.all(tabs.map((tab) => tab.cpu()))).reduce((sum, { script }) => sum + script, 0);
  const before = await scriptTime();
  const seconds = bench.isQuick ? 5 : 35;
  let woke = false;
  for (let second = 0; second < seconds; second++) woke = (await delay(1000).then(() => browser.isAwake())) || woke;
  const script = (await scriptTime()) - before;
  return [
    {
      measure: `${TABS} idle provider tabs`,
      turnwatch: `asleep after ${figure(asleepAfter)} s; in the next ${seconds} s, ${woke ? 'woken' : 'not woken'}, ${figure(script)} ms of script`,
      target: { text: 'no work', isMet: !woke && script === 0 },
    },
  ];
}
