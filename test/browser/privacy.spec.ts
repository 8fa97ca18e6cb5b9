import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { matchPatterns, SITES } from '../../lib/providers/registry';
import { inFull, telling } from '../providers/plain-turn';
import { startTurn } from '../standins/chat/user';
import { PROVIDERS } from '../support/providers';
import { SECRET } from '../support/scenario';
import { finished } from '../support/story';
import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';
import { forge } from './support/forge';
import { play, waitingTime } from './support/player';
import { everythingStored } from './support/stored';

/** An extension page hears every message that a tab sends to the background. */
async function overhearMessages(turnwatch) {
  const control = await turnwatch.control();
  await control.evaluate(() => {
    window.heard = [];
    chrome.runtime.onMessage.addListener((message) => void window.heard.push(message));
  });
  return async () => JSON.stringify(await control.evaluate(() => window.heard));
}

/** A provider's answer, and its first quick stories of an ask and of an error. Conformance covers the rest in Node. */
function samplesOf({ scenarios, plainTurns: [plain] }) {
  const quick = scenarios.filter((scenario) => waitingTime(scenario) === 0);
  const raises = (kind) => (scenario) => scenario.steps.some((step) => step.expect?.alerts.includes(kind));
  const troubled = ['Needs you', 'Blocked'].flatMap((kind) => quick.find(raises(kind)) ?? []);
  return new Set([telling(plain, ...inFull(plain), finished), ...troubled]);
}

test('no provider’s prompts, answers, errors or tokens get out of the tab, and no request is made', async ({
  stage,
  turnwatch,
}) => {
  test.slow();
  const heard = await overhearMessages(turnwatch);
  const printed = [];
  const requests = [];
  turnwatch.context.on(
    'console',
    (message) => message.location().url.startsWith('chrome-extension:') && printed.push(message.text()),
  );
  turnwatch.context.on(
    'request',
    (request) => request.serviceWorker() && request.url().startsWith('http') && requests.push(request.url()),
  );
  for (const { id, fixtures } of PROVIDERS) {
    for (const scenario of samplesOf(fixtures)) {
      await play(stage, scenario, id);
      const reports = await Promise.all(
        (await turnwatch.rows()).map(({ key }) => turnwatch.request({ type: 'thread.report', key })),
      );
      const kept = [reports, await turnwatch.snapshot(), await everythingStored(turnwatch)];
      expect(JSON.stringify(kept), scenario.name).not.toContain(SECRET);
      await turnwatch.startOver();
    }
  }
  expect(await heard()).toContain('"complete"');
  expect((await heard()) + JSON.stringify(await turnwatch.notificationLog())).not.toContain(SECRET);
  expect([printed, requests]).toEqual([[], []]);

  // The same watch does see the one request that the extension can make.
  stage.server.unmountAll();
  await turnwatch.grantHost('https://push.test/*');
  await turnwatch.updateSettings({ push: { channel: 'webhook', url: 'https://push.test/' } });
  await turnwatch.request({ type: 'channel.test', channel: 'push' });
  expect(requests).toEqual(['https://push.test/']);
});

test('with titles off, none leaves the tab', async ({ stage, turnwatch }) => {
  await turnwatch.updateSettings({ titles: false });
  const heard = await overhearMessages(turnwatch);
  const { becomes } = await chatsOn(stage).finished();
  expect(
    (await heard()) + JSON.stringify([await everythingStored(turnwatch), await turnwatch.notificationLog()]),
  ).not.toContain('earlier chat');
  await turnwatch.updateSettings({ titles: true });
  await becomes('completed', { title: 'An earlier chat' });
});

test('an incognito thread stays in memory, and its title out of the notification', async ({ stage, turnwatch }) => {
  const { site } = chatsOn(stage);
  await turnwatch.reinstall('install');
  const page = await turnwatch.openIncognito(site.preload(2));
  const turn = await startTurn(site, page);
  turn.text('Working. ');
  await turnwatch.expectRow({ state: 'running', incognito: true });
  await turnwatch.updateSettings({ notifyAfterMs: { inFront: 1000 } });
  await turnwatch.killWorker();
  turn.finish();
  await expect.poll(() => turnwatch.notificationLog()).toMatchObject([{ message: 'A thread in a private window' }]);
  const { disk, memory } = await everythingStored(turnwatch);
  expect([disk, memory].map((each) => JSON.stringify(each).includes(turn.threadId))).toEqual([false, true]);
  await page.close();
  await expect.poll(async () => JSON.stringify(await everythingStored(turnwatch))).not.toContain(turn.threadId);
});

test('a page that forges and floods reaches only its own site’s rows', async ({ stage, turnwatch }) => {
  const { turn, threadId, becomes } = await chatsOn(stage).start();
  const hostile = await turnwatch.open('https://claude.ai/', { hidden: true });
  const claim = { thread: threadId, ids: [], source: 'wire', at: Date.now(), origin: 'https://chatgpt.com' };
  const work = { ...claim, kind: 'progress', phase: 'streaming' };
  await forge(hostile, [work, { ...claim, kind: 'complete' }]);
  await forge(hostile, Array(500).fill(work), { provider: 'claude', times: 100 });
  await turnwatch.expectRow({ provider: 'claude', state: 'unknown', reason: 'over_limit' });
  await becomes('running', { provider: 'chatgpt' });
  turn.finish();
  await becomes('completed', { provider: 'chatgpt' });
});

test('a tab cannot read threads or change settings, even from the extension’s own world', async ({ turnwatch }) => {
  const tabId = turnwatch.tabId(await turnwatch.open('https://claude.ai/'));
  const [{ result }] = await (await turnwatch.control()).evaluate((tabId) => {
    const requests = [{ type: 'snapshot' }, { type: 'settings.update', patch: { titles: false } }];
    const func = (all) => Promise.all(all.map((each) => chrome.runtime.sendMessage(each).catch(() => null)));
    return chrome.scripting.executeScript({ target: { tabId }, func, args: [requests] });
  }, tabId);
  expect([result, (await turnwatch.snapshot()).settings.titles]).toEqual([[null, null], true]);
});

test('the manifest asks for what docs/privacy.md explains, and nothing else', async ({ turnwatch }) => {
  const manifest = JSON.parse(readFileSync(join(turnwatch.extensionFolder, 'manifest.json'), 'utf8'));
  const table = readFileSync('docs/privacy.md', 'utf8').split('## Permissions')[1].split('\n## ')[0];
  const explained = [...table.matchAll(/^\| (`.+?`) \| \S/gm)].flatMap(([, cell]) =>
    cell.replaceAll('`', '').split(', '),
  );
  const { permissions, optional_permissions, optional_host_permissions, host_permissions } = manifest;
  expect([...permissions, ...optional_permissions, ...optional_host_permissions, ...host_permissions].sort()).toEqual(
    explained.sort(),
  );
  expect(host_permissions).toEqual(SITES.flatMap(matchPatterns));
  expect(Object.keys(manifest).filter((key) => /externally|web_accessible/.test(key))).toEqual([]);
});
