import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { withTurnwatch } from '../browser/support/fixtures';
import { startTurn } from '../standins/chat/user';
import { ChatGptStandIn } from '../standins/chatgpt/site';
import { InboxPage } from '../ui/inbox-page';
import { archiveIn, filesIn, MAX_PACKAGE_BYTES, PROJECT, ROOT, runScript, unpack } from './packages';

/** Signs of the stand-ins, the fixtures, the harness, WXT's development mode, and debugging left behind. */
const NOT_FOR_USERS =
  /stand-?in\b|\w\.test\/|CANARY|harness|playwright|vitest|wxt:reload|sourceMappingURL|\bdebugger\b|console\.(log|debug)/i;

let folder: string;

test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'turnwatch-release-'));
  runScript('zip', ROOT, folder);
});

test.afterAll(() => rmSync(folder, { recursive: true, force: true }));

for (const browser of ['chrome', 'firefox'] as const) {
  test(`the ${browser} package is small, has its notices, and holds nothing of the tests`, () => {
    const archive = archiveIn(folder, browser);
    const files = filesIn(archive);
    expect(statSync(archive).size).toBeLessThanOrEqual(MAX_PACKAGE_BYTES);

    for (const [path, bytes] of Object.entries(files)) {
      expect(path).toMatch(/\.(js|json|html|css|png|txt)$/);
      expect(NOT_FOR_USERS.exec(`${path} ${bytes}`)?.[0], path).toBeUndefined();
      expect(bytes.includes(ROOT), `${path} names the checkout`).toBe(false);
    }
    const manifest = JSON.parse(String(files['manifest.json']));
    expect(manifest.version).toBe(PROJECT.version);
    expect(manifest).not.toHaveProperty('web_accessible_resources');
    expect(manifest).not.toHaveProperty('externally_connectable');

    const notices = String(files['THIRD-PARTY-NOTICES.txt']);
    for (const library of Object.keys(PROJECT.dependencies)) {
      const home = join(ROOT, 'node_modules', library);
      const licence = readdirSync(home).find((name) => name.startsWith('LICENSE'));
      expect(notices).toContain(readFileSync(join(home, licence), 'utf8').trim());
    }
  });
}

test('the manifests declare what the stores ask for', () => {
  const manifest = (browser) => JSON.parse(String(filesIn(archiveIn(folder, browser))['manifest.json']));
  const guide = readFileSync(join(ROOT, 'docs/releasing.md'), 'utf8');
  expect(guide).toContain(`Chrome ${manifest('chrome').minimum_chrome_version} or newer`);
  expect(manifest('firefox').browser_specific_settings.gecko.data_collection_permissions).toEqual({
    required: ['none'],
    optional: ['browsingActivity', 'websiteContent'],
  });
});

test('the Chrome package, unpacked elsewhere, tells of a reply that finished in a hidden tab', async () => {
  const build = unpack(archiveIn(folder, 'chrome'), join(folder, 'unpacked'));
  await withTurnwatch({ build }, async (turnwatch, server) => {
    const site = new ChatGptStandIn();
    server.mount(site);
    const page = await turnwatch.open(site.url);
    const turn = await startTurn(site, page, 'Why are there tides');
    await turnwatch.hide(page);
    turn.finish();
    await turnwatch.expectAlerts(['Finished']);
    await turnwatch.expectBadge('1');
    await expect((await InboxPage.open(turnwatch)).row('Why are there tides')).toContainText('Finished');
  });
});

test('the source archive rebuilds the Firefox package, byte for byte', () => {
  const archive = archiveIn(folder, 'sources');
  expect(Object.keys(filesIn(archive)).filter((path) => path.startsWith('test/'))).toEqual([]);
  const project = unpack(archive, join(folder, 'sources'));
  symlinkSync(join(ROOT, 'node_modules'), join(project, 'node_modules'), 'junction');
  runScript('build:firefox', project, '.output');
  const differing = Object.entries(filesIn(archiveIn(folder, 'firefox'))).filter(
    ([path, bytes]) => !bytes.equals(readFileSync(join(project, '.output/firefox-mv3', path))),
  );
  expect(differing.map(([path]) => path)).toEqual([]);
});
