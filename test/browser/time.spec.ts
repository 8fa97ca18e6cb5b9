import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';

const HOUR = 3_600_000;

/** To the worker and the pages, this is what waking from sleep looks like, and a clock being set. */
async function shiftClocks(turnwatch, pages, by) {
  for (const page of pages) await page.evaluate(`{ const { now } = Date; Date.now = () => now() + ${by}; }`);
  await turnwatch.orderRecorder({ shiftClock: by });
}

for (const [name, by] of [
  ['sleep, or a clock set forward,', 20 * HOUR],
  ['a clock set back', -20 * HOUR],
]) {
  test(`${name} stalls nothing, expires nothing and loses no end`, async ({ stage, turnwatch }) => {
    const chats = chatsOn(stage);
    const [done, running] = [await chats.finished(), await chats.start()];
    await shiftClocks(turnwatch, [done.page, running.page], by);
    expect((await turnwatch.rows()).map(({ state }) => state)).toEqual(['completed', 'running']);
    running.turn.finish();
    await running.becomes('completed', { confidence: 'explicit' });
    expect(await turnwatch.alerts()).toEqual(['Finished', 'Finished']);
  });
}

test('turns that break while offline share one notice, once back online', async ({ stage, turnwatch }) => {
  await turnwatch.updateSettings({ graceMs: { offline: 1000 } });
  const chats = chatsOn(stage);
  const all = [await chats.start(), await chats.start()];
  await turnwatch.context.setOffline(true);
  for (const { turn } of all) turn.cut();
  await turnwatch.context.setOffline(false);
  for (const { becomes } of all) await becomes('unknown', { reason: 'offline' });
  expect(await turnwatch.notificationLog()).toMatchObject([{ title: 'Lost track: connection interrupted' }]);
});
