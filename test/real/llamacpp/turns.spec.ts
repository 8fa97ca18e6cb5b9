import { expect } from '@playwright/test';
import { needsConda } from '../support/install';
import { TITLE } from '../support/model';
import { expectFinally, expectOnly } from '../support/outcome';
import { LLAMA_CPP, test } from './fixtures';

needsConda(LLAMA_CPP);

test("the server's own reply, refusal and absence", async ({ turnwatch, llama, openTab }) => {
  const tab = await openTab(llama.origin);
  // The real server answers before the user could leave, so the prompt is sent from the hidden tab.
  const sendHidden = async (text: string) => {
    await tab.visit((page) => page.locator('textarea').fill(text));
    await tab.page.locator('button[type=submit]').dispatchEvent('click');
  };

  await sendHidden('hello');
  const { threadId, url } = await expectOnly(turnwatch, { state: 'completed', title: 'hello' }, ['Finished']);
  expect({ threadId, url }).toEqual({ threadId: tab.chatId, url: tab.page.url() });

  await sendHidden('x '.repeat(3000));
  await expectOnly(turnwatch, { state: 'blocked', reason: 'execution' }, ['Finished', 'Blocked']);
  await tab.closeDialog();

  await llama.kill();
  await sendHidden('anyone?');
  await expectOnly(turnwatch, { state: 'blocked', reason: 'network' }, ['Finished', 'Blocked', 'Blocked']);
});

test('making a title starts no second turn', async ({ turnwatch, tab, model }) => {
  await tab.configure({ titleGenerationUseLLM: true });
  const call = (await tab.prompt('hello')).say();
  const { turnId } = await expectOnly(turnwatch, { state: 'running' }, []);
  call.finish();
  await expectFinally(turnwatch, { state: 'completed', title: TITLE, turnId }, ['Finished']);
  expect(model.titles).toBe(1);
});

test('a queued prompt finishes with the one ahead of it', async ({ turnwatch, tab, model }) => {
  const first = (await tab.prompt('first')).say();
  await tab.visit(async (page) => {
    await page.locator('textarea').fill('second');
    await page.keyboard.press('Enter');
  });
  first.finish();
  const second = await model.called('second');
  await expectFinally(turnwatch, { state: 'running' }, []);
  second.finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Finished']);
});

test('two chats in one tab each keep their own state', async ({ turnwatch, tab }) => {
  const slow = (await tab.prompt('slow')).say();
  const slowId = tab.chatId;
  await tab.newChat();
  const quick = await tab.prompt('quick');

  slow.finish();
  await turnwatch.expectRow({ threadId: slowId, state: 'completed' });
  await turnwatch.expectRow({ threadId: tab.chatId, state: 'running' });
  await turnwatch.expectAlerts(['Finished']);
  quick.refuse(401);
  await turnwatch.expectRow({ threadId: tab.chatId, state: 'blocked', reason: 'model_key' });
  await turnwatch.expectRow({ threadId: slowId, state: 'completed' });
  await turnwatch.expectAlerts(['Finished', 'Blocked']);
  expect(await turnwatch.rows()).toHaveLength(2);
});

test('a chat open in two tabs is one row', async ({ turnwatch, tab }) => {
  const call = (await tab.prompt('hello')).say();
  const other = await turnwatch.open(tab.page.url());
  await other.locator('textarea').waitFor();
  await turnwatch.hide(other);
  call.finish();
  const { tabIds } = await expectOnly(turnwatch, { state: 'completed' }, ['Finished']);
  expect(tabIds).toHaveLength(2);
});

test('a hang stalls, and Stop ends it quietly', async ({ turnwatch, tab }) => {
  const call = await tab.prompt('hello');
  call.say();
  await turnwatch.updateSettings({ stallAfterMs: { streaming: 2000 } });
  await expectOnly(turnwatch, { state: 'stalled' }, ['Stalled']);
  await tab.click('Stop');
  await expectFinally(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Stalled']);
});

test('a reload kills the turn, which is not called finished', async ({ turnwatch, tab }) => {
  await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
  (await tab.prompt('hello')).say();
  await expectOnly(turnwatch, { state: 'running' }, []);
  await tab.reload('textarea');
  // The page saves the reply and then aborts it, if it lives that long.
  await expectFinally(turnwatch, { reason: expect.stringMatching(/^(?:stopped|detached)$/), attention: 'none' }, []);
});

test('failures are reported, also those that the UI hides', async ({ turnwatch, tab }) => {
  (await tab.prompt('an error in the stream')).say().failMidway();
  await expectOnly(turnwatch, { state: 'blocked', reason: 'provider' }, ['Blocked']);
  await expect(tab.page.getByRole('alertdialog')).toHaveCount(0);

  (await tab.prompt('a stream with no end')).say().cut();
  await expectOnly(turnwatch, { state: 'unknown', reason: 'no_result' }, ['Blocked', 'Lost track']);
  await expect(tab.page.getByRole('alertdialog')).toHaveCount(0);

  (await tab.prompt('a limit')).refuse(429);
  await expectOnly(turnwatch, { state: 'blocked', reason: 'rate_limit' }, ['Blocked', 'Lost track', 'Blocked']);
  await tab.closeDialog();

  const call = (await tab.prompt('a reset')).say('Half an answer');
  await tab.visit((page) => page.getByText('Half an answer').waitFor());
  call.reset();
  const all = ['Blocked', 'Lost track', 'Blocked', 'Blocked'];
  await expectFinally(turnwatch, { state: 'blocked', reason: 'network' }, all);
});
