import { inFull, telling } from '../providers/plain-turn';
import { sampleOf } from '../providers/sample';
import { PROVIDERS } from '../support/providers';
import type { Scenario } from '../support/scenario';
import { finished, running, stillFinished } from '../support/story';
import { testInSharedBrowser as test } from './support/fixtures';
import { play, waitingTime } from './support/player';

/** Scenarios that wait longer are played in Node alone, where the clock can be moved. */
const MAX_WAIT_MS = 2000;

/** Always played: faults that users of similar tools reported, and the lists that could flood a user with alerts. */
const ALWAYS = /^report \d+:|loading (?:the|a task) list/;

const playsAll = Boolean(process.env.TURNWATCH_ALL_SCENARIOS);

for (const { id, adapter, fixtures } of PROVIDERS) {
  const plain = fixtures.plainTurns.map((turn): Scenario => {
    const scenario = telling(turn, running, ...inFull(turn), finished, ...turn.replay, stillFinished);
    return { ...scenario, name: `${turn.name}: a plain turn finishes once, despite a replay` };
  });
  const short = fixtures.scenarios.filter((scenario) => waitingTime(scenario) <= MAX_WAIT_MS);
  const chosen = [...plain, ...short.filter(({ name }) => playsAll || ALWAYS.test(name))];

  test.describe(id, () => {
    for (const scenario of [...chosen, ...sampleOf(adapter, short, chosen)]) {
      test(scenario.name, async ({ stage }) => {
        await play(stage, scenario, id);
      });
    }
  });
}
