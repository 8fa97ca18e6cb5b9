import { SECRET } from '../support/scenario';
import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';
import { forge } from './support/forge';
import { damageRecord, everythingStored } from './support/stored';

test('1. a new turn does not inherit the last completion', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const { page } = await chats.finished();
  const [first] = await turnwatch.rows();
  const next = await chats.send(page);
  expect((await next.becomes('running')).turnId).not.toBe(first.turnId);
  await turnwatch.expectBadge('');
  next.turn.finish();
  await turnwatch.expectAlerts(['Finished', 'Finished']);
});

test('2. replaying one event gives one notification', async ({ stage, turnwatch }) => {
  const { page, becomes } = await chatsOn(stage).finished();
  const second = await turnwatch.open(page.url(), { hidden: true });
  for (const tab of [page, second]) {
    await tab.reload();
    await expect(tab.getByText('Working.')).toBeAttached();
    await turnwatch.settle(tab);
  }
  expect((await becomes('completed')).tabIds).toHaveLength(2);
  expect(await turnwatch.alerts()).toEqual(['Finished']);
});

test('3. later activity revokes completed and waiting_for_user', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const asking = await chats.send((await chats.finished()).page);
  expect(await turnwatch.notifications()).toEqual([]);
  asking.turn.ask('question');
  await asking.becomes('waiting_for_user');
  await (await chats.send(asking.page)).becomes('running', { attention: 'none' });
  expect(await turnwatch.notifications()).toEqual([]);
});

test('4. a permission request is distinct from a completion', async ({ stage, turnwatch }) => {
  const { turn, becomes } = await chatsOn(stage).start();
  turn.ask('permission');
  await becomes('waiting_for_user', { reason: 'permission', attention: 'user_action' });
  expect(await turnwatch.notificationLog()).toMatchObject([
    { title: 'Needs you: permission · ChatGPT', requireInteraction: true },
  ]);
});

test('5. an error-shaped terminal record gives blocked', async ({ stage, turnwatch }) => {
  const { turn, becomes } = await chatsOn(stage).start();
  turn.fail('provider');
  await becomes('blocked', { attention: 'urgent_recovery' });
  expect(await turnwatch.alerts()).toEqual(['Blocked']);
});

test('6. silence never fabricates success', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const [silent, cut] = [await chats.start(), await chats.start()];
  await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
  cut.turn.cut();
  await cut.becomes('unknown', { reason: 'no_result' });
  await turnwatch.updateSettings({ stallAfterMs: { streaming: 1000 } });
  await silent.becomes('stalled');
  expect(await turnwatch.alerts()).toEqual(['Lost track', 'Stalled']);
});

test('7. a restart rebuilds state and replays no old alert', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const [done, running] = [await chats.finished(), await chats.start()];
  const address = running.page.url();
  await turnwatch.restart();
  await done.becomes('completed', { attention: 'informational', tabIds: [] });
  await turnwatch.expectBadge('1');
  expect((await turnwatch.request({ type: 'history' })).turns).toMatchObject([
    { url: address, reason: 'tab_closed' },
    { state: 'completed' },
  ]);
  expect(await turnwatch.alerts()).toEqual(['Finished']);
});

test('8. a completed thread hides no running one', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  await chats.start();
  await chats.finished();
  expect((await turnwatch.rows()).map(({ state }) => state)).toEqual(['completed', 'running']);
  await turnwatch.expectBadge('1');
  expect(await (await turnwatch.control()).evaluate(() => chrome.action.getTitle({}))).toMatch(
    /Finished.*1\nRunning.*1/,
  );
});

test('9. malformed times and partial writes degrade safely', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const [damaged, other] = [await chats.finished(), await chats.start()];
  await forge(other.page, [
    { kind: 'ask', reason: 'question', thread: other.threadId, ids: [], source: 'wire', at: 'soon' },
  ]);
  await other.becomes('waiting_for_user', { confidence: 'fallback' });
  await damageRecord(turnwatch, (await damaged.becomes('completed')).key);
  await turnwatch.killWorker();
  expect(await turnwatch.rows()).toMatchObject([{ threadId: other.threadId, state: 'waiting_for_user' }]);
  expect((await everythingStored(turnwatch)).disk.damaged).toHaveLength(1);
});

test('10. old completed and stalled states expire', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const [done, silent] = [await chats.finished(), await chats.start()];
  await turnwatch.updateSettings({
    stallAfterMs: { streaming: 1000 },
    expireAfterMs: { completed: 2000, stalled: 1000 },
  });
  await turnwatch.expectBadge('');
  await done.becomes('inactive', { reason: 'expired' });
  await silent.becomes('unknown', { reason: 'expired' });
  expect(await turnwatch.notifications()).toEqual([]);
});

test('11. raw data is read in the tab, and only the title is kept', async ({ stage, turnwatch }) => {
  const { turn, becomes } = await chatsOn(stage).start({ prompt: SECRET });
  turn.text(SECRET);
  turn.finish();
  await becomes('completed');
  const kept = JSON.stringify([await everythingStored(turnwatch), await turnwatch.notificationLog()]);
  expect([kept.includes(SECRET), kept.includes('An earlier chat')]).toEqual([false, true]);
});
