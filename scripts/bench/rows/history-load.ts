/** The CPU that reading a long ChatGPT history adds to the page's own. */
import { setTimeout as delay } from 'node:timers/promises';
import { ChatGptStandIn } from '../../../test/standins/chatgpt/site';
import type { Bench, Result } from '../support/bench';
import { atMost, median, spread } from '../support/figures';

const MAX_RATIO = 1.3;
/** About 3 MB and 22 MB. */
const MESSAGE_COUNTS = [6400, 47_000];
/** For the page's start-up before a sample, and for what follows the load within it. */
const SETTLE_MS = 200;

/** How the page reads the response. Only `json()` lets the tap share the page's parse. */
const READS = { 'json()': 'response.json()', 'text()': 'JSON.parse(await response.text())' };

export async function historyLoad(bench: Bench): Promise<Result[]> {
  const site = new ChatGptStandIn();
  bench.server.mount(site);
  const browsers = await bench.launch('none', 'turnwatch');
  const results: Result[] = [];
  for (const count of MESSAGE_COUNTS) {
    const path = `/backend-api/conversations/${site.preload(count).split('/').at(-1)}`;
    for (const [name, read] of Object.entries(READS)) {
      let megabytes = 0;
      const [none, turnwatch] = await bench.interleave(browsers, 12, async (browser) => {
        const tab = await browser.open(site.url);
        await delay(SETTLE_MS);
        const before = await tab.cpu();
        const loaded = await tab.evaluate(`fetch('${path}').then(async (response) => (await ${read}).messages.length)`);
        await delay(SETTLE_MS);
        const after = await tab.cpu();
        if (loaded !== count) throw new Error(`The history had ${loaded} messages, not ${count}`);
        megabytes ||= await tab.evaluate(
          `fetch('${path}').then((response) => response.blob()).then(({ size }) => size / 1e6)`,
        );
        await tab.close();
        return after.thread - before.thread;
      });
      results.push({
        measure: `Main-thread CPU to load a ChatGPT history of ${megabytes.toFixed(0)} MB by \`${name}\``,
        none: spread(none),
        turnwatch: spread(turnwatch),
        ...atMost(median(turnwatch) / median(none), MAX_RATIO, 'no extension'),
      });
    }
  }
  return results;
}
