import type { RequestListener } from 'node:http';
import type { Page } from '@playwright/test';
import { ANSWER, CHAT } from '../providers/llamacpp/wire';
import { InboxPage } from '../ui/inbox-page';
import { test } from '../ui/loopback';
import { expect } from './support/fixtures';

/** Just enough of llama.cpp to be recognised and to answer. */
const llama: RequestListener = ({ method }, response) => {
  if (method === 'POST') response.writeHead(200, { 'content-type': 'text/event-stream' }).end(ANSWER);
  else response.writeHead(200, { 'content-type': 'text/html' }).end(`<script>localStorage['LlamaUi.a'] = 1</script>`);
};

const chat = (page: Page) =>
  page.evaluate(
    async (body) => (await fetch('/v1/chat/completions', { method: 'POST', body })).text(),
    JSON.stringify(CHAT),
  );

const HIDDEN = { hidden: true };

test('“Watch this site” recognises the open tab, and watches it at once', async ({ turnwatch, serve }) => {
  const origin = await serve(llama);
  const { host } = new URL(origin);
  await turnwatch.grantHost(`${origin}/*`);
  const inbox = await InboxPage.open(turnwatch);
  const tab = await turnwatch.open(`${origin}/#/chat/one`);
  // The real popup is no tab, so it finds the site in front.
  await inbox.page.reload();
  await expect(inbox.notices).toContainText(`This looks like llama.cpp, at ${host}.`);

  await turnwatch.show(inbox.page);
  await inbox.button('Watch this site').click();
  await expect(inbox.notices).toContainText(`Now watching ${host}.`);
  await expect(inbox.row('llama.cpp tab')).toContainText('Reload the tab');
  await chat(tab);
  await turnwatch.expectRow({ site: origin, threadId: 'one', state: 'completed' });

  await tab.evaluate(`location.hash = '#/chat/two'`);
  await Promise.all([tab.waitForEvent('load'), inbox.notices.getByRole('button', { name: 'Reload the tab' }).click()]);
  await expect(inbox.button('Reload the tab')).toHaveCount(0);
});

test('a site counts as added only once its open tab is watched', async ({ turnwatch, serve }) => {
  const origin = await serve(llama);
  await turnwatch.grantHost(`${origin}/*`);
  const tab = await turnwatch.open(`${origin}/#/chat/one`, HIDDEN);
  await turnwatch.request({ type: 'site.add', origin, provider: 'llamacpp' });
  await chat(tab);
  await turnwatch.expectRow({ site: origin, threadId: 'one', state: 'completed' });
});

test('a site is added as typed, at its port alone, and lasts until it is removed', async ({ turnwatch, serve }) => {
  const [origin, otherPort] = [await serve(llama), await serve(llama)];
  const { host } = new URL(origin);
  await turnwatch.grantHost('http://127.0.0.1/*');
  let options = await turnwatch.openExtensionPage('options.html');
  const address = options.getByLabel('Site address');
  const problems = { 'localhost:99999': /port/, 'ChatGPT.com/c/1': /built in/ };
  for (const [typed, problem] of Object.entries(problems)) {
    await address.fill(typed);
    await address.press('Enter');
    await expect(address).toHaveAccessibleDescription(problem);
  }
  await options.getByLabel('Product').selectOption('llama.cpp');
  await address.fill(` ${host}/Prefix/#/chat/1 `);
  await address.press('Enter');
  await expect(options.getByRole('listitem').filter({ hasText: origin })).toContainText('llama.cpp · watched');

  await turnwatch.restart();
  await chat(await turnwatch.open(`${otherPort}/#/chat/elsewhere`, HIDDEN));
  await chat(await turnwatch.open(`${origin}/#/chat/one`, HIDDEN));
  await turnwatch.expectAlerts(['Finished']);
  expect((await turnwatch.snapshot()).threads).toMatchObject([{ site: origin, threadId: 'one' }]);

  options = await turnwatch.openExtensionPage('options.html');
  await options.getByRole('button', { name: `Remove ${origin}` }).click();
  await expect(options.getByText(origin)).toBeHidden();
  expect(await turnwatch.snapshot()).toMatchObject({ sites: [], threads: [] });
});

test('a revoked site says so in the options and the popup, and either grants it again', async ({
  turnwatch,
  serve,
}) => {
  const origin = await serve(llama);
  await turnwatch.grantHost(`${origin}/*`);
  await turnwatch.request({ type: 'site.add', origin, provider: 'llamacpp' });
  const tab = await turnwatch.open(`${origin}/#/chat/one`, HIDDEN);
  const control = await turnwatch.control();
  const revoke = () => control.evaluate((origins) => chrome.permissions.remove({ origins }), [`${origin}/*`]);

  const options = await turnwatch.openExtensionPage('options.html');
  const site = options.getByRole('listitem').filter({ hasText: origin });
  await revoke();
  await expect(site).toContainText('access was revoked');
  await site.getByRole('button', { name: 'Grant access' }).click();
  await expect(site).toContainText('llama.cpp · watched');

  const inbox = await InboxPage.open(turnwatch);
  await revoke();
  await expect(inbox.notices).toContainText(`withholds access: ${new URL(origin).host}`);
  await inbox.button('Grant access').click();
  await expect(inbox.notices).toBeEmpty();
  await turnwatch.expectRow({ placeholder: true, tabIds: [turnwatch.tabId(tab)], needsReload: false });
  await chat(tab);
  await turnwatch.expectRow({ threadId: 'one', state: 'completed' });
});

test('a site that is added with no product is recognised when it loads', async ({ turnwatch, serve }) => {
  const origin = await serve(llama);
  await turnwatch.grantHost(`${origin}/*`);
  const options = await turnwatch.openExtensionPage('options.html');
  const site = options.getByRole('listitem').filter({ hasText: origin });
  await options.getByLabel('Site address').fill(origin);
  await options.keyboard.press('Enter');
  await expect(site).toContainText(`${new URL(origin).host} · watched`);

  const tab = await turnwatch.open(`${origin}/#/chat/one`, HIDDEN);
  await expect(site).toContainText('llama.cpp · watched');
  await turnwatch.expectRow({ placeholder: true, provider: 'llamacpp', threadId: 'one' });
  await chat(tab);
  await turnwatch.expectRow({ provider: 'llamacpp', threadId: 'one', state: 'completed' });
  await expect(site).toContainText('by the site’s adapter');
});
