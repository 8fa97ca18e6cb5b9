/** The shipped manifest and the browser's own prompt. No debugger is on the worker, which has to end by itself. */
import { spawnSync } from 'node:child_process';
import { expect, test } from '@playwright/test';
import { connect, Target } from '../../../scripts/bench/support/devtools';
import { requireBrowser } from '../../../scripts/browser/install';
import { launchBrowser } from '../../../scripts/browser/launch';
import { CHROME_BUILD } from '../../../scripts/build-folder';
import { flags } from '../../browser/support/session';
import { COMPANION_BUILD, desktopVariables } from '../../companion/browser';
import { Home } from '../../companion/home';
import { Desktop } from '../../desktop/desktop';
import { startServer } from '../../standins/server';

async function withOptions(use: (options: Target, home: Home) => Promise<void>): Promise<void> {
  const desktop = new Desktop();
  const home = new Home(COMPANION_BUILD);
  const server = await startServer();
  try {
    await desktop.start();
    const browser = await launchBrowser({
      executable: requireBrowser(),
      profile: home.at('profile'),
      extension: CHROME_BUILD,
      args: flags({ port: server.port, headed: true }),
      env: { ...home.env, ...desktopVariables() },
    });
    try {
      home.connect(browser.extensionId);
      const send = connect(browser.pipe);
      // It opens in front, and would hide the options.
      await expect.poll(async () => JSON.stringify(await send('Target.getTargets'))).toContain('welcome.html');
      const { targetId } = await send('Target.createTarget', {
        url: `chrome-extension://${browser.extensionId}/options.html`,
      });
      await use(await Target.attach(send, targetId), home);
    } finally {
      await browser.quit();
    }
  } finally {
    desktop.stop();
    await Promise.all([home.remove(), server.close()]);
  }
}

test('granting the permission connects with no further step, and removing it closes the port', () =>
  withOptions(async (options, home) => {
    const section = (timeout: number) =>
      expect.poll(() => options.evaluate("document.querySelector('#agents').innerText"), { timeout });
    await options.waitFor('#agents input');
    // The prompt cannot be seen from here. Keys that come before it has enabled "Allow" refuse it, so it is asked again.
    await expect(async () => {
      const expression = "document.querySelector('#agents input:not(:checked)')?.click()";
      await options.send('Runtime.evaluate', { expression, userGesture: true });
      spawnSync('xdotool', ['sleep', '2', 'key', 'Tab', 'space']);
      await section(10_000).toContain('Waiting for the permission to take effect');
    }).toPass({ timeout: 90_000 });

    await section(150_000).toContain('Connected');
    expect(home.hosts()).toHaveLength(1);
    await options.evaluate(() => chrome.permissions.remove({ permissions: ['nativeMessaging'] }));
    await section(30_000).toContain('The permission is missing');
    await expect.poll(() => home.hosts()).toEqual([]);
  }));
