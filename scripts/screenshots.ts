/** Makes the pictures in docs/images: builds the extension, uses the stand-in sites and photographs each view. */
import type { Page } from '@playwright/test';
import sharp from 'sharp';
import buildExtension from '../test/browser/support/build';
import { withTurnwatch } from '../test/browser/support/fixtures';
import { InboxPage, POPUP_SIZE } from '../test/ui/inbox-page';
import { MIXED, showMixed } from '../test/ui/scene';

const SCALE = 2;

async function photograph(page: Page, name: string, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  await page.mouse.move(0, 0);
  await page.evaluate('document.activeElement.blur()');
  const clip = { x: 0, y: 0, ...(page.viewportSize() ?? POPUP_SIZE), scale: SCALE };
  const { data } = await (await page.context().newCDPSession(page)).send('Page.captureScreenshot', { clip });
  await sharp(Buffer.from(data, 'base64')).png({ palette: true, dither: 0 }).toFile(`docs/images/${name}.png`);
}

await buildExtension();
await withTurnwatch({ args: ['--disable-lcd-text', '--hide-scrollbars'] }, async (turnwatch, server) => {
  await showMixed({ turnwatch, server });
  const inbox = await InboxPage.open(turnwatch);
  await inbox.titles.nth(MIXED.length - 1).waitFor();
  await photograph(inbox.page, 'popup', 'light');

  await inbox.act(MIXED[2].title, 'Why?');
  await inbox.page.getByText('Evidence').waitFor();
  await photograph(inbox.page, 'why', 'dark');

  await inbox.button('History').click();
  await inbox.page.getByText('today').waitFor();
  await photograph(inbox.page, 'history', 'light');

  await turnwatch.addSite('http://localhost:4096', 'opencode');
  const options = await turnwatch.openExtensionPage('options.html');
  await options.setViewportSize({ width: 960, height: 880 });
  await options.getByText('Built in').waitFor();
  await photograph(options, 'options', 'light');
});
