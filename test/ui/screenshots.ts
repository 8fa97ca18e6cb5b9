/** Makes the pictures in docs/images: builds the extension, uses the stand-in sites and photographs each view. */
import type { Page } from '@playwright/test';
import buildExtension from '../browser/support/build';
import { withTurnwatch } from '../browser/support/fixtures';
import { InboxPage } from './inbox-page';
import { MIXED, Scene } from './scene';

async function photograph(
  page: Page,
  name: string,
  colorScheme: 'light' | 'dark',
  scale: 'css' | 'device' = 'device',
): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.mouse.move(0, 0);
  await page.evaluate('document.activeElement.blur()');
  await page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled', scale });
}

await buildExtension();
await withTurnwatch({ args: ['--force-device-scale-factor=2', '--disable-lcd-text'] }, async (turnwatch, server) => {
  await new Scene({ turnwatch, server }).mixed();
  const inbox = await InboxPage.open(turnwatch);
  await inbox.titles.nth(MIXED.length - 1).waitFor();
  await photograph(inbox.page, 'popup', 'light');

  await inbox.act(MIXED[1].title, 'Why?');
  await inbox.page.getByText('Evidence').waitFor();
  await photograph(inbox.page, 'why', 'dark');

  await inbox.button('History').click();
  await inbox.page.getByText('today').waitFor();
  await photograph(inbox.page, 'history', 'light');

  await turnwatch.addSite('http://localhost:4096', 'opencode');
  const options = await turnwatch.openExtensionPage('options.html');
  await options.setViewportSize({ width: 960, height: 880 });
  await options.getByText('Built in').waitFor();
  await photograph(options, 'options', 'light', 'css');
});
