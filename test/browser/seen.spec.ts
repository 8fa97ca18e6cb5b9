import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';

test('a turn that ends in the focused tab, with the user there, raises nothing', async ({ stage, turnwatch }) => {
  const { page, turn, becomes } = await chatsOn(stage).start({ inFront: true });
  turn.finish();
  await becomes('completed', { attention: 'informational' });
  await page.keyboard.press('Shift');
  const { key } = await becomes('completed', { attention: 'none' });
  expect([await turnwatch.alerts(), (await turnwatch.request({ type: 'thread.explain', key })).withheld]).toEqual([
    [],
    'seen',
  ]);
});

test('a user who came back before the end, and then walked off, gets the badge at once and the alert later', async ({
  stage,
  turnwatch,
}) => {
  const { page, turn, becomes } = await chatsOn(stage).start();
  await turnwatch.show(page);
  await turnwatch.settle(page);
  turn.finish();
  await turnwatch.expectBadge('1');
  // Neither input that the page makes up, nor a look at the popup, is the user seeing it.
  await page.evaluate(() => document.body.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true })));
  await turnwatch.openExtensionPage('popup.html', { hidden: true });
  await turnwatch.settle(page);
  expect(await turnwatch.alerts()).toEqual([]);
  await turnwatch.updateSettings({ notifyAfterMs: { inFront: 3000 } });
  await turnwatch.expectAlerts(['Finished']);

  await turnwatch.clickNotification((await turnwatch.notifications())[0]);
  await becomes('completed', { attention: 'none' });
});

test('an ask that was seen and left notifies, and closing its tab clears it', async ({ stage, turnwatch }) => {
  await turnwatch.updateSettings({ notifyAfterMs: { askLeft: 1000 } });
  const { page, turn, becomes } = await chatsOn(stage).start({ inFront: true });
  turn.ask('permission');
  const { key } = await becomes('waiting_for_user');
  await page.keyboard.press('Shift');
  await expect.poll(async () => (await turnwatch.request({ type: 'thread.explain', key })).withheld).toBe('seen');
  await turnwatch.hide(page);
  await turnwatch.expectAlerts(['Needs you']);
  await page.close();
  await turnwatch.expectBadge('');
  expect([await turnwatch.rows(), await turnwatch.notifications()]).toEqual([[], []]);
});
