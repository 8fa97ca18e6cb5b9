import { expect } from '@playwright/test';
import { SECRET } from '../../support/scenario';
import { expectFinally, expectOnly } from '../support/outcome';
import { BASH, OpenCodeTab, projectAddress, test } from './fixtures';
import { needsOpenCode, prepareOpenCode } from './server';

needsOpenCode();

test('an open tab is recognised, and once added is read from its page until a reload', async ({
  turnwatch,
  opencode,
  project,
  model,
}) => {
  await turnwatch.addSite(model.origin, 'opencode');
  const tab = new OpenCodeTab(await turnwatch.open(project), turnwatch, model);
  (await tab.prompt('only another port is watched')).finish('All done.');
  await tab.visit((page) => page.getByText('All done.').waitFor());
  const tabId = turnwatch.tabId(tab.page);
  expect(await turnwatch.request({ type: 'site.recognise', tabId })).toMatchObject({ provider: 'opencode' });
  expect((await turnwatch.snapshot()).threads).toEqual([]);

  await turnwatch.addSite(opencode.origin, 'opencode');
  await turnwatch.expectRow({ placeholder: true, needsReload: true });
  (await tab.prompt('work')).useTools(BASH);
  await expectOnly(turnwatch, { state: 'waiting_for_user', confidence: 'inferred', needsReload: true }, ['Needs you']);
  await tab.click('Allow once');
  (await model.called('work')).finish();
  await expectOnly(turnwatch, { state: 'completed', confidence: 'inferred' }, ['Needs you', 'Finished']);

  await tab.reload('text=All done.');
  (await tab.prompt('again')).finish();
  const alerts = ['Needs you', 'Finished', 'Finished'];
  await expectFinally(turnwatch, { state: 'completed', confidence: 'explicit', needsReload: false }, alerts);
});

test("a password in the address, and a terminal's socket, stay in the tab", async ({
  turnwatch,
  model,
  toldByTabs,
}) => {
  const credentials = { username: 'opencode', password: SECRET };
  const token = btoa(`${credentials.username}:${credentials.password}`);
  const locked = await prepareOpenCode(model.origin, credentials.password);
  try {
    await locked.start();
    await turnwatch.addSite(locked.origin, 'opencode');
    const page = await turnwatch.open('about:blank');
    await page.setExtraHTTPHeaders({ authorization: `Basic ${token}` });
    await page.goto(`${projectAddress(locked.origin, locked.home)}?auth_token=${encodeURIComponent(token)}`);
    const tab = new OpenCodeTab(page, turnwatch, model);
    const call = await tab.prompt(`hello ${SECRET}`);

    await turnwatch.show(page);
    const opened = page.waitForEvent('websocket');
    await page.keyboard.press('Control+`');
    const socket = await opened;
    const echoed = socket.waitForEvent('framereceived', ({ payload }) => String(payload).includes(SECRET));
    await page.locator('[data-component=terminal]').click();
    await page.keyboard.type(`echo ${SECRET}\n`);
    await echoed;
    await turnwatch.hide(page);
    call.finish();
    await expectOnly(turnwatch, { state: 'completed' }, ['Finished']);

    const told = JSON.stringify([toldByTabs, await turnwatch.snapshot()]);
    const ticket = new URL(socket.url()).searchParams.get('ticket');
    expect(toldByTabs.join()).toContain(tab.sessionId);
    expect(ticket).toBeTruthy();
    for (const secret of [token.replaceAll('=', ''), ticket]) expect(told).not.toContain(secret);
  } finally {
    await locked.remove();
  }
});
