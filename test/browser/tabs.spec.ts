import { sendHtml } from '../standins/server';
import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';

const inBrowser = async (turnwatch, action, value?) => (await turnwatch.control()).evaluate(action, value);

test('a running tab is kept from freezing and discarding, and let go afterwards', async ({ stage, turnwatch }) => {
  const { page, turn } = await chatsOn(stage).start();
  const protection = async () => ({
    locks: await page.evaluate(async () => (await navigator.locks.query()).held.length),
    discardable: await inBrowser(
      turnwatch,
      async (id) => (await chrome.tabs.get(id)).autoDiscardable,
      turnwatch.tabId(page),
    ),
  });
  await expect.poll(protection).toEqual({ locks: 1, discardable: false });
  turn.finish();
  await expect.poll(protection).toEqual({ locks: 0, discardable: true });
});

test('a tab frozen in mid-turn is unknown, and recovers at the thaw', async ({ stage, turnwatch }) => {
  const { page, turn, becomes } = await chatsOn(stage).start();
  await turnwatch.freeze(page);
  await becomes('unknown', { reason: 'tab_asleep' });
  turn.ask('question');
  await turnwatch.show(page);
  await becomes('waiting_for_user');
  expect((await turnwatch.alerts())[0]).toBe('Lost track');
});

test('a tab discarded in mid-turn is unknown, and a click finds it under its new id', async ({ stage, turnwatch }) => {
  const { page, becomes } = await chatsOn(stage).start();
  const { id } = await inBrowser(turnwatch, (id) => chrome.tabs.discard(id), turnwatch.tabId(page));
  await becomes('unknown', { reason: 'tab_asleep', tabIds: [id] });
  expect(await turnwatch.alerts()).toEqual(['Lost track']);
  await turnwatch.clickNotification((await turnwatch.notifications())[0]);
  await expect.poll(() => inBrowser(turnwatch, async (id) => (await chrome.tabs.get(id)).active, id)).toBe(true);
});

test('a tab that crashes in mid-turn is found out at the next wake', async ({ stage, turnwatch }) => {
  const { page, becomes } = await chatsOn(stage).start();
  const crashed = page.waitForEvent('crash');
  (await turnwatch.context.newCDPSession(page)).send('Page.crash').catch(() => {});
  await crashed;
  await inBrowser(turnwatch, () => chrome.alarms.create('early', { when: Date.now() }));
  await becomes('unknown', { reason: 'tab_crashed' });
});

test('a tab moved to another window goes on being watched', async ({ stage, turnwatch }) => {
  const { page, turn, becomes } = await chatsOn(stage).start();
  const tabId = turnwatch.tabId(page);
  await inBrowser(
    turnwatch,
    async (tabId) => chrome.tabs.create({ windowId: (await chrome.windows.create({ tabId })).id, url: 'about:blank' }),
    tabId,
  );
  turn.finish();
  await becomes('completed', { tabIds: [tabId] });
  await turnwatch.expectAlerts(['Finished']);
});

test('closing a window keeps the unseen end that its tab showed', async ({ stage, turnwatch }) => {
  const { page, turn, becomes } = await chatsOn(stage).start();
  const windowId = await inBrowser(
    turnwatch,
    async (tabId) => {
      const { id } = await chrome.windows.create({ url: 'about:blank' });
      await chrome.tabs.move(tabId, { windowId: id, index: -1 });
      return id;
    },
    turnwatch.tabId(page),
  );
  turn.finish();
  await becomes('completed', { attention: 'informational' });
  await inBrowser(turnwatch, (id) => chrome.windows.remove(id), windowId);
  await becomes('completed', { attention: 'informational', tabIds: [] });
});

test('an open inbox drops the row of a tab that never reported, when it closes', async ({ turnwatch, server }) => {
  // Extensions run no script in the browser's error page.
  server.mount({ hosts: ['chatgpt.com'], respond: (_, response) => response.destroy() });
  const panel = await turnwatch.openExtensionPage('sidepanel.html');
  const { id } = await inBrowser(turnwatch, () =>
    chrome.tabs.create({ url: 'https://chatgpt.com/c/x', active: false }),
  );
  await turnwatch.expectRow({ placeholder: true, needsReload: true });
  await expect(panel.locator('.row')).toHaveCount(1);
  await inBrowser(turnwatch, (id) => chrome.tabs.remove(id), id);
  await expect(panel.locator('.row')).toHaveCount(0);
});

test('leaving the site in mid-turn detaches it, and closing the tab ends the watch', async ({ stage, turnwatch }) => {
  await turnwatch.updateSettings({ graceMs: { reconnect: 2000 } });
  const chats = chatsOn(stage);
  const [left, closed] = [await chats.start(), await chats.start()];
  await left.page.goto('https://example.test/');
  await closed.page.close();
  await left.becomes('unknown', { reason: 'detached', attention: 'none', tabIds: [] });
  expect([(await turnwatch.rows()).length, await turnwatch.alerts()]).toEqual([1, []]);
});

/** Playwright's own `goBack` waits for a load, which a cached page does not have. */
const goBack = (page) => page.evaluate(() => void setTimeout(() => history.back()));

const inPage = (turnwatch, tabId, name) =>
  inBrowser(
    turnwatch,
    async ([tabId, name]) =>
      (
        await chrome.scripting.executeScript({
          target: { tabId },
          world: 'MAIN',
          args: [name],
          func: (name) => window[name],
        })
      )[0].result,
    [tabId, name],
  );

test('a page back from the back/forward cache speaks again', async ({ turnwatch, server }) => {
  const html =
    '<script>onpageshow = ({ persisted }) => { window.shown = { path: location.pathname, persisted } }</script>';
  server.mount({ hosts: ['chatgpt.com'], respond: (_, response) => sendHtml(response, html) });
  // Chromium drops about one cached page in fifty, also on a site where none of our scripts runs.
  for (let triesLeft = 3; ; triesLeft -= 1) {
    expect(triesLeft, 'the browser restores the page from its cache').toBeGreaterThan(0);
    const page = await turnwatch.open('https://chatgpt.com/c/first');
    const tabId = turnwatch.tabId(page);
    const shown = () => inPage(turnwatch, tabId, 'shown').catch(() => {});
    await page.goto('https://chatgpt.com/c/second');
    await turnwatch.expectRow({ placeholder: true, threadId: 'second' });
    await goBack(page);
    await expect.poll(shown).toMatchObject({ path: '/c/first' });
    if ((await shown()).persisted) break;
    await inBrowser(turnwatch, (id) => chrome.tabs.remove(id), tabId);
  }
  // Only a page that speaks needs no reload.
  await turnwatch.expectRow({ placeholder: true, threadId: 'first', needsReload: false });
});

test('Back in mid-turn raises no alarm, though the browser freezes the page that it caches', async ({
  stage,
  turnwatch,
}) => {
  await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
  const chats = chatsOn(stage);
  const page = await turnwatch.open(chats.site.preload(2));
  await page.goto(chats.site.preload(2));
  const { becomes } = await chats.send(page, { inFront: true });
  await goBack(page);
  await becomes('unknown', { reason: 'detached', attention: 'none' });
  expect(await turnwatch.alerts()).toEqual([]);
});

test('thirty tabs finish at once: every state right, the badge right, the notifications folded', async ({
  stage,
  turnwatch,
}) => {
  test.slow();
  const chats = chatsOn(stage);
  const all = [];
  for (let count = 0; count < 30; count++) all.push(await chats.start());
  for (const [index, { turn }] of all.entries()) index % 10 === 5 ? turn.ask('permission') : turn.finish();
  await turnwatch.expectBadge('30');
  const states = (await turnwatch.rows()).map(({ state }) => state);
  expect(states).toEqual([...Array(3).fill('waiting_for_user'), ...Array(27).fill('completed')]);
  const alerts = await turnwatch.alerts();
  expect(alerts.filter((kind) => kind === 'Needs you')).toHaveLength(3);
  expect(alerts.length).toBeLessThan(15);
});
