/** The rows of an adapter's streaming turn again, at each level below the adapter. */
import type { Level } from '../../../../lib/messages/signals';
import { ChatGptStandIn } from '../../../../test/standins/chatgpt/site';
import type { Bench, Result, Row } from '../../support/bench';
import { type BenchSite, type Subject, typeAndSend } from '../../support/chat';
import { ask, type Contestant } from '../../support/contestant';
import { until } from '../../support/devtools';
import { AWAKE_ROUNDS, latency } from '../latency';
import { chatter, cpu } from '../streaming';
import { ProtocolSite } from './protocol-site';

type Measure = (bench: Bench, subject: Subject) => Promise<Result[]>;

function rewritten(renamedSelectors: boolean): BenchSite {
  const site = new ChatGptStandIn();
  site.configure({ unrecognisedWire: true, renamedSelectors });
  return site;
}

async function expectLevel(browser: Contestant, level: Level): Promise<void> {
  const control = await browser.openControl();
  const levels = async (): Promise<Level[]> => Object.values((await ask(control, { type: 'snapshot' })).levels ?? {});
  await until(`the turn to be read by ${level}`, async () => (await levels()).includes(level));
  await control.close();
}

function rowAt(level: Level, site: BenchSite, ...measures: Measure[]): Row {
  return async (bench) => {
    const results: Result[] = [];
    for (const measure of measures) {
      results.push(
        ...(await measure(bench, {
          site,
          startTurn: typeAndSend,
          afterTurn: (browser) => expectLevel(browser, level),
        })),
      );
      await bench.close();
    }
    return results.map((result) => ({ ...result, measure: `By ${level}: ${result.measure}` }));
  };
}

const awake: Measure = (bench, subject) => latency(bench, 'awake', AWAKE_ROUNDS, subject);

/** Markers and activity have no latency row: by design they wait some seconds before they alert. */
export const LEVEL_ROWS: Record<string, Row> = {
  protocol: rowAt('protocol', new ProtocolSite(), awake, cpu, chatter),
  markers: rowAt('markers', rewritten(false), cpu, chatter),
  activity: rowAt('activity', rewritten(true), cpu, chatter),
};
