import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { InboxPage } from '../ui/inbox-page';
import { MIXED, showMixed } from '../ui/scene';
import { expect, test } from './support/fixtures';

async function expectAccessible(page: Page, view: string) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    // Legacy mode stays within the page; the default opens a tab of its own, which would hide it.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(faults, `${view}, ${colorScheme}`).toEqual([]);
  }
}

test('the inbox has no accessibility violation in any view', async ({ stage, turnwatch }) => {
  const inbox = await InboxPage.open(turnwatch);
  await expect(inbox.page.getByText('No chats open')).toBeVisible();
  await expectAccessible(inbox.page, 'empty');

  await showMixed(stage);
  await turnwatch.show(inbox.page);
  await expect(inbox.titles).toHaveCount(MIXED.length);
  await expectAccessible(inbox.page, 'list');

  await inbox.button('Pause alerts for an hour').click();
  await inbox.button('Tell me once, when all are done').click();
  await inbox.act(MIXED[1].title, 'Mute');
  await inbox.act(MIXED[1].title, 'Rename');
  await inbox.act(MIXED[1].title, 'Why?');
  await inbox.page.getByText('Details').click();
  await inbox.button('Copy diagnostic report…').click();
  await expect(inbox.button('Copy')).toBeVisible();
  await expectAccessible(inbox.page, 'explanation');

  const panel = await InboxPage.open(turnwatch, 'sidepanel.html');
  await panel.button('History').click();
  await panel.button(/^Claude,/).click();
  await expectAccessible(panel.page, 'filtered history in the side panel');
});

test('the options and the welcome page have no accessibility violation', async ({ turnwatch }) => {
  await turnwatch.addSite('http://localhost:4096', 'opencode');
  await turnwatch.updateSettings({ alerts: { quietHours: { enabled: true } } });
  const options = await turnwatch.openExtensionPage('options.html');
  await options.getByText('By provider').click();
  await options.getByLabel('Site address').press('Enter');
  await expect(options.getByRole('alert')).toBeVisible();
  await expectAccessible(options, 'options');

  const welcome = await turnwatch.openExtensionPage('welcome.html');
  await expect(welcome.getByText('ChatGPT')).toBeVisible();
  await expectAccessible(welcome, 'welcome');
});
