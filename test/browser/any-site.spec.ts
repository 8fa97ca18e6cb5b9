/** A site that no adapter knows, from the offer to watch it to its alerts. */
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { SECRET } from '../support/scenario';
import { InboxPage } from '../ui/inbox-page';
import { UnknownChat } from './any-site/site';
import { expect, test } from './support/fixtures';
import type { Turnwatch } from './support/turnwatch';

const HOST = 'chat.example';
const ORIGIN = `https://${HOST}`;
const BUILT_IN = 'https://chatgpt.com';

/** A send that nothing follows is given 10 s, which is the longest that any gesture stays undecided. */
const UNDECIDED_MS = 11_000;

async function sendAndLeave(turnwatch: Turnwatch, page: Page, composer = page.getByLabel('Message')): Promise<void> {
  await turnwatch.show(page);
  await composer.fill(SECRET);
  await composer.press('Enter');
  await turnwatch.hide(page);
}

/** Types as an input method does, and confirms with the Enter that such a method sends. */
async function compose(page: Page, ...stages: string[]): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  for (const text of stages) {
    await devtools.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
  }
  await devtools.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await devtools.send('Input.insertText', { text: stages.at(-1) });
}

test('the popup offers a chat and no other page, and the options give its level', async ({ turnwatch, server }) => {
  server.mount(new UnknownChat([HOST]));
  await turnwatch.grantHost(`${ORIGIN}/*`);
  const inbox = await InboxPage.open(turnwatch);
  const tab = await turnwatch.open(`${ORIGIN}/article`);
  const looksLikeChat = async () =>
    (await turnwatch.request({ type: 'site.recognise', tabId: turnwatch.tabId(tab) })).looksLikeChat;
  expect(await looksLikeChat()).toBe(false);

  await tab.goto(`${ORIGIN}/framed`);
  // The real popup is no tab, so it finds the site in front.
  await inbox.page.reload();
  await expect(inbox.notices).toContainText(`This looks like a chat, at ${HOST}.`);
  await turnwatch.show(inbox.page);
  await inbox.button('Watch this site').click();
  await expect(inbox.notices).toContainText(`Now watching ${HOST}.`);

  const options = await turnwatch.openExtensionPage('options.html');
  const listed = options.getByRole('listitem').filter({ hasText: ORIGIN });
  await expect(listed).toContainText('No turn read yet');
  const composer = tab.frameLocator('iframe').getByLabel('Message');
  await sendAndLeave(turnwatch, tab, composer);
  await turnwatch.expectAlerts(['Went quiet'], { timeout: 30_000 });
  await expect(listed).toContainText('activity alone');

  await turnwatch.restart();
  const reopened = await turnwatch.open(`${ORIGIN}/framed`);
  await sendAndLeave(turnwatch, reopened, reopened.frameLocator('iframe').getByLabel('Message'));
  await turnwatch.expectAlerts(['Went quiet', 'Went quiet'], { timeout: 30_000 });
  expect(await turnwatch.snapshot()).toMatchObject({ sites: [{ origin: ORIGIN, provider: 'generic' }], notices: [] });
});

for (const origin of [ORIGIN, BUILT_IN]) {
  test(`ordinary use of ${origin} gives no row and no alert, until a prompt is sent`, async ({ turnwatch, server }) => {
    const site = new UnknownChat([new URL(origin).host]);
    server.mount(site);
    if (origin !== BUILT_IN) await turnwatch.addSite(origin, 'generic');
    const page = await turnwatch.open(origin);
    const button = (name) => page.getByRole('button', { name });

    await page.getByLabel('Search chats').fill(SECRET);
    await page.keyboard.press('Enter');
    await button('Settings').click();
    await page.getByLabel('Display name').fill(SECRET);
    await page.getByLabel('Instructions').fill(SECRET);
    await button('Save').click();
    await page.getByLabel('Message').focus();
    await compose(page, 'ㅎ', '하', '한');
    await compose(page, 'に', 'にほ', '日本');
    await expect(page.getByLabel('Message')).toHaveValue('한日本');
    // The rest happens beside that draft.
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByLabel('Attach').click()]);
    await chooser.setFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from(SECRET) });
    await button('Read aloud').click();
    await button('An earlier chat').click();
    await expect
      .poll(() => [...site.called].sort())
      .toEqual(['draft', 'history', 'notifications', 'search', 'settings', 'speech', 'title', 'upload']);
    await turnwatch.hide(page);
    await delay(UNDECIDED_MS);
    await turnwatch.settle(page);
    expect([await turnwatch.rows(), await turnwatch.alerts(), (await turnwatch.snapshot()).notices]).toEqual([
      [],
      [],
      [],
    ]);

    await sendAndLeave(turnwatch, page);
    await turnwatch.expectAlerts(['Went quiet'], { timeout: 30_000 });
    const { key } = await turnwatch.expectRow({ state: 'stalled', reason: 'went_quiet' });
    const { report } = await turnwatch.request({ type: 'thread.report', key });
    expect(JSON.parse(report).outline).toContainEqual(
      expect.objectContaining({ path: '/app/reply', keys: ['token', '*'] }),
    );
    expect(report).not.toContain(SECRET);
    const { notices } = await turnwatch.snapshot();
    expect(notices).toMatchObject(origin === BUILT_IN ? [{ kind: 'drift', symptom: 'activity_only' }] : []);
  });
}
