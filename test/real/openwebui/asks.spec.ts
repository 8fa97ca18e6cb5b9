import { SECRET } from '../../support/scenario';
import { needsConda } from '../support/install';
import type { Tool } from '../support/model';
import { expectFinally, expectOnly } from '../support/outcome';
import { type OpenWebUITab, test } from './fixtures';
import { OPEN_WEBUI } from './server';

needsConda(OPEN_WEBUI);

const PERMISSION = { state: 'waiting_for_user', reason: 'permission' } as const;
const QUESTION = { state: 'waiting_for_user', reason: 'question' } as const;
const RUNNING = { state: 'running' } as const;

const options = ['Tea', 'Coffee'].map((label) => ({ label, description: SECRET }));
const ASK_USER: Tool = ['ask_user', { questions: [{ id: 'drink', question: SECRET, options }] }];
const CLOCK: Tool = ['get_current_timestamp', {}];

const asked = (count: number): string[] => Array(count).fill('Needs you');
const chooseTea = (tab: OpenWebUITab) => tab.visit((page) => page.getByText('Tea', { exact: true }).last().click());

test('saved asks outlive their task and a reload', async ({ turnwatch, openTab, model }) => {
  const tab = await openTab('/', { approvesTools: true });
  (await tab.prompt('work')).useTools(CLOCK);
  await expectOnly(turnwatch, { ...PERMISSION, askingTool: CLOCK[0] }, asked(1));
  await tab.reload('role=button[name="Allow"]');
  await expectOnly(turnwatch, PERMISSION, asked(1));
  await tab.click('Allow');
  const call = await model.called('work');
  await expectOnly(turnwatch, RUNNING, asked(1));
  call.useTools(ASK_USER);
  await expectOnly(turnwatch, QUESTION, asked(2));
  await chooseTea(tab);
  (await model.called('work')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, [...asked(2), 'Finished']);

  (await tab.prompt('again')).useTools(CLOCK);
  await expectOnly(turnwatch, PERMISSION, [...asked(2), 'Finished', 'Needs you']);
  await tab.click('Stop');
  await expectFinally(turnwatch, { state: 'inactive', reason: 'stopped' }, [...asked(2), 'Finished', 'Needs you']);
});

test("a tool's confirmation and input, and an MCP server's form", async ({ turnwatch, openTab, model }) => {
  const tab = await openTab('/', { tools: ['asking', 'server:mcp:forms'] });
  (await tab.prompt('work')).useTools(['consult', { kind: 'confirmation' }]);
  await expectOnly(turnwatch, PERMISSION, asked(1));
  await tab.reload('role=button[name="Confirm"]');
  await expectOnly(turnwatch, PERMISSION, asked(1));
  await tab.click('Confirm');
  const call = await model.called('work');
  await expectOnly(turnwatch, RUNNING, asked(1));
  call.useTools(['consult', { kind: 'input' }]);
  await expectOnly(turnwatch, QUESTION, asked(2));
  await tab.click('Cancel');
  (await model.called('work')).useTools(['forms_fill', {}]);
  await expectOnly(turnwatch, { ...QUESTION, askingTool: 'forms' }, asked(3));
  await tab.click('Decline');
  (await model.called('work')).finish();
  await expectOnly(turnwatch, { state: 'completed' }, [...asked(3), 'Finished']);
});

test('a temporary chat asks through its socket, and keeps no title', async ({ turnwatch, openTab, model }) => {
  const tab = await openTab('/?temporary-chat=true', { approvesTools: true });
  (await tab.prompt('work')).useTools(CLOCK);
  await expectOnly(turnwatch, { ...PERMISSION, title: null, askingTool: null }, asked(1));
  await tab.click('Allow');
  (await model.called('work')).useTools(ASK_USER);
  await expectOnly(turnwatch, QUESTION, asked(2));
  await chooseTea(tab);
  (await model.called('work')).finish();
  await expectOnly(turnwatch, { state: 'completed', title: null }, [...asked(2), 'Finished']);

  (await tab.prompt('again')).say();
  await tab.click('Stop');
  await expectOnly(turnwatch, { state: 'inactive', reason: 'stopped' }, [...asked(2), 'Finished']);
});
