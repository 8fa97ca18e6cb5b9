import { chatsOn } from '../browser/support/chats';
import { expect, type FirefoxStage, test } from './fixtures';

/** Sends a prompt in a new tab, and goes elsewhere. */
async function startChat(stage: FirefoxStage, title = 'Hello') {
  const { turnwatch } = stage;
  const earlier = await turnwatch.alerts();
  const { page, turn } = await chatsOn(stage).start({ title });
  return {
    page,
    turn,
    async expectAlerts(...kinds: string[]) {
      await turnwatch.settle(page);
      await turnwatch.expectAlerts([...earlier, ...kinds]);
    },
  };
}

test('a finished reply notifies once, and is seen by going back to it', async ({ stage }) => {
  const { turnwatch } = stage;
  const { page, turn, expectAlerts } = await startChat(stage, 'Why are there tides');
  turn.finish();
  await turnwatch.expectRow({ state: 'completed', confidence: 'explicit', attention: 'informational' });
  await expectAlerts('Finished');
  expect(await turnwatch.notifications()).toMatchObject([{ message: 'Why are there tides' }]);
  await turnwatch.expectBadge('1');

  await turnwatch.show(page);
  await turnwatch.expectRow({ state: 'completed', attention: 'none' });
  await turnwatch.expectBadge('');
  expect(await turnwatch.notifications()).toEqual([]);
});

test('an ask and a failure notify, count on the badge, and are listed in the popup', async ({ stage }) => {
  const { turnwatch } = stage;
  const asking = await startChat(stage, 'Book a table');
  asking.turn.ask('permission');
  await turnwatch.expectRow({ state: 'waiting_for_user', reason: 'permission' });
  await asking.expectAlerts('Needs you');
  const failing = await startChat(stage, 'Write a sonnet');
  failing.turn.fail('rate_limit');
  await turnwatch.expectRow({ state: 'blocked', reason: 'rate_limit' });
  await failing.expectAlerts('Blocked');
  await turnwatch.expectBadge('2');

  const popup = await turnwatch.openExtensionPage('popup.html');
  const texts = (selector: string) => popup.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
  await expect.poll(() => texts('.row-title')).toEqual(['Write a sonnet', 'Book a table']);
  expect(await texts('.row-state')).toEqual([expect.stringMatching(/^Blocked/), expect.stringMatching(/^Needs you/)]);
  await popup.$eval('.row-title', (title) => title.click());
  await expect.poll(() => turnwatch.frontTabId()).toBe(turnwatch.tabId(failing.page));
});

test('a background that was ended loses no turn, and repeats no alert', async ({ stage }) => {
  const { turnwatch } = stage;
  const { page, turn, expectAlerts } = await startChat(stage);
  await turnwatch.killWorker();
  turn.finish();
  // Asking for the badge wakes nothing, so it was the tab's message that did.
  await turnwatch.expectBadge('1');
  await expectAlerts('Finished');

  await turnwatch.killWorker();
  await turnwatch.expectRow({ threadId: turn.threadId, state: 'completed', attention: 'informational' });
  await expectAlerts('Finished');
  await turnwatch.clickNotification();
  await expect.poll(() => turnwatch.frontTabId()).toBe(turnwatch.tabId(page));
});

test('a tab holds a Web Lock while its turn runs, and no longer', async ({ stage }) => {
  const { page, turn } = await startChat(stage);
  const locks = () => page.evaluate(async () => (await navigator.locks.query()).held.map(({ name }) => name));
  await expect.poll(locks).toEqual(['turnwatch']);
  turn.text('Still here.');
  await stage.turnwatch.settle(page);
  expect(await locks()).toEqual(['turnwatch']);
  turn.finish();
  await expect.poll(locks).toEqual([]);
});

test('a reload in the middle of a turn is no network failure', async ({ stage }) => {
  const { page, turn, expectAlerts } = await startChat(stage);
  await page.reload();
  await page.waitForSelector('[data-standin="stop"]');
  turn.finish();
  await stage.turnwatch.expectRow({ threadId: turn.threadId, state: 'completed' });
  await expectAlerts('Finished');
});

test('a withheld host is noticed and explained, and watched again once it is granted', async ({ stage }) => {
  const { turnwatch } = stage;
  const host = 'https://chatgpt.com/*';
  const popup = await turnwatch.openExtensionPage('popup.html');
  const shown = () => popup.evaluate(() => document.body.textContent);
  await expect.poll(shown).toContain('No chats open');
  await turnwatch.withholdHost(host);
  await expect.poll(shown).toContain('Not watched, because the browser withholds access: chatgpt.com');

  await turnwatch.grantHost(host);
  await expect.poll(shown).not.toContain('withholds');
  const { turn, expectAlerts } = await startChat(stage);
  turn.finish();
  await expectAlerts('Finished');
});
