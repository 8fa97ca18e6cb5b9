import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';
import { endTurnsUnderFire } from './support/kills';

test('killed around fifteen ends, the worker loses no alert and doubles none', ({ stage }) =>
  endTurnsUnderFire(stage, 15));

test('a turn that ends in a long-hidden tab, with the worker gone, wakes it for one alert', async ({
  stage,
  turnwatch,
}) => {
  const { turn, page } = await chatsOn(stage).start();
  await turnwatch.killWorker();
  turn.finish();
  await expect.poll(() => turnwatch.overheard).toHaveLength(1);
  await turnwatch.settle(page);
  expect(await turnwatch.alerts()).toEqual(['Finished']);
});

test('a deadline wakes a dead worker', async ({ stage, turnwatch }) => {
  await chatsOn(stage).start();
  await turnwatch.updateSettings({ stallAfterMs: { streaming: 4000 } });
  await turnwatch.killWorker();
  await expect.poll(() => turnwatch.overheard).toMatchObject([{ title: 'Stalled: no activity · ChatGPT' }]);
});

test('a worker that dies while it announces a deadline has an alarm left to wake it', async ({ stage, turnwatch }) => {
  await chatsOn(stage).start();
  await turnwatch.orderRecorder({ hang: 'before notifying' });
  await turnwatch.updateSettings({ stallAfterMs: { streaming: 4000 } });
  const control = await turnwatch.control();
  await control.evaluate(() => harness.hung());
  await turnwatch.killWorker();
  const alarms = await control.evaluate(() => chrome.alarms.getAll());
  expect(alarms.filter(({ periodInMinutes }) => periodInMinutes <= 0.5)).toHaveLength(1);
  await turnwatch.expectAlerts(['Stalled']);
});

test('three finished threads, a new worker and reloaded tabs give no more alerts', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const all = [await chats.finished(), await chats.finished(), await chats.finished()];
  await turnwatch.killWorker();
  for (const { page } of all) {
    await page.reload();
    await expect(page.getByText('Working.')).toBeAttached();
    await turnwatch.settle(page);
  }
  expect([await turnwatch.alerts(), await turnwatch.badge()]).toEqual([['Finished', 'Finished', 'Finished'], '3']);
});

test('requests and re-renders after an answer raise nothing, and a click still focuses after a restart', async ({
  stage,
  turnwatch,
}) => {
  const { page, threadId } = await chatsOn(stage).finished();
  await page.evaluate(async (id) => {
    for (let round = 0; round < 5; round++) {
      await (await fetch(`/backend-api/conversation/${id}`)).text();
      document.body.replaceChildren(...document.body.childNodes);
    }
  }, threadId);
  await turnwatch.settle(page);
  await turnwatch.killWorker();
  await turnwatch.clickNotification((await turnwatch.notifications())[0]);
  await expect.poll(() => page.evaluate(() => document.visibilityState)).toBe('visible');
  await turnwatch.expectBadge('');
  expect([await turnwatch.alerts(), await turnwatch.notifications()]).toEqual([['Finished'], []]);
});

test('an update with a turn running loses nothing', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const [done, running] = [await chats.finished(), await chats.start()];
  await turnwatch.reinstall('update');
  await running.becomes('running');
  await done.becomes('completed', { tabIds: [turnwatch.tabId(done.page)] });
  running.turn.finish();
  await running.becomes('completed', { confidence: 'explicit' });
  (await chats.send(done.page)).turn.ask('question');
  await turnwatch.expectAlerts(['Finished', 'Finished', 'Needs you']);
});

test('an update during a grace lets it run out, and a quit does not', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const breakInGrace = async () => {
    await turnwatch.updateSettings({ graceMs: { reconnect: 600_000 } });
    const chat = await chats.start();
    const { key } = await chat.becomes('running');
    chat.turn.cut();
    await expect
      .poll(async () => (await turnwatch.request({ type: 'thread.explain', key })).next.state)
      .not.toBe('stalled');
    return chat;
  };
  const updated = await breakInGrace();
  await turnwatch.reinstall('update');
  await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
  await updated.becomes('unknown', { reason: 'no_result' });
  await turnwatch.request({ type: 'thread.markAllSeen' });

  await breakInGrace();
  await turnwatch.restart();
  await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
  const { turns } = await turnwatch.request({ type: 'history' });
  expect([turns[0].reason, await turnwatch.alerts()]).toEqual(['tab_closed', ['Lost track']]);
});

test('a tab that is older than the install is watched at once', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const { page } = await chats.finished();
  await turnwatch.reinstall('install', async () => {
    await page.reload();
    await expect(page.getByText('Working.')).toBeAttached();
  });
  await turnwatch.expectRow({ placeholder: true, needsReload: true, state: 'inactive' });
  (await chats.send(page)).turn.finish();
  await turnwatch.expectAlerts(['Finished', 'Finished']);
});
