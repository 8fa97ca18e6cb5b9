import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page, test } from '@playwright/test';
import { tourOfAgents } from '../../../scripts/demo/agents';
import { expectLink, withCompanion } from '../../companion/browser';
import { StandInAgent } from '../../companion/stand-in-agent';

async function expectAccessible(page: Page, view: string, part = 'body') {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
    await page.locator(part).screenshot({ path: test.info().outputPath(`${view}-${colorScheme}.png`) });
  }
}

test('Options names each broken link, and notices when its command has mended it', () =>
  withCompanion({ setUp: 'permitted' }, async ({ turnwatch, home }) => {
    const options = await turnwatch.openExtensionPage('options.html');
    const section = options.getByRole('region', { name: 'Terminal agents' });
    await section.getByLabel('Watch terminal agents').press('Space');
    await expect(section).toContainText('This browser does not know the companion');
    await expectAccessible(options, 'broken', '#agents');
    home.connect('a'.repeat(32), turnwatch.profileFolder);
    await expect(section).toContainText('registered for another copy');

    new StandInAgent(home, 'Fix the build', 'shop');
    const [, ...args] = (await section.locator('code').innerText()).split(' ');
    expect(home.turnwatch([...args, '--user-data-dir', turnwatch.profileFolder]).status).toBe(0);
    await expect(section.getByRole('listitem').filter({ hasText: 'Claude Code' })).toContainText('open sessions: 1');
    await expectAccessible(options, 'connected', '#agents');

    rmSync(join(home.dataFolder, 'turnwatch.mjs'));
    await expect(section).toContainText('The companion stopped, or does not start');
    home.connect(turnwatch.extensionId, turnwatch.profileFolder);
    await expect(section).toContainText('Connected');

    await section.getByLabel('Watch terminal agents').click();
    await expect.poll(() => home.hosts()).toEqual([]);
  }));

test('a companion that hangs is replaced, and what it missed is announced', () =>
  withCompanion({}, async ({ turnwatch, home }) => {
    const agent = new StandInAgent(home, 'Fix the build', 'shop');
    agent.send();
    await turnwatch.expectRow({ threadId: agent.id, state: 'running' });
    const hung = Number(home.hosts()[0]);
    process.kill(hung, 'SIGSTOP');
    agent.askPermission();
    await turnwatch.expectAlerts(['Needs you'], { timeout: 60_000 });
    await expect.poll(() => existsSync(`/proc/${hung}`), 'the browser ends it').toBe(false);
  }));

test('nothing is lost or doubled when the companion, the worker or the browser dies', () =>
  withCompanion({}, async ({ turnwatch, home }) => {
    const agent = new StandInAgent(home, 'Fix the build', 'shop');
    agent.send();
    await turnwatch.expectRow({ threadId: agent.id, state: 'running', title: 'Fix the build', url: null });
    process.kill(Number(home.hosts()[0]), 'SIGKILL');
    agent.askPermission();
    await turnwatch.expectAlerts(['Needs you']);

    await turnwatch.killWorker();
    agent.finish();
    // Nothing here wakes the worker: its alarm must.
    await expect.poll(() => turnwatch.overheard.length, { timeout: 60_000 }).toBe(2);

    await turnwatch.restart();
    await expectLink(turnwatch, 'connected');
    await turnwatch.expectRow({ threadId: agent.id, state: 'completed', attention: 'informational' });
    expect(await turnwatch.alerts()).toEqual(['Needs you', 'Finished']);
  }));

test("the demo's agents have rows, and a click with no pane to go to gives the folder and the command", () =>
  withCompanion({ setUp: 'permitted' }, async (stage) => {
    const { turnwatch, home } = stage;
    for await (const _ of tourOfAgents(stage));
    await turnwatch.expectAlerts(['Finished', 'Needs you']);
    const popup = await turnwatch.openExtensionPage('popup.html');
    await expect(popup.getByText('Migrate the database')).toBeVisible();
    await expectAccessible(popup, 'inbox');

    const { threadId } = await turnwatch.expectRow({ state: 'completed' });
    const opened = turnwatch.context.waitForEvent('page');
    await popup.getByText('Speed up the test suite').click();
    const page = await opened;
    await expect(page.locator('code')).toHaveText(`cd ${home.at('work/billing')} && claude --resume ${threadId}`);
    await page.getByRole('button', { name: 'Copy' }).press('Enter');
    await expect(page.getByRole('status')).toHaveText('Copied');
    await expectAccessible(page, 'resume');
    await turnwatch.expectRow({ threadId, attention: 'none' });
  }));
