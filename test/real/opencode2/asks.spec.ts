import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { markers } from '../../../lib/providers/opencode/markers';
import { QUESTION } from '../opencode/fixtures';
import { needsOpenCode } from '../opencode/server';
import { expectFinally, expectOnly } from '../support/outcome';
import { COMPOSER, SHELL, subAgent, test } from './fixtures';
import { callApi } from './server';

needsOpenCode();

const PERMISSION = { state: 'waiting_for_user', reason: 'permission', askingTool: 'shell' } as const;
const STOPPED = { state: 'inactive', reason: 'stopped' } as const;
const BACKGROUND = { state: 'running', detail: 'background' } as const;
const CARD = '[data-component=dock-prompt]';

const asked = (count: number): string[] => Array(count).fill('Needs you');

test('asks are answered, denied and stopped', async ({ turnwatch, tab, model, opencode }) => {
  (await tab.prompt('work')).useTools(SHELL);
  await expectOnly(turnwatch, PERMISSION, asked(1));
  await tab.reload(CARD);
  await expectOnly(turnwatch, PERMISSION, asked(1));
  await tab.click('Allow once');
  (await model.called('work')).useTools(QUESTION);
  await expectOnly(turnwatch, { state: 'waiting_for_user', reason: 'question' }, asked(2));
  await tab.visit((page) => page.getByText('Tea').first().click());
  await tab.click('Submit');
  const call = await model.called('work');
  await expectOnly(turnwatch, { state: 'running' }, asked(2));
  call.useTools(SHELL);
  await expectOnly(turnwatch, PERMISSION, asked(3));
  await tab.click('Deny');
  await expectOnly(turnwatch, STOPPED, asked(3));

  (await tab.prompt('choose')).useTools(QUESTION);
  await expectOnly(turnwatch, { state: 'waiting_for_user', reason: 'question' }, asked(4));
  await tab.click('Dismiss');
  await expectOnly(turnwatch, STOPPED, asked(4));

  (await tab.prompt('again')).useTools(SHELL);
  await expectOnly(turnwatch, PERMISSION, asked(5));
  await callApi(opencode, `session/${tab.sessionId}/interrupt`, {});
  await expectFinally(turnwatch, STOPPED, asked(5));
});

test("sub-agents ask on their root's row, and background ones keep it running", async ({
  turnwatch,
  tab,
  model,
  opencode,
}) => {
  const threadId = tab.sessionId;
  (await tab.prompt('delegate')).useTools(subAgent('errand'));
  (await model.called('errand')).refuse(401);
  (await model.called('delegate')).useTools(subAgent('chore', true));
  const chore = await model.called('chore');
  (await model.called('delegate')).finish();
  await expectOnly(turnwatch, { ...BACKGROUND, threadId }, []);
  await tab.reload(markers.selectors.background2 ?? '');
  await expectFinally(turnwatch, { ...BACKGROUND, threadId }, []);

  chore.useTools(SHELL);
  await expectOnly(turnwatch, { ...PERMISSION, threadId }, asked(1));
  await tab.click('Allow once');
  const last = await model.called('chore');

  // A page that shows another session hears of the sub-agent before it knows whose it is.
  const other = await callApi(opencode, 'session', { location: { directory: opencode.home } });
  await tab.visit(async (page) => {
    await page.goto(page.url().replace(/ses_\w+/, other.id));
    await page.locator(COMPOSER).waitFor();
  });
  last.say();
  await expectFinally(turnwatch, { ...BACKGROUND, threadId }, asked(1));
  last.finish();
  const report = await model.called('');
  await expectOnly(turnwatch, { state: 'running', threadId }, asked(1));
  report.finish();
  await expectFinally(turnwatch, { state: 'completed', threadId }, ['Needs you', 'Finished']);
});

test("a background shell keeps its turn running, and the user's command is a turn", async ({
  turnwatch,
  tab,
  model,
  opencode,
}) => {
  const waitFor = (flag: string) => `until [ -e ${join(opencode.home, flag)} ]; do sleep 0.1; done`;
  (await tab.prompt('build')).useTools(['shell', { command: waitFor('built'), background: true }]);
  await expectOnly(turnwatch, PERMISSION, asked(1));
  await tab.click('Allow once');
  (await model.called('build')).finish();
  await expectOnly(turnwatch, BACKGROUND, asked(1));
  await writeFile(join(opencode.home, 'built'), '');
  (await model.called('')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, ['Needs you', 'Finished']);

  const command = callApi(opencode, `session/${tab.sessionId}/shell`, { command: waitFor('ran') });
  await expectOnly(turnwatch, { state: 'running' }, ['Needs you', 'Finished']);
  await writeFile(join(opencode.home, 'ran'), '');
  await command;
  await expectOnly(turnwatch, { state: 'completed' }, ['Needs you', 'Finished', 'Finished']);
});
