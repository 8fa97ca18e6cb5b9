/** The CPU that injection adds to loading a page, on the site with the largest adapter. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { adapterScript, SITES } from '../../../lib/providers/registry';
import type { Site } from '../../../lib/providers/types';
import { CHROME_BUILD } from '../../build-folder';
import type { Bench, Result } from '../support/bench';
import { figure, median, spread } from '../support/figures';

const MAX_ADDED_MS = 10;

/** For the relay's first exchange with the background, which follows the load. */
const SETTLE_MS = 150;

const adapterSize = ({ id }: Site): number => statSync(join(CHROME_BUILD, adapterScript(id))).size;

export async function load(bench: Bench): Promise<Result[]> {
  const hosted = SITES.filter(({ kind }) => kind === 'hosted');
  const site = hosted.reduce((a, b) => (adapterSize(a) >= adapterSize(b) ? a : b));
  const browsers = await bench.launch('none', 'forwarder', 'turnwatch');
  // Each tab has a new process, which has compiled none of the injected scripts before.
  const [none, forwarder, turnwatch] = await bench.interleave(browsers, 15, async (browser) => {
    const tab = await browser.open(`https://${site.hosts[0]}/`, { timed: true });
    await delay(SETTLE_MS);
    const { thread } = await tab.cpu();
    await tab.close();
    return thread;
  });
  const added = median(turnwatch) - median(none);
  return [
    {
      measure: `Main-thread CPU to load an empty page (${site.name})`,
      none: spread(none),
      forwarder: spread(forwarder),
      turnwatch: `${spread(turnwatch)}: ${figure(added)} ms more`,
      target: { text: `${MAX_ADDED_MS} ms more`, isMet: added <= MAX_ADDED_MS },
    },
  ];
}
