import { PROVIDERS } from '../support/providers';
import { testInSharedBrowser as test } from './support/fixtures';
import { play, waitingTime } from './support/player';

/** Scenarios that wait longer are played in Node alone, where the clock can be moved. */
const MAX_WAIT_MS = 2000;

test.describe.configure({ mode: 'parallel' });

for (const { id, fixtures } of PROVIDERS) {
  for (const scenario of fixtures.scenarios.filter((each) => waitingTime(each) <= MAX_WAIT_MS)) {
    test(`${id}: ${scenario.name}`, async ({ stage }) => {
      await play(stage, scenario, id);
    });
  }
}
