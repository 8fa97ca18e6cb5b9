import { SITES } from '../../lib/providers/registry';
import type { ProviderFixtures } from '../support/scenario';
import { testInSharedBrowser as test } from './support/fixtures';
import { play, waitingTime } from './support/player';

/** Scenarios that wait longer are played in Node alone, where the clock can be moved. */
const LONGEST_WAIT_MS = 1000;

for (const { id } of SITES) {
  const fixtures: ProviderFixtures = (await import(`../providers/${id}/fixtures.ts`)).default;

  test.describe(id, () => {
    for (const scenario of fixtures.scenarios.filter((scenario) => waitingTime(scenario) <= LONGEST_WAIT_MS)) {
      test(scenario.name, async ({ stage }) => {
        await play(stage, scenario, id);
      });
    }
  });
}
