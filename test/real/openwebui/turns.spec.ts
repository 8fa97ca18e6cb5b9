import { expect } from '@playwright/test';
import { markers } from '../../../lib/providers/openwebui/markers';
import { needsConda } from '../support/install';
import { MODELS, TITLE } from '../support/model';
import { expectFinally, expectOnly } from '../support/outcome';
import { test } from './fixtures';
import { OPEN_WEBUI } from './server';

needsConda(OPEN_WEBUI);

const FINISHED_REPLY = 'role=button[name="Read Aloud"]';

test('a plain turn, its late title, and a long turn through a reload', async ({ turnwatch, openTab, model }) => {
  const tab = await openTab('/', { hasTitles: true });
  const tabId = turnwatch.tabId(tab.page);
  expect(await turnwatch.request({ type: 'site.recognise', tabId })).toMatchObject({ provider: 'openwebui' });
  await tab.send('first');
  const title = await model.called('### Task');
  const call = (await model.called('first')).think();
  const thread = { provider: 'openwebui', threadId: tab.chatId, url: tab.page.url() };
  await expectOnly(turnwatch, { ...thread, state: 'running', detail: 'thinking' }, []);
  call.finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Finished']);
  title.answerWith({ title: TITLE });
  await expectOnly(turnwatch, { state: 'completed', title: TITLE }, ['Finished']);

  const long = await tab.prompt('second');
  for (let part = 0; part < 100; part++) long.say();
  const { turnId } = await expectOnly(turnwatch, { state: 'running' }, ['Finished']);
  await tab.reload(markers.stopControl ?? '');
  await expectOnly(turnwatch, { state: 'running', turnId }, ['Finished']);
  long.say().end('length');
  await expectOnly(turnwatch, { state: 'completed', detail: 'truncated', turnId }, ['Finished', 'Finished']);
  await tab.reload(FINISHED_REPLY);
  await expectFinally(turnwatch, { ...thread, state: 'completed' }, ['Finished', 'Finished']);
});

test('several models finish together, with the prompt queued behind them', async ({ turnwatch, openTab, model }) => {
  const tab = await openTab(`/?models=${MODELS}`);
  (await tab.prompt('compare')).finish();
  const slower = (await model.called('compare')).say();
  await expectFinally(turnwatch, { state: 'running' }, []);
  await tab.queue('queued');
  slower.finish();
  (await model.called('queued')).finish();
  (await model.called('queued')).finish();
  await expectFinally(turnwatch, { state: 'completed' }, ['Finished']);
});

test('errors block, Stop is quiet, and a chat that was left is still followed', async ({ turnwatch, tab }) => {
  (await tab.prompt('first')).refuse(401, {}, 'Incorrect API key provided');
  await expectOnly(turnwatch, { state: 'blocked', reason: 'model_key' }, ['Blocked']);

  await tab.newChat();
  const left = (await tab.prompt('second')).say();
  const leftId = tab.chatId;
  await tab.newChat();
  (await tab.prompt('third')).say();
  const threadId = tab.chatId;
  left.finish();
  await turnwatch.expectRow({ threadId: leftId, state: 'completed' });
  await turnwatch.expectAlerts(['Blocked', 'Finished']);
  await turnwatch.expectRow({ threadId, state: 'running' });
  await tab.click('Stop');
  await turnwatch.expectRow({ threadId, state: 'inactive', reason: 'stopped' });

  (await tab.prompt('fourth')).say().failMidway();
  await turnwatch.expectRow({ threadId, state: 'blocked', reason: 'provider' });
  await turnwatch.expectAlerts(['Blocked', 'Finished', 'Blocked']);
  await tab.reload(markers.selectors.errorBox ?? '');
  await turnwatch.expectRow({ threadId, state: 'blocked', reason: 'provider' });
});

test('a sub-agent makes no row, and a background one keeps its parent running', async ({ turnwatch, tab, model }) => {
  (await tab.prompt('delegate')).useTools(['delegate_task', { task: 'errand' }]);
  const threadId = tab.chatId;
  (await model.called('errand')).finish();
  (await model.called('delegate')).useTools(['delegate_task', { task: 'chore', background: true }]);
  const chore = await model.called('chore');
  (await model.called('delegate')).finish();
  await expectOnly(turnwatch, { threadId, state: 'running', detail: 'background' }, []);
  await tab.reload(FINISHED_REPLY);
  chore.say();
  await expectFinally(turnwatch, { threadId, state: 'running' }, []);
  chore.finish();
  (await model.called('chore')).finish();
  await expectFinally(turnwatch, { threadId, state: 'completed' }, ['Finished']);
});

test('neither a model nor a server that dies finishes its turn', async ({ turnwatch, tab, openwebui }) => {
  const cut = (await tab.prompt('first')).say('Half a reply.');
  await tab.visit((page) => page.getByText('Half a reply.').waitFor());
  cut.reset();
  await expectOnly(turnwatch, { state: 'blocked', reason: 'provider' }, ['Blocked']);

  (await tab.prompt('second')).say('Half another.');
  await tab.visit((page) => page.getByText('Half another.').waitFor());
  await openwebui.kill();
  await expectOnly(turnwatch, { state: 'blocked', reason: 'network' }, ['Blocked', 'Blocked']);
  await openwebui.start();
  // The first load marks the reply done in the page, and the second would show it if that were saved.
  await tab.reload(FINISHED_REPLY);
  await tab.reload(FINISHED_REPLY);
  await expectFinally(turnwatch, { state: 'blocked', reason: 'network' }, ['Blocked', 'Blocked']);
});
