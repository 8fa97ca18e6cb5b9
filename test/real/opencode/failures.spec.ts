import { expect } from '@playwright/test';
import { expectFinally, expectOnly } from '../support/outcome';
import { BASH, test } from './fixtures';
import { needsOpenCode } from './server';

needsOpenCode();

const HEARTBEAT_MS = 10_000;

test('a 401 from the model blocks the turn', async ({ turnwatch, tab }) => {
  (await tab.prompt('work')).refuse(401);
  await expectFinally(turnwatch, { state: 'blocked', reason: 'model_key' }, ['Blocked']);
});

test('a 429 that a retry gets past raises no false alarm', async ({ turnwatch, tab, model }) => {
  (await tab.prompt('work')).refuse(429, { 'retry-after': '2' });
  (await model.called('work')).refuse(429, { 'retry-after': '2' });
  const call = await model.called('work');
  await expectOnly(turnwatch, { state: 'running' }, []);
  call.finish();
  await expectFinally(turnwatch, { state: 'completed' }, ['Finished']);
});

test('a 429 that lasts an hour blocks the turn until then', async ({ turnwatch, tab }) => {
  (await tab.prompt('work')).refuse(429, { 'retry-after': '3600' });
  const { resetAt } = await expectOnly(turnwatch, { state: 'blocked', reason: 'rate_limit' }, ['Blocked']);
  expect(Math.round(((resetAt ?? 0) - Date.now()) / 600_000)).toBe(6);
  await tab.click('Stop');
  await expectOnly(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Blocked']);
});

test('a hang stalls despite heartbeats, and recovers', async ({ turnwatch, tab }) => {
  await turnwatch.updateSettings({ stallAfterMs: { streaming: HEARTBEAT_MS + 2000 } });
  const call = (await tab.prompt('work')).say();
  await expectOnly(turnwatch, { state: 'stalled', reason: 'silence_timeout' }, ['Stalled']);
  call.finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Stalled', 'Finished']);
});

test('a killed server blocks the turn, and its return finishes nothing', async ({
  turnwatch,
  tab,
  opencode,
  folder,
}) => {
  (await tab.prompt('work')).say();
  await expectOnly(turnwatch, { state: 'running' }, []);
  await opencode.kill();
  await expectOnly(turnwatch, { state: 'blocked', reason: 'network' }, ['Blocked']);

  await tab.reconnectTo(opencode, folder);
  await expectOnly(turnwatch, { state: 'blocked', reason: 'network' }, ['Blocked']);
  await tab.reload('[data-timeline-row]');
  await expectFinally(turnwatch, { state: 'blocked', reason: 'network' }, ['Blocked']);
  (await tab.prompt('again')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Blocked', 'Finished']);
});

test('an ask that died with its server closes when the server is back', async ({
  turnwatch,
  tab,
  opencode,
  folder,
}) => {
  await turnwatch.updateSettings({ graceMs: { reconnect: 2000 } });
  (await tab.prompt('work')).useTools(BASH);
  await expectOnly(turnwatch, { state: 'waiting_for_user' }, ['Needs you']);
  await opencode.kill();
  await tab.reconnectTo(opencode, folder);
  await expectOnly(turnwatch, { state: 'blocked', reason: 'network' }, ['Needs you', 'Blocked']);
});
