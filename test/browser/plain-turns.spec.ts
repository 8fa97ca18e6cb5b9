import { inFull, telling } from '../providers/plain-turn';
import { PROVIDERS } from '../support/providers';
import { finished, running, stillFinished } from '../support/story';
import { testInSharedBrowser as test } from './support/fixtures';
import { play } from './support/player';

for (const { id, fixtures } of PROVIDERS) {
  for (const turn of fixtures.plainTurns) {
    test(`${id}, ${turn.name}: a plain turn finishes once, despite a replay`, async ({ stage }) => {
      await play(stage, telling(turn, running, ...inFull(turn), finished, ...turn.replay, stillFinished), id);
    });
  }
}
