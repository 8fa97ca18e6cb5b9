import { expectFinally, expectOnly } from '../support/outcome';
import { BASH, QUESTION, test } from './fixtures';
import { needsOpenCode } from './server';

needsOpenCode();

const PERMISSION = { state: 'waiting_for_user', reason: 'permission' } as const;

test('a permission is allowed', async ({ turnwatch, tab, model }) => {
  (await tab.prompt('work')).useTools(BASH);
  await expectOnly(turnwatch, PERMISSION, ['Needs you']);
  await tab.click('Allow once');
  const call = await model.called('work');
  await expectOnly(turnwatch, { state: 'running' }, ['Needs you']);
  call.finish();
  await expectFinally(turnwatch, { state: 'completed' }, ['Needs you', 'Finished']);
});

test('a permission is denied, which ends the turn unfinished', async ({ turnwatch, tab }) => {
  (await tab.prompt('work')).useTools(BASH);
  await expectOnly(turnwatch, PERMISSION, ['Needs you']);
  await tab.click('Deny');
  await expectOnly(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Needs you']);

  // Some models end a call for tools as they end an answer.
  (await tab.prompt('again')).callTools(BASH).end('stop');
  await expectOnly(turnwatch, PERMISSION, ['Needs you', 'Needs you']);
  await tab.click('Deny');
  await expectFinally(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Needs you', 'Needs you']);
});

test('a permission that the page accepts by itself needs nobody', async ({ turnwatch, tab, model }) => {
  const call = await tab.prompt('work');
  await tab.visit(async (page) => {
    await page.keyboard.press('ControlOrMeta+Comma');
    await page.locator('[data-action=settings-auto-accept-permissions] [data-slot=switch-control]').click();
    await page.keyboard.press('Escape');
  });
  call.useTools(BASH);
  const next = await model.called('work');
  await expectFinally(turnwatch, { state: 'running' }, []);
  next.finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Finished']);
});

test('a question is answered, and another dismissed', async ({ turnwatch, tab, model }) => {
  (await tab.prompt('choose')).useTools(QUESTION);
  await expectOnly(turnwatch, { state: 'waiting_for_user', reason: 'question' }, ['Needs you']);
  await tab.visit((page) => page.locator('[data-slot=question-option]').first().click());
  await tab.click('Submit');
  (await model.called('choose')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Needs you', 'Finished']);

  (await tab.prompt('again')).useTools(QUESTION);
  const alerts = ['Needs you', 'Finished', 'Needs you'];
  await expectOnly(turnwatch, { state: 'waiting_for_user', reason: 'question' }, alerts);
  await tab.click('Dismiss');
  await expectFinally(turnwatch, { state: 'inactive', reason: 'stopped' }, alerts);
});

test('an ask stays open through a reload, and is announced once', async ({ turnwatch, tab, model }) => {
  (await tab.prompt('work')).useTools(BASH);
  await expectOnly(turnwatch, PERMISSION, ['Needs you']);
  await tab.reload('[data-component=dock-prompt]');
  await expectFinally(turnwatch, PERMISSION, ['Needs you']);
  await tab.click('Allow once');
  (await model.called('work')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Needs you', 'Finished']);
});

test("a sub-agent's asks are on its parent's row, also after a reload", async ({ turnwatch, tab, model }) => {
  const task = { description: 'An errand', prompt: 'errand', subagent_type: 'general' };
  (await tab.prompt('delegate')).useTools(['task', task]);
  const threadId = tab.sessionId;
  (await model.called('errand')).useTools(BASH);
  await expectOnly(turnwatch, { ...PERMISSION, threadId }, ['Needs you']);
  await tab.click('Allow once');

  const errand = await model.called('errand');
  await tab.reload('[data-icon=stop]');
  errand.useTools(BASH);
  await expectOnly(turnwatch, { ...PERMISSION, threadId }, ['Needs you', 'Needs you']);
  const listed = tab.page.waitForResponse(/\/permission\?/);
  await tab.page.reload();
  const [{ id, sessionID }] = await (await listed).json();
  await expectFinally(turnwatch, { ...PERMISSION, threadId }, ['Needs you', 'Needs you']);

  // Answered from outside the page, as a terminal attached to the same server would.
  const answer = new URL((await listed).url());
  answer.pathname = `/session/${sessionID}/permissions/${id}`;
  await fetch(answer, { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"response":"once"}' });
  const last = await model.called('errand');
  await tab.visit(async (page) => {
    await page.getByText('An errand').first().click();
    await page.locator('[data-slot=session-title-parent]').waitFor();
  });
  last.finish();
  const parent = await model.called('delegate');
  await turnwatch.expectRow({ state: 'running', threadId });
  parent.finish();
  await expectFinally(turnwatch, { state: 'completed', threadId }, ['Needs you', 'Needs you', 'Finished']);
});

test('an ask ends with a Stop made elsewhere, and a reload does not bring it back', async ({ turnwatch, tab }) => {
  const created = tab.page.waitForResponse(/prompt_async/);
  (await tab.prompt('work')).useTools(BASH);
  await expectOnly(turnwatch, PERMISSION, ['Needs you']);
  await fetch((await created).url().replace('prompt_async', 'abort'), { method: 'POST' });
  await expectOnly(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Needs you']);
  await tab.reload('[data-timeline-row]');
  await expectFinally(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Needs you']);
});

test('an ask and an end are announced while the hidden page is behind with its stream', async ({
  turnwatch,
  tab,
  model,
}) => {
  const call = await tab.prompt('work');
  let catchUp = await tab.fallBehind();
  // A first step that asks nothing puts the ask several pieces behind where the page has stopped.
  call.useTools(['glob', { pattern: '*' }]);
  (await model.called('work')).useTools(BASH);
  await expectOnly(turnwatch, PERMISSION, ['Needs you']);
  await catchUp();
  await tab.click('Allow once');
  catchUp = await tab.fallBehind();
  (await model.called('work')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Needs you', 'Finished']);
  await catchUp();
  await expectFinally(turnwatch, { state: 'completed' }, ['Needs you', 'Finished']);
});
