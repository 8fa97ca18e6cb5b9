/** ChatGPT by its composer. A numbered report is a fault that users of similar tools ran into. */
import type { Page } from '@playwright/test';
import type { ChatOptions } from '../standins/chat/site';
import { freezeDom, part, press, startTurn } from '../standins/chat/user';
import { ChatGptStandIn } from '../standins/chatgpt/site';
import { expect, testInSharedBrowser as test } from './support/fixtures';
import type { Stage } from './support/player';

/** Opens a new chat. Its verbs end with the tab hidden, as a user who walks away leaves it. */
async function openChat({ turnwatch, server }: Stage, options?: Partial<ChatOptions>) {
  const site = new ChatGptStandIn();
  site.configure(options);
  server.mount(site);
  const earlier = await turnwatch.alerts();
  const page: Page = await turnwatch.open(site.url);
  return {
    turnwatch,
    site,
    page,
    async send(prompt?: string) {
      await turnwatch.show(page);
      const turn = await startTurn(site, page, prompt);
      await turnwatch.hide(page);
      return turn;
    },
    async press(control: Parameters<typeof press>[1]) {
      await turnwatch.show(page);
      await press(page, control);
      await turnwatch.hide(page);
    },
    drawn: (text: string) => expect(page.locator(part('reply')).last()).toContainText(text),
    async expectAlerts(...kinds: string[]) {
      await turnwatch.settle(page);
      await turnwatch.expectAlerts([...earlier, ...kinds]);
    },
  };
}

test('a chat on a provisional address is one row under the server’s id, with one alert', async ({ stage }) => {
  const { turnwatch, page, send, expectAlerts } = await openChat(stage);
  const turn = await send('Why are there tides');
  await turnwatch.expectRow({ state: 'running' });
  turn.think();
  await turnwatch.expectRow({ threadId: turn.threadId, state: 'running' });
  expect(page.url()).toContain('local-chatgpt');
  expect(await turnwatch.rows()).toHaveLength(1);

  turn.finish();
  await turnwatch.expectRow({ threadId: turn.threadId, state: 'completed', title: 'Why are there tides' });
  expect(await turnwatch.rows()).toHaveLength(1);
  await expectAlerts('Finished');
  await turnwatch.expectBadge('1');
});

test('a hidden tab that draws nothing finishes, and catching up adds nothing', async ({ stage }) => {
  const { turnwatch, page, send, drawn, expectAlerts } = await openChat(stage);
  const turn = await send();
  await freezeDom(page);
  turn.finish();
  await turnwatch.expectRow({ state: 'completed', confidence: 'explicit' });
  await expect(page.locator(part('stop'))).toBeAttached();
  await expectAlerts('Finished');

  await freezeDom(page, false);
  await drawn('Done.');
  await expectAlerts('Finished');
});

test('a turn that moves to the socket alerts at its real end', async ({ stage }) => {
  const { turnwatch, send, drawn, expectAlerts } = await openChat(stage);
  const turn = await send();
  turn.handOff();
  turn.text('Over the socket');
  await drawn('Over the socket');
  await expectAlerts();
  await turnwatch.expectRow({ state: 'running' });
  turn.finish();
  await expectAlerts('Finished');
});

test('a pause with no controls, then fifteen tool steps, give one alert', async ({ stage }) => {
  const { turnwatch, page, send, drawn, expectAlerts } = await openChat(stage);
  const turn = await send();
  turn.text('One sentence.');
  await drawn('One sentence.');
  await page.evaluate(() => {
    document.querySelector('[data-standin="stop"]')?.remove();
    document.querySelector('[data-talvt-turn-state]')?.setAttribute('data-talvt-turn-state', 'complete');
  });
  // The pause is the subject: it must outlast the settling of page markers.
  await page.waitForTimeout(6000);
  for (let step = 0; step < 15; step++) turn.tool();
  turn.text('More.');
  await drawn('More.');
  await expectAlerts();
  await turnwatch.expectRow({ state: 'running' });
  turn.finish();
  await expectAlerts('Finished');
});

test('thinking with no text outlasts the silence allowed to a stream', async ({ stage }) => {
  const { turnwatch, send, expectAlerts } = await openChat(stage);
  const turn = await send();
  turn.think();
  const { key } = await turnwatch.expectRow({ threadId: turn.threadId });
  await expect.poll(async () => (await turnwatch.request({ type: 'thread.explain', key })).phase).toBe('thinking');
  await turnwatch.updateSettings({ stallAfterMs: { streaming: 1000 } });
  await expect.poll(async () => Date.now() - ((await turnwatch.rows())[0]?.activityAt ?? 0)).toBeGreaterThan(1500);
  await turnwatch.expectRow({ state: 'running' });
  await expectAlerts();

  turn.text('At last');
  await turnwatch.expectRow({ state: 'stalled' });
  await turnwatch.updateSettings({ stallAfterMs: { streaming: 120_000 } });
});

test('Stop ends a turn quietly, before and after the chat has its address', async ({ stage }) => {
  const { turnwatch, page, send, press, drawn, expectAlerts } = await openChat(stage);
  const early = await send();
  early.think();
  await turnwatch.expectRow({ threadId: early.threadId, state: 'running' });
  await press('stop');
  await turnwatch.expectRow({ threadId: early.threadId, state: 'inactive', reason: 'stopped' });

  await press('new-chat');
  const late = await send();
  late.handOff();
  late.text('Some words');
  await drawn('Some words');
  await press('stop');
  // No grace or settling comes between the click and the state.
  await turnwatch.settle(page);
  expect(await turnwatch.rows()).toContainEqual(
    expect.objectContaining({ threadId: late.threadId, reason: 'stopped' }),
  );
  await expectAlerts();
});

test('a limit blocks, as a status or inside a 200, and a regenerate recovers', async ({ stage }) => {
  const { turnwatch, site, send, press, expectAlerts } = await openChat(stage);
  const first = await send();
  first.text('Some words');
  first.fail('rate_limit');
  await turnwatch.expectRow({ state: 'blocked', reason: 'rate_limit', resetAt: null });

  (await send()).refuse('rate_limit');
  await turnwatch.expectRow({ state: 'blocked', reason: 'rate_limit', resetAt: expect.any(Number) });

  const retry = site.nextTurn();
  await press('regenerate');
  (await retry).finish();
  await expectAlerts('Blocked', 'Blocked', 'Finished');
});

test('after a turn that resumed, read-aloud and a reload change nothing', async ({ stage }) => {
  const { turnwatch, page, send, press, drawn, expectAlerts } = await openChat(stage);
  const turn = await send();
  turn.text('Before');
  await drawn('Before');
  await page.reload();
  await drawn('Before');
  turn.finish();
  const { turnId, activityAt } = await turnwatch.expectRow({ state: 'completed' });

  await Promise.all([page.waitForResponse(/synthesize/), press('read-aloud')]);
  await expectAlerts('Finished');
  await page.reload();
  await drawn('Before');
  await expectAlerts('Finished');
  await turnwatch.expectRow({ state: 'completed', turnId, activityAt });
});

test('one tab carries two chats, and each ends on its own', async ({ stage }) => {
  const { turnwatch, send, press, drawn, expectAlerts } = await openChat(stage);
  const first = await send('First');
  first.text('Some words');
  await drawn('Some words');
  await press('new-chat');
  const second = await send('Second');
  second.tool();
  first.finish();
  await turnwatch.expectRow({ threadId: first.threadId, state: 'completed', title: 'First' });
  await turnwatch.expectRow({ threadId: second.threadId, state: 'running', title: 'Second' });
  await expectAlerts('Finished');
});

test('with every selector renamed, a permission is no completion and runs on', async ({ stage }) => {
  const { turnwatch, site, send, press, expectAlerts } = await openChat(stage, { renamedSelectors: true });
  (await send()).ask('permission');
  await turnwatch.expectRow({ state: 'waiting_for_user', reason: 'permission' });
  const next = site.nextTurn();
  await press('allow');
  await turnwatch.expectRow({ state: 'running' });
  (await next).finish();
  await expectAlerts('Needs you', 'Finished');
});

test('markers follow a turn in ko, zh and fr, beside an empty alert region', async ({ stage }) => {
  const { turnwatch, server } = stage;
  const site = new ChatGptStandIn();
  server.mount(site);
  const earlier = await turnwatch.alerts();
  const turns = [];
  for (const language of ['ko', 'zh', 'fr'] as const) {
    site.configure({ language, unrecognisedWire: true });
    const page = await turnwatch.open(site.url);
    const turn = await startTurn(site, page);
    await turnwatch.hide(page);
    await expect(page.locator('[role="alert"]')).toBeEmpty();
    turn.text('Some words');
    // The send alone makes it run. An end marker counts only after the running one was seen.
    await turnwatch.expectRow({ threadId: turn.threadId, state: 'running', source: 'page' });
    turns.push(turn);
  }
  for (const turn of turns) turn.finish();
  for (const { threadId } of turns) await turnwatch.expectRow({ threadId, state: 'completed', confidence: 'inferred' });
  await turnwatch.expectAlerts([...earlier, 'Finished', 'Finished', 'Finished']);
});

test('with neither wire nor selectors known, a reply goes quiet and is never finished', async ({ stage }) => {
  const options = { renamedSelectors: true, unrecognisedWire: true };
  const { turnwatch, send, drawn, expectAlerts } = await openChat(stage, options);
  (await send()).finish();
  await drawn('Done.');
  await turnwatch.expectRow({ state: 'stalled', reason: 'went_quiet' });
  await expectAlerts('Went quiet');
});
