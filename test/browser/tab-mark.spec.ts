import type { Page } from '@playwright/test';
import { sendHtml } from '../standins/server';
import { showCrowd } from '../ui/scene';
import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';
import type { Turnwatch } from './support/turnwatch';

const head = (page: Page) => page.evaluate(() => document.head.innerHTML);

/** The icon that the browser's own tab strip shows. */
async function shownIcon(turnwatch: Turnwatch, page: Page) {
  const control = await turnwatch.control();
  return control.evaluate(async (id) => (await chrome.tabs.get(id)).favIconUrl, turnwatch.tabId(page));
}

test('marks the title, follows the page’s own changes, and leaves no trace', async ({ stage, turnwatch }) => {
  const { page, turn } = await chatsOn(stage).start({ title: 'Tides' });
  const own = await page.title();
  await turnwatch.updateSettings({ tabMark: 'title' });
  await expect(page).toHaveTitle(`⏳ ${own}`);
  turn.finish();
  await expect(page).toHaveTitle(`✅ ${own}`);
  await turnwatch.settle(page);
  await turnwatch.expectRow({ title: 'Tides' });

  await page.evaluate(`document.title = '⛔ Rules'`);
  await expect(page).toHaveTitle('✅ ⛔ Rules');
  await turnwatch.updateSettings({ tabMark: 'off' });
  await expect(page).toHaveTitle('⛔ Rules');
});

for (const [name, link] of [
  ['names its icon', '<link rel="icon" type="image/svg+xml" href="/own.svg">'],
  ['leaves its icon to the browser’s default address', ''],
]) {
  test(`marks the icon of a site that ${name}, and gives it back`, async ({ stage, turnwatch, server }) => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>';
    server.mount({
      hosts: ['chatgpt.com'],
      respond({ url }, response) {
        if (url.pathname.startsWith('/c/')) return sendHtml(response, `<title>Tides</title>${link}`);
        response.writeHead(200, { 'content-type': 'image/svg+xml', 'cache-control': 'max-age=600' }).end(svg);
      },
    });
    const page = await showCrowd(stage, ['Tides']);
    const own = `https://chatgpt.com/${link ? 'own.svg' : 'favicon.ico'}`;
    await expect.poll(() => shownIcon(turnwatch, page)).toBe(own);
    const untouched = await head(page);

    await turnwatch.updateSettings({ tabMark: 'icon' });
    await expect.poll(() => shownIcon(turnwatch, page)).toMatch(/^data:image\/png/);
    await turnwatch.updateSettings({ tabMark: 'off' });
    await expect.poll(() => shownIcon(turnwatch, page)).toBe(own);
    await expect.poll(() => head(page)).toBe(untouched);
  });
}
