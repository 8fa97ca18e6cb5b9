import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { TITLE } from '../support/model';
import { expectFinally, expectOnly } from '../support/outcome';
import { BASH, COMPOSER, test } from './fixtures';
import { needsOpenCode } from './server';

needsOpenCode();

test('a plain turn finishes once, and so does the next', async ({ turnwatch, tab }) => {
  const call = (await tab.prompt('first')).say();
  const thread = { provider: 'opencode', threadId: tab.sessionId, url: tab.page.url(), title: TITLE };
  await expectOnly(turnwatch, { ...thread, state: 'running' }, []);
  call.finish();
  await expectOnly(turnwatch, { state: 'completed', source: 'wire' }, ['Finished']);

  const next = await tab.prompt('second');
  await expectOnly(turnwatch, { state: 'running' }, ['Finished']);
  next.finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Finished', 'Finished']);
  await tab.reload('text=Done.');
  await expectFinally(turnwatch, { ...thread, state: 'completed' }, ['Finished', 'Finished']);
});

test('a queued prompt finishes with the one ahead of it', async ({ turnwatch, tab, model }) => {
  const first = (await tab.prompt('first')).say();
  await tab.send('second');
  first.finish();
  const second = await model.called('second');
  await expectFinally(turnwatch, { state: 'running' }, []);
  second.finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Finished']);
});

test('Stop raises no alert, in a reply or in the wait for a retry', async ({ turnwatch, tab }) => {
  (await tab.prompt('ramble')).say();
  await expectOnly(turnwatch, { state: 'running' }, []);
  await tab.click('Stop');
  await expectOnly(turnwatch, { state: 'inactive', reason: 'stopped' }, []);

  (await tab.prompt('again')).refuse(500, { 'retry-after': '120' });
  await tab.visit((page) => page.locator('[data-timeline-row=Retry]').waitFor());
  await expectOnly(turnwatch, { state: 'running' }, []);
  await tab.click('Stop');
  await expectFinally(turnwatch, { state: 'inactive', reason: 'stopped' }, []);
});

test('a turn goes on through a reload', async ({ turnwatch, tab }) => {
  await turnwatch.updateSettings({ graceMs: { reconnect: 3000 } });
  const call = (await tab.prompt('ramble')).say();
  const { turnId } = await expectOnly(turnwatch, { state: 'running' }, []);
  await tab.reload('[data-icon=stop]');
  await expectFinally(turnwatch, { state: 'running', turnId }, []);
  call.finish();
  await expectOnly(turnwatch, { state: 'completed', turnId }, ['Finished']);
});

test('two sessions in one tab each keep their own state', async ({ turnwatch, tab }) => {
  const slow = (await tab.prompt('slow')).say();
  const slowId = tab.sessionId;
  await tab.newSession();
  const quick = await tab.prompt('quick');
  const quickId = tab.sessionId;

  slow.finish();
  await turnwatch.expectRow({ threadId: slowId, state: 'completed' });
  await turnwatch.expectRow({ threadId: quickId, state: 'running' });
  await turnwatch.expectAlerts(['Finished']);
  quick.refuse(401);
  await turnwatch.expectRow({ threadId: quickId, state: 'blocked' });
  await turnwatch.expectRow({ threadId: slowId, state: 'completed' });
  await turnwatch.expectAlerts(['Finished', 'Blocked']);
  expect(await turnwatch.rows()).toHaveLength(2);
});

test('two tabs give one row and one alert, though one of them lags', async ({ turnwatch, tab, openTab, model }) => {
  const other = await openTab();
  const devtools = await turnwatch.context.newCDPSession(other.page);
  await devtools.send('Debugger.enable');
  await devtools.send('Debugger.pause');

  (await tab.prompt('work')).useTools(BASH);
  await expectOnly(turnwatch, { state: 'waiting_for_user' }, ['Needs you']);
  await tab.click('Allow once');
  (await model.called('work')).finish();
  const { turnId } = await expectOnly(turnwatch, { state: 'completed' }, ['Needs you', 'Finished']);
  await devtools.send('Debugger.disable');
  await expectFinally(turnwatch, { state: 'completed', turnId }, ['Needs you', 'Finished']);

  const call = await tab.prompt('again');
  await tab.page.close();
  call.finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Needs you', 'Finished', 'Finished']);
});

test('a shell command is a turn, and a compaction does not end one', async ({ turnwatch, tab, model, opencode }) => {
  (await tab.prompt('first')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Finished']);

  (await tab.prompt('second')).refuse(400, {}, 'This prompt exceeds the context window');
  (await model.called('')).finish('A summary.');
  const resumed = await model.called('');
  await expectFinally(turnwatch, { state: 'running' }, ['Finished']);
  resumed.finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Finished', 'Finished']);

  const flag = join(opencode.home, 'shell-may-end');
  await tab.visit(async (page) => {
    await page.locator(COMPOSER).click();
    await page.keyboard.type('!');
    await page.keyboard.insertText(`until [ -e ${flag} ]; do sleep 0.1; done`);
    await page.keyboard.press('Enter');
  });
  await expectOnly(turnwatch, { state: 'running' }, ['Finished', 'Finished']);
  await writeFile(flag, '');
  await expectOnly(turnwatch, { state: 'completed' }, ['Finished', 'Finished', 'Finished']);
});
