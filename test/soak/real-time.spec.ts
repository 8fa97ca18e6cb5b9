/** What the other suites show on shortened clocks, here on the defaults. The waits are the point. */
import { setTimeout as delay } from 'node:timers/promises';
import { chatsOn } from '../browser/support/chats';
import { expect, test } from '../browser/support/fixtures';

const MINUTE = 60_000;

test('hidden turns think for 6 and 12 minutes, and one goes silent: one alert each', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const [short, long, silent] = [await chats.start(), await chats.start(), await chats.start()];
  for (const { turn } of [short, long]) turn.think();
  await delay(6 * MINUTE);
  expect(turnwatch.overheard).toMatchObject([{ title: 'Stalled: no activity · ChatGPT' }]);
  await silent.becomes('stalled');
  await turnwatch.killWorker();
  short.turn.finish();
  await expect.poll(() => turnwatch.overheard).toHaveLength(2);

  await delay(6 * MINUTE);
  await long.becomes('running');
  long.turn.finish();
  await turnwatch.expectAlerts(['Stalled', 'Finished', 'Finished']);
});

test('a turn that ends in front of a user who walked off notifies after a minute', async ({ stage, turnwatch }) => {
  const { turn, becomes } = await chatsOn(stage).start({ inFront: true });
  turn.finish();
  const { since } = await becomes('completed');
  await turnwatch.expectBadge('1');
  await turnwatch.killWorker();
  await expect.poll(() => turnwatch.overheard, { timeout: 2 * MINUTE }).toHaveLength(1);
  expect(turnwatch.overheard[0].at - since).toBeGreaterThanOrEqual(MINUTE);
});
