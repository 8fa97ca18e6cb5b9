/** Makes the pictures in docs/images: builds the extension, uses the stand-in sites and photographs each view. */
import { writeFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import buildExtension from '../browser/support/build';
import { withTurnwatch } from '../browser/support/fixtures';
import { InboxPage, POPUP_SIZE } from './inbox-page';
import { palettePng } from './palette-png';
import { MIXED, Scene } from './scene';

const SCALE = 2;

/** The browser decodes its own PNG, since Node cannot. */
async function pixelsOf(page: Page, png: string): Promise<Buffer> {
  const rgba = await page.evaluate(async (png) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
    canvas?.drawImage(image, 0, 0);
    return new Uint8Array(canvas?.getImageData(0, 0, image.width, image.height).data ?? []);
  }, png);
  return Buffer.from(rgba);
}

async function photograph(page: Page, name: string, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  await page.mouse.move(0, 0);
  await page.evaluate('document.activeElement.blur()');
  const clip = { x: 0, y: 0, ...(page.viewportSize() ?? POPUP_SIZE), scale: SCALE };
  const { data } = await (await page.context().newCDPSession(page)).send('Page.captureScreenshot', { clip });
  await writeFile(`docs/images/${name}.png`, palettePng(await pixelsOf(page, data), clip.width * SCALE));
}

await buildExtension();
await withTurnwatch({ args: ['--disable-lcd-text', '--hide-scrollbars'] }, async (turnwatch, server) => {
  await new Scene({ turnwatch, server }).mixed();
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
