import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listenOnLoopback } from '../real/support/program';
import { expect, test } from './fixtures';
import { inBrowserWindow } from './launch';

test('a push reaches a plain http server on the local network, only with consent', async ({ stage: { turnwatch } }) => {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push(await json(request));
    response.end();
  }).unref();
  // Every name leads to loopback here. An address such as 127.0.0.1 would prove nothing, as it is never upgraded.
  const url = `http://nas.test:${new URL(await listenOnLoopback(server)).port}/hook`;
  await turnwatch.grantHost('http://nas.test/*');
  await turnwatch.updateSettings({ push: { channel: 'webhook', url } });
  const options = await turnwatch.openExtensionPage('options.html#push');
  const shown = () => options.evaluate(() => document.body.textContent);
  await expect.poll(shown).toContain('does not allow sending to nas.test');
  await options.evaluate(() => chrome.runtime.sendMessage({ type: 'channel.test', channel: 'push' }));
  expect([received, (await turnwatch.snapshot()).pushFailure.problem]).toEqual([[], 'permission']);

  // Firefox then grants what is asked for, as a user who presses Allow does.
  await inBrowserWindow(
    options.browser(),
    `Services.prefs.setBoolPref('extensions.webextOptionalPermissionPrompts', false)`,
  );
  await options.$eval('#push form .field:last-child button', (button) => button.focus());
  await inBrowserWindow(
    options.browser(),
    `{
      const keyboard = Cc['@mozilla.org/text-input-processor;1'].createInstance(Ci.nsITextInputProcessor);
      const enter = new KeyboardEvent('', { key: 'Enter', code: 'Enter', keyCode: 13 });
      gBrowser.selectedBrowser.focus();
      keyboard.beginInputTransactionForTests(window);
      keyboard.keydown(enter);
      keyboard.keyup(enter);
    }`,
  );
  await expect.poll(() => received).toMatchObject([{ version: 1, kind: 'test' }]);
  await expect.poll(shown).not.toContain('does not allow');

  const consent = () => options.evaluate(async () => (await chrome.permissions.getAll()).data_collection.sort());
  expect(await consent()).toEqual(['browsingActivity', 'websiteContent']);
  await turnwatch.request({ type: 'data.delete' });
  expect(await consent()).toEqual([]);
  server.close().closeAllConnections();
});
