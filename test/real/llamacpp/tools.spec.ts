import { needsConda } from '../support/install';
import type { Tool } from '../support/model';
import { expectFinally, expectOnly } from '../support/outcome';
import { LLAMA_CPP, test } from './fixtures';

needsConda(LLAMA_CPP);

const CLOCK: Tool = ['get_datetime', {}];
const PERMISSION = { state: 'waiting_for_user', reason: 'permission' } as const;

test('a tool loop is one turn, with an alert for each card', async ({ turnwatch, tab, model }) => {
  (await tab.prompt('work')).useTools(CLOCK, CLOCK);
  const { turnId } = await expectOnly(turnwatch, PERMISSION, ['Needs you']);
  await tab.click('Allow once');
  await expectFinally(turnwatch, PERMISSION, ['Needs you', 'Needs you']);
  await tab.click('Deny');
  const call = await model.called('work');
  await expectOnly(turnwatch, { state: 'running', turnId }, ['Needs you', 'Needs you']);
  call.finish();
  await expectFinally(turnwatch, { state: 'completed', turnId }, ['Needs you', 'Needs you', 'Finished']);
});

test('a tool that is always allowed needs nobody, until the turn limit', async ({ turnwatch, tab, model }) => {
  await tab.page.evaluate(() => localStorage.setItem('LlamaUi.alwaysAllowedTools', '["builtin:get_datetime"]'));
  await tab.configure({ agenticMaxTurns: 2 });
  (await tab.prompt('work')).useTools(CLOCK);
  const second = await model.called('work');
  await expectFinally(turnwatch, { state: 'running' }, []);
  second.useTools(CLOCK);
  await expectFinally(turnwatch, { state: 'waiting_for_user', reason: 'continue' }, ['Needs you']);
  await tab.visit((page) => page.locator('.bg-card').getByRole('button', { name: 'Stop' }).click());
  await expectOnly(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Needs you']);
});

test('a chat that is left before its first word runs on, and its card is announced', async ({ turnwatch, tab }) => {
  await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
  const call = await tab.prompt('work');
  const threadId = tab.chatId;
  await expectFinally(turnwatch, { state: 'running' }, []);
  await tab.newChat();
  await expectFinally(turnwatch, { state: 'running' }, []);
  call.useTools(CLOCK);
  await expectOnly(turnwatch, { ...PERMISSION, threadId }, ['Needs you']);
});

test('Stop closes a card', async ({ turnwatch, tab }) => {
  (await tab.prompt('work')).useTools(CLOCK);
  await expectOnly(turnwatch, PERMISSION, ['Needs you']);
  await tab.click('Stop');
  await expectFinally(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Needs you']);
});

test('a reload takes the card with it', async ({ turnwatch, tab }) => {
  await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
  (await tab.prompt('work')).useTools(CLOCK);
  await expectOnly(turnwatch, PERMISSION, ['Needs you']);
  await tab.reload('textarea');
  await expectFinally(turnwatch, { state: 'unknown', reason: 'detached' }, ['Needs you']);
});
