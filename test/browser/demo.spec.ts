import { STATES } from '../../lib/model/vocabulary';
import { tour } from '../../scripts/demo/tour';
import { expect, test } from './support/fixtures';

test('the demo ends with a thread in each of the seven states', async ({ stage, turnwatch }) => {
  for await (const _ of tour(stage));
  expect((await turnwatch.rows()).map(({ state }) => state).sort()).toEqual([...STATES].sort());
  await turnwatch.expectAlerts(['Finished', 'Needs you', 'Blocked', 'Stalled', 'Lost track']);
});
