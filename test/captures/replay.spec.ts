import { testInSharedBrowser as test } from '../browser/support/fixtures';
import { play } from '../browser/support/player';
import { CASES } from './cases';

for (const recording of CASES) {
  test(recording.name, async ({ stage }) => {
    await play(stage, recording);
  });
}
