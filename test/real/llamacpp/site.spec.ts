import { expect } from '@playwright/test';
import { SECRET } from '../../support/scenario';
import { needsConda } from '../support/install';
import { expectOnly } from '../support/outcome';
import { LLAMA_CPP, LlamaTab, test } from './fixtures';

needsConda(LLAMA_CPP);

test('an open tab is recognised, and watched as soon as its own port is added', async ({ turnwatch, llama, model }) => {
  await turnwatch.addSite(llama.origin, 'llamacpp');
  const tab = new LlamaTab(await turnwatch.open(model.origin), turnwatch, model);
  (await tab.prompt('only another port is watched')).finish('All done.');
  await tab.visit((page) => page.getByText('All done.').waitFor());
  const tabId = turnwatch.tabId(tab.page);
  expect(await turnwatch.request({ type: 'site.recognise', tabId })).toMatchObject({ provider: 'llamacpp' });
  expect((await turnwatch.snapshot()).threads).toEqual([]);

  await turnwatch.addSite(model.origin, 'llamacpp');
  await turnwatch.expectRow({ placeholder: true, threadId: tab.chatId });
  (await tab.prompt('work')).useTools(['get_datetime', {}]);
  await expectOnly(turnwatch, { state: 'waiting_for_user', reason: 'permission' }, ['Needs you']);
  await tab.click('Allow once');
  (await model.called('work')).finish();
  await expectOnly(turnwatch, { state: 'completed', source: 'wire', needsReload: false }, ['Needs you', 'Finished']);
});

test('an API key, and a token in the address, stay in the tab', async ({ turnwatch, openTab, model, toldByTabs }) => {
  const tab = await openTab(`${model.origin}/?token=${SECRET}`);
  await tab.configure({ apiKey: SECRET });
  const sent = tab.page.waitForRequest(/chat\/completions/);
  (await tab.prompt('hello')).finish();
  expect((await sent).headers().authorization).toContain(SECRET);
  const row = await expectOnly(turnwatch, { state: 'completed' }, ['Finished']);
  expect(JSON.stringify(row)).not.toContain(SECRET);
  expect(toldByTabs.join()).toContain(tab.chatId);
});
