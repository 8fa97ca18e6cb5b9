import { expect } from '@playwright/test';
import { needsOpenCode } from '../opencode/server';
import { TITLE } from '../support/model';
import { expectFinally, expectOnly } from '../support/outcome';
import { COMPOSER, OpenCode2Tab, PROJECT, SHELL, test } from './fixtures';

needsOpenCode();

test('a turn goes on through a reload and a second prompt, and finishes once', async ({ turnwatch, tab, model }) => {
  const first = (await tab.prompt('first')).think();
  const thread = { provider: 'opencode', threadId: tab.sessionId, url: tab.page.url(), title: TITLE, project: PROJECT };
  const { turnId } = await expectOnly(turnwatch, { ...thread, state: 'running', detail: 'thinking' }, []);
  await tab.reload('[data-timeline-row]');
  await tab.send('second');
  first.finish();
  const second = await model.called('second');
  await expectOnly(turnwatch, { state: 'running', turnId }, []);
  second.finish();
  await expectOnly(turnwatch, { state: 'completed', source: 'wire', turnId }, ['Finished']);

  const missed = (await tab.prompt('third')).say();
  await expectOnly(turnwatch, { state: 'running' }, ['Finished']);
  await tab.page.goto('about:blank');
  missed.finish();
  await tab.page.goto(thread.url);
  await expectFinally(turnwatch, { ...thread, state: 'completed' }, ['Finished', 'Finished']);
});

test('a bad key, a retry, a usage limit and Stop', async ({ turnwatch, tab, model }) => {
  (await tab.prompt('first')).refuse(401);
  await expectOnly(turnwatch, { state: 'blocked', reason: 'model_key' }, ['Blocked']);

  (await tab.prompt('second')).refuse(429, { 'retry-after': '1' });
  const retried = await model.called('second');
  await expectOnly(turnwatch, { state: 'running' }, ['Blocked']);
  retried.refuse(429, { 'retry-after': '3600' });
  const { resetAt } = await expectOnly(turnwatch, { state: 'blocked', reason: 'rate_limit' }, ['Blocked', 'Blocked']);
  expect(Math.round(((resetAt ?? 0) - Date.now()) / 600_000)).toBe(6);
  await tab.click('Stop');
  await expectOnly(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Blocked', 'Blocked']);
});

test('a killed server blocks the turn, and its return finishes nothing', async ({ turnwatch, tab, opencode }) => {
  (await tab.prompt('work')).say();
  await expectOnly(turnwatch, { state: 'running' }, []);
  await opencode.kill();
  await expectOnly(turnwatch, { state: 'blocked', reason: 'network' }, ['Blocked']);
  await opencode.start();
  await tab.reload('[data-timeline-row]');
  await expectFinally(turnwatch, { state: 'blocked', reason: 'network' }, ['Blocked']);
  (await tab.prompt('again')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Blocked', 'Finished']);
});

test('an open tab is recognised, and once added is read from its page', async ({
  turnwatch,
  opencode,
  address,
  model,
}) => {
  await turnwatch.addSite(model.origin, 'opencode');
  const tab = await new OpenCode2Tab(await turnwatch.open(address), turnwatch, model).signIn();
  const tabId = turnwatch.tabId(tab.page);
  expect(await turnwatch.request({ type: 'site.recognise', tabId })).toMatchObject({ provider: 'opencode' });
  (await tab.prompt('only another port is watched')).finish('All done.');
  await tab.visit((page) => page.getByText('All done.').waitFor());

  await turnwatch.addSite(opencode.origin, 'opencode');
  await turnwatch.expectRow({ placeholder: true, needsReload: true });
  (await tab.prompt('work')).useTools(SHELL);
  await expectOnly(turnwatch, { state: 'waiting_for_user', confidence: 'inferred' }, ['Needs you']);
  await tab.click('Allow once');
  (await model.called('work')).finish();
  await expectOnly(turnwatch, { state: 'completed', confidence: 'inferred' }, ['Needs you', 'Finished']);
  await tab.reload(COMPOSER);
  await expectOnly(turnwatch, { state: 'completed', needsReload: false }, ['Needs you', 'Finished']);
});
