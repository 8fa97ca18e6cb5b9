import { startTurn } from '../standins/chat/user';
import { InboxPage } from '../ui/inbox-page';
import { test } from '../ui/loopback';
import { MIXED, showCrowd, showMixed } from '../ui/scene';
import { chatsOn } from './support/chats';
import { expect } from './support/fixtures';
import { forge } from './support/forge';

test('says what is watched while empty, then follows a thread live', async ({ stage, turnwatch }) => {
  const inbox = await InboxPage.open(turnwatch);
  await expect(inbox.page.getByRole('main')).toContainText(/No chats open.*ChatGPT.*Claude/);

  const { turn } = await chatsOn(stage).start({ title: 'Tides' });
  await turnwatch.show(inbox.page);
  await expect(inbox.row('Tides')).toContainText(/Running.*ChatGPT.*\ds/);
  turn.finish();
  await expect(inbox.states).toHaveText(['Finished']);
  await expect(inbox.button('ChatGPT, Finished: 1')).toBeVisible();
  await turnwatch.expectBadge('1');
});

test('lists an ask before a newer finished thread, each named and with its own mark', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  (await chats.start({ title: 'Deploy', on: 'claude' })).turn.ask('permission');
  await turnwatch.expectRow({ state: 'waiting_for_user' });
  await chats.finished({ title: 'Poem' });

  const inbox = await InboxPage.open(turnwatch);
  await expect(inbox.titles).toHaveText(['Deploy', 'Poem']);
  await expect(inbox.states).toHaveText(['Needs you: permission', 'Finished']);
  const shapeOf = (title) => inbox.row(title).locator('.row-main path').getAttribute('d');
  expect(await shapeOf('Deploy')).not.toBe(await shapeOf('Poem'));
  expect(await turnwatch.notifications()).toMatchObject([{ message: 'Deploy' }, { message: 'Poem' }]);
});

test('shows ten threads in mixed states at a glance, and searches and filters them', async ({ stage, turnwatch }) => {
  await showMixed(stage);
  const inbox = await InboxPage.open(turnwatch);
  await expect(inbox.titles).toHaveCount(10);
  for (const { title, state } of MIXED) {
    await expect(inbox.row(title)).toBeInViewport({ ratio: 1 });
    await expect(inbox.row(title).locator(`[data-icon="${state}"]`)).toBeVisible();
  }
  const words = (await inbox.states.allTextContents()).map((text) => text.split(':')[0]);
  expect(new Set(words).size).toBe(7);
  expect(words.slice(0, 3)).toEqual(['Blocked', 'Needs you', 'Needs you']);

  await inbox.search.fill('  JÉJU needs ');
  await expect(inbox.titles).toHaveText(['Plan four days in Jeju']);
  await inbox.search.fill('finished');
  await inbox.button(/^Claude,/).click();
  await expect(inbox.titles).toHaveText(['Review the lease agreement']);
  await expect(inbox.button('Mark all seen')).toBeHidden();
  await inbox.search.fill('(.*');
  await expect(inbox.page.getByText('Nothing matches.')).toBeVisible();
});

test('marks, dismisses, mutes, snoozes and pauses', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  (await chats.start({ title: 'Deploy' })).turn.ask('question');
  await chats.finished({ title: 'Poem' });
  const inbox = await InboxPage.open(turnwatch);
  await turnwatch.expectBadge('2');

  await inbox.act('Poem', 'Mark seen');
  await turnwatch.expectBadge('1');
  await inbox.act('Poem', 'Mark unread');
  await turnwatch.expectBadge('2');

  await inbox.act('Poem', 'Mute');
  await expect(inbox.row('Poem').getByRole('img', { name: 'Muted' })).toBeVisible();
  await inbox.act('Poem', 'Unmute');
  await turnwatch.expectRow({ title: 'Poem', muted: false });
  await inbox.act('Deploy', 'Snooze for an hour');
  await expect(inbox.row('Deploy').getByRole('img', { name: /^Snoozed until/ })).toBeVisible();
  await turnwatch.expectBadge('1');
  await inbox.act('Deploy', 'End snooze');
  await turnwatch.expectBadge('2');
  await turnwatch.expectAlerts(['Needs you', 'Finished']);

  await inbox.button('Mark all seen').click();
  await turnwatch.expectRow({ title: 'Poem', attention: 'none' });
  await turnwatch.expectBadge('1');
  await inbox.act('Deploy', 'Dismiss');
  await turnwatch.expectRow({ title: 'Deploy', state: 'waiting_for_user', attention: 'none' });

  await inbox.button('Pause alerts for an hour').click();
  await expect(inbox.notices).toContainText('Alerts are paused until');
  await inbox.button('Resume alerts').last().click();
  await expect(inbox.notices).not.toContainText('paused');
});

test('works by keyboard alone', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const { page: older } = await chats.finished({ title: 'Older' });
  await chats.finished({ title: 'Newer' });
  const inbox = await InboxPage.open(turnwatch, 'sidepanel.html');
  const { keyboard } = inbox.page;
  await expect(inbox.titles).toHaveText(['Newer', 'Older']);
  await expect(inbox.search).toBeFocused();

  await keyboard.press('ArrowDown');
  await expect(inbox.page.locator('.key-legend')).toBeVisible();
  await keyboard.press('e');
  await expect(inbox.row('Newer')).toHaveAttribute('data-attention', 'none');
  await expect(inbox.row('Newer').getByRole('button').first()).toBeFocused();
  await keyboard.type('jm');
  // The place of W types a comma in Dvorak, which is no command, and a letter of Hangul with Korean input.
  const devtools = await turnwatch.context.newCDPSession(inbox.page);
  for (const key of [',', 'ㅈ']) await devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', key, code: 'KeyW' });
  await turnwatch.expectRow({ title: 'Older', muted: true });
  await expect(inbox.row('Older')).toContainText('ChatGPT has finished its turn.');
  await keyboard.press('Shift+E');
  await turnwatch.expectBadge('');

  await keyboard.type('/old');
  await expect(inbox.titles).toHaveText(['Older']);
  await keyboard.press('Enter');
  await expect.poll(() => older.evaluate(() => document.visibilityState)).toBe('visible');
});

test('undoes, renames and filters by project, on rows whose tab is gone', async ({ stage, turnwatch }) => {
  const { page, threadId } = await chatsOn(stage).finished({ title: 'Poem' });
  await forge(page, [{ kind: 'describe', thread: threadId, project: 'verse' }]);
  await turnwatch.expectRow({ project: 'verse' });
  await chatsOn(stage).finished({ title: 'Tides' });
  await turnwatch.restart();
  const inbox = await InboxPage.open(turnwatch);
  const { keyboard } = inbox.page;
  await expect(inbox.titles).toHaveText(['Tides', 'Poem']);

  await inbox.act('Poem', 'Mark seen');
  await expect(inbox.titles).toHaveText(['Tides']);
  await inbox.page.reload();
  await expect(inbox.notices).toContainText('Marked seen: Poem');
  await inbox.button('Undo').click();
  await expect(inbox.titles).toHaveText(['Tides', 'Poem']);

  await keyboard.type('jr');
  await expect(inbox.page.getByRole('textbox')).toBeFocused();
  await keyboard.type('Sea jokes\n');
  await expect(inbox.titles).toHaveText(['Sea jokes', 'Poem']);
  await keyboard.press('Shift+E');
  await turnwatch.expectBadge('');
  await expect(inbox.notices).toContainText('Marked seen: 2 threads');
  await keyboard.press('z');
  await turnwatch.expectBadge('2');

  await inbox.search.fill('tides');
  await expect(inbox.titles).toHaveText(['Sea jokes']);
  await inbox.search.fill('');
  await inbox.page.getByLabel('Filter by project').selectOption('verse');
  await expect(inbox.titles).toHaveText(['Poem']);
  await inbox.search.press('ControlOrMeta+Z');
  await turnwatch.expectRow({ title: 'Tides' });
});

test('tells once when all are done, and acts on rows that finished under the keyboard', async ({
  stage,
  turnwatch,
}) => {
  const chats = chatsOn(stage);
  const [first, second] = [await chats.start({ title: 'First' }), await chats.start({ title: 'Second' })];
  const inbox = await InboxPage.open(turnwatch);
  await expect(inbox.titles).toHaveCount(2);
  await inbox.page.keyboard.press('ArrowDown');
  await inbox.page.keyboard.press('Shift+T');
  await expect(inbox.notices).toContainText('2 to go');

  first.turn.finish();
  await expect(inbox.notices).toContainText('1 to go');
  await expect(inbox.page.locator('.group-head')).toContainText(/In progress1/);
  await turnwatch.expectAlerts([]);
  second.turn.finish();
  await expect.poll(() => turnwatch.notifications()).toMatchObject([{ title: 'Finished: 2 · the wait is over' }]);
  await expect(inbox.states).toHaveText(['Finished', 'Finished']);
  await inbox.page.keyboard.press('Shift+E');
  await turnwatch.expectBadge('');
});

test('drops the row of a closed tab that never reported, and shows quiet hours and a failed push', async ({
  serve,
  turnwatch,
}) => {
  const inbox = await InboxPage.open(turnwatch, 'sidepanel.html');
  // The browser runs no script of ours in its error page.
  const origin = await serve((request) => request.socket.destroy());
  await turnwatch.addSite(origin, 'opencode');
  const control = await turnwatch.control();
  const tab = await control.evaluate((url) => chrome.tabs.create({ url, active: false }), origin);
  await expect(inbox.row('OpenCode tab').getByRole('button', { name: 'Reload the tab' })).toBeVisible();
  await control.evaluate((id) => chrome.tabs.remove(id), tab.id);
  await expect(inbox.page.getByText('No chats open')).toBeVisible();

  const time = (hours) => new Date(Date.now() + hours * 3_600_000).toTimeString().slice(0, 5);
  await turnwatch.updateSettings({
    alerts: { quietHours: { enabled: true, from: time(-1), to: time(1) } },
    push: { channel: 'webhook', url: `${origin}/hook` },
  });
  await turnwatch.send({ type: 'channel.test', channel: 'push' });
  await expect(inbox.notices).toContainText(/The last push failed.*Quiet hours: no alerts until/);
});

test('moves no row under the pointer, unless it was left there', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const { turn } = await chats.start({ title: 'First' });
  const second = await chats.start({ title: 'Second' });
  const inbox = await InboxPage.open(turnwatch);
  await expect(inbox.titles).toHaveText(['Second', 'First']);
  await inbox.row('Second').hover();
  const place = await inbox.row('Second').boundingBox();

  turn.ask('question');
  await expect(inbox.states).toHaveText(['Running', 'Needs you: question']);
  expect(await inbox.row('Second').boundingBox()).toEqual(place);
  await inbox.leaveList();
  await expect(inbox.titles).toHaveText(['First', 'Second']);

  await inbox.row('First').hover();
  second.turn.fail('provider');
  await expect(inbox.states).toHaveText([/Needs you/, /Blocked/]);
  // As for a side panel whose user types in the page beside it.
  await inbox.page.evaluate('document.hasFocus = () => false');
  await expect(inbox.titles).toHaveText(['Second', 'First']);
});

test('explains a state, and shows the diagnostic report before copying it', async ({ stage, turnwatch }) => {
  const { turn } = await chatsOn(stage).start({ title: 'Secret plan' });
  const inbox = await InboxPage.open(turnwatch);
  await inbox.act('Secret plan', 'Mute');
  await inbox.act('Secret plan', 'Why?');
  const row = inbox.row('Secret plan');
  await expect(row.getByText('Evidence')).toBeHidden();
  await row.getByText('Details').click();
  await expect(row).toContainText(/Live traffic · explicit.*Stalls after2m.*“Stalled: no activity” in/);
  turn.finish();
  await expect(row).toContainText('None: the thread is muted');
  await expect(row.getByRole('list')).toContainText(/Prompt sent.*Working.*Ended/);

  await inbox.button('Copy diagnostic report…').click();
  const report = await row.getByRole('textbox').inputValue();
  expect(report).toContain('chatgpt');
  expect(report).not.toMatch(new RegExp(`Secret|${turn.threadId}`));
  await inbox.button('Copy').click();
  await expect(row.getByRole('status')).toHaveText('Copied');
  await inbox.search.press('ControlOrMeta+V');
  expect((await inbox.search.inputValue()).replace(/\s/g, '')).toBe(report.replace(/\s/g, ''));
});

test('keeps a closed thread in the history, and reopens it', async ({ stage, turnwatch }) => {
  const { page, turn } = await chatsOn(stage).finished({ title: 'Poem' });
  await page.close();
  const inbox = await InboxPage.open(turnwatch);
  await expect(inbox.page.getByText('No chats open')).toBeVisible();

  await inbox.button('History').click();
  await expect(inbox.page.getByRole('main')).toContainText(/today.*Poem.*Finished.*ran \d+s/);
  await inbox.titles.click();
  await expect
    .poll(() => turnwatch.context.pages().map((tab) => tab.url()))
    .toContain(`https://chatgpt.com/c/${turn.threadId}`);
});

test('lists 200 threads, and keeps any title as text on one line', async ({ stage, turnwatch }) => {
  const awkward = [
    '<img src=x onerror=alert(1)> $1 &amp;',
    'W'.repeat(120),
    '긴 제목 '.repeat(20).trim(),
    'خطة التسويق 2027!',
  ];
  await showCrowd(stage, [...Array.from({ length: 196 }, (_, index) => `Thread ${index}`), ...awkward]);
  const inbox = await InboxPage.open(turnwatch);
  await inbox.search.fill('running');
  await expect(inbox.titles).toHaveCount(200);

  for (const title of awkward) {
    const row = inbox.row(title);
    await row.scrollIntoViewIfNeeded();
    await expect(row.locator('.row-title')).toHaveText(title);
    await expect(row.getByRole('button', { name: 'Why?' })).toBeInViewport();
    expect((await row.locator('.row-title').boundingBox())?.height).toBeLessThan(24);
  }
  await expect(inbox.row('خطة').locator('.row-title')).toHaveCSS('direction', 'rtl');
  expect(await inbox.page.locator('.list').evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);

  const spinner = inbox.page.locator('.row [data-icon="running"]').first();
  await expect(spinner).toHaveCSS('animation-name', 'turn');
  await inbox.page.emulateMedia({ reducedMotion: 'reduce' });
  await expect(spinner).toHaveCSS('animation-name', 'none');
});

test('says when a site has changed, until its traffic is recognised again', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  chats.site.configure({ unrecognisedWire: true });
  const drifted = await startTurn(chats.site, await turnwatch.open(chats.site.url));
  drifted.text('Working. ');
  await turnwatch.expectRow({ state: 'running', source: 'page' });
  drifted.finish();
  await turnwatch.expectRow({ state: 'completed' });
  chats.site.configure();
  const inbox = await InboxPage.open(turnwatch);
  await expect(inbox.notices).toContainText('chatgpt.com may have changed');
  await expect(inbox.page.locator('.row')).toContainText(/Finished.*inferred/);

  await chats.finished({ title: 'Mended' });
  await turnwatch.show(inbox.page);
  await expect(inbox.notices).toBeEmpty();
  await expect(inbox.row('Mended')).not.toContainText('inferred');
});

test('opens the side panel', async ({ turnwatch }) => {
  const inbox = await InboxPage.open(turnwatch);
  await inbox.button('Open in the side panel').click();
  const panels = () => inbox.page.evaluate(() => chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] }));
  await expect.poll(panels).toHaveLength(1);
});
