/** Writes the scripts that `drill.spec.ts` plays. It runs under Vitest, whose clock the scripts are made with. */
import { writeFileSync } from 'node:fs';
import { serialize } from 'node:v8';
import { it } from 'vitest';
import { drill } from '../../drill/drill';
import { type Action, scriptOf } from '../../drill/script';
import { PROVIDERS } from '../../support/providers';

export interface Sample {
  name: string;
  page: string;
  /** From the page's load to the first end of a turn. */
  actions: Action[];
  isCompleted: boolean;
  alertsInNode: boolean;
}

/** A socket's turn takes 15 s to go quiet, and one site plays one turn at a time. */
const TURNS_PER_SITE = 6;
/** A browser's waits are real. The shortest stand for a scenario's checks, and are left out. */
const MAX_WAIT_MS = 1000;

async function samplesOf({ adapter, fixtures: { scenarios } }): Promise<Sample[]> {
  const samples = [];
  // Every nth scenario, so that the sample spans a site's transports and kinds of end.
  const stride = Math.ceil(scenarios.length / TURNS_PER_SITE);
  for (let start = 0; start < scenarios.length; start += stride) {
    for (const scenario of scenarios.slice(start, start + stride)) {
      const beats = await scriptOf(adapter, scenario);
      const last = beats.findIndex(({ end }) => end);
      const actions = beats.slice(0, last + 1).map(({ action }) => action);
      if (last < 0 || actions.some((action) => 'wait' in action && action.wait > MAX_WAIT_MS)) continue;
      const { name, page } = scenario;
      const steps = actions.filter((action) => !('wait' in action));
      const cut = [
        ...beats.slice(0, last + 1).filter(({ action }) => steps.includes(action)),
        { ...beats[last], end: undefined, action: { wait: 20_000 } },
      ];
      const [{ raised }] = (await drill(adapter, scenario, cut)).ends;
      samples.push({
        name,
        page,
        actions: steps,
        isCompleted: beats[last].states.includes('completed'),
        alertsInNode: raised !== undefined,
      });
      break;
    }
  }
  return samples;
}

it('writes a sample of every site’s scenarios', async () => {
  const bySite = {};
  for (const provider of PROVIDERS) bySite[provider.id] = await samplesOf(provider);
  writeFileSync(process.env.SAMPLE_FILE, serialize(bySite));
});
