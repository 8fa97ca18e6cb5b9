import { expect, test } from '@playwright/test';
import { chatsOn } from '../browser/support/chats';
import { withTurnwatch } from '../browser/support/fixtures';
import { Desktop } from './desktop';

const desktop = new Desktop();
test.beforeEach(() => desktop.start());
test.afterEach(() => desktop.stop());

const hasFocus = (page) => page.evaluate(() => document.hasFocus());

test('behind another application the front tab notifies, and a real click after the worker died comes back to it', () =>
  withTurnwatch({ headed: true }, async (turnwatch, server) => {
    const { page, turn, becomes } = await chatsOn({ turnwatch, server }).start({ inFront: true });
    await expect.poll(() => hasFocus(page)).toBe(true);

    // A second browser is as good another application as any.
    await withTurnwatch({ headed: true }, async () => {
      await expect.poll(() => hasFocus(page)).toBe(false);
      turn.ask('permission');
      await expect.poll(() => desktop.displayed()).toBe(1);
      await turnwatch.killWorker();
      await desktop.clickNotification();
      await expect.poll(() => hasFocus(page)).toBe(true);
      await expect.poll(() => desktop.displayed()).toBe(0);
      await becomes('waiting_for_user');
      expect(await turnwatch.alerts()).toEqual(['Needs you']);
    });
  }));
