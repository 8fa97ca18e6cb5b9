import { DEFAULT_SETTINGS, publicSettings } from '../../lib/settings/settings';
import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';

const expectSettings = (turnwatch, wanted) =>
  expect.poll(async () => (await turnwatch.snapshot()).settings).toMatchObject(wanted);

const button = (page, name) => page.getByRole('button', { name, exact: true });

async function enter(field, text) {
  await field.fill(text);
  await field.press('Enter');
}

test('saves each kind of setting as it changes, and shows it again', async ({ turnwatch }) => {
  const page = await turnwatch.openExtensionPage('options.html');
  const alerts = page.getByRole('region', { name: 'Alerts' });
  await alerts.getByLabel('Finished').selectOption('Sound only');
  await page.getByText('By provider').click();
  await page.getByLabel('Claude').selectOption('Neither');
  await page.getByLabel('Remind me').selectOption('After 5m');
  await page.getByLabel('Volume').fill('0.25');
  await page.getByLabel('Quiet hours').check();
  await page.getByLabel('From', { exact: true }).fill('23:30');
  await enter(page.getByLabel('Name of this browser profile'), ' 회사 <b> ');
  await enter(page.getByRole('textbox', { name: 'Writing an answer' }), '1,5');
  await page.getByLabel('Show thread titles').uncheck();
  await page.getByLabel('Keep the computer awake').check();
  await expectSettings(turnwatch, {
    alerts: {
      kinds: { finished: 'sound' },
      providers: { claude: 'neither' },
      remindAfterMs: 300_000,
      volume: 0.25,
      quietHours: { enabled: true, from: '23:30' },
    },
    profileName: '회사 <b>',
    stallAfterMs: { streaming: 90_000 },
    titles: false,
    keepComputerAwake: true,
  });
  expect(await page.evaluate(() => chrome.permissions.contains({ permissions: ['power'] }))).toBe(true);

  await page.reload();
  await expect(alerts.getByLabel('Finished')).toHaveValue('sound');
  await expect(page.getByRole('textbox', { name: 'Writing an answer' })).toHaveValue('90');
  await button(page, 'Restore the default clocks').click();
  await expect(page.getByRole('textbox', { name: 'Writing an answer' })).toHaveValue('2');
});

test('refuses a bad value beside its field, and saves nothing', async ({ turnwatch }) => {
  const page = await turnwatch.openExtensionPage('options.html');
  const clock = page.getByRole('textbox', { name: 'Writing an answer' });
  for (const typed of ['0', '-3', 'soon', '', '1e9', 'Infinity']) {
    await enter(clock, typed);
    await expect(clock).toHaveAccessibleDescription('Not saved. Enter a time from 1s to 7d.');
    await expect(clock).toHaveValue(typed);
    await expectSettings(turnwatch, publicSettings(DEFAULT_SETTINGS));
    await enter(clock, '2');
    await expect(clock).toHaveAttribute('aria-invalid', 'false');
  }
  const name = page.getByLabel('Name of this browser profile');
  await enter(name, 'x'.repeat(41));
  await expect(name).toHaveAccessibleDescription(/at most 40 characters/);
});

test('turns push on, tests it, shows its failure and never shows the token', async ({ turnwatch, server }) => {
  const authorizations = [];
  server.mount({
    hosts: ['push.test', 'other.test'],
    respond({ headers }, response) {
      authorizations.push(headers.authorization);
      response.writeHead(403).end();
    },
  });
  await turnwatch.grantHost('https://push.test/*');
  await turnwatch.grantHost('https://other.test/*');
  const page = await turnwatch.openExtensionPage('options.html');
  const address = page.getByLabel('Push address');
  await enter(address, 'my-topic');
  await expect(address).toHaveAccessibleDescription(/full http or https address/);
  await enter(address, 'https://push.test/');
  await expect(address).toHaveAccessibleDescription(/with your topic/);

  await page.getByLabel('Access token').fill('tk_secret');
  await enter(address, 'https://push.test/topic');
  await button(page, 'Send a test push').click();
  await expect(page.getByRole('alert')).toHaveText(/The last push failed.*403/);
  await expect(page.getByLabel('Access token')).toHaveValue('');
  expect(authorizations).toEqual(['Bearer tk_secret']);

  await enter(address, 'https://push.test/renamed');
  await expectSettings(turnwatch, { push: { url: 'https://push.test/renamed', hasToken: true } });
  await enter(address, 'https://other.test/topic');
  await expectSettings(turnwatch, { push: { url: 'https://other.test/topic', hasToken: false } });
  await button(page, 'Turn off').click();
  await expectSettings(turnwatch, { push: { channel: 'off' } });
});

test('deletes all data, after asking', async ({ stage, turnwatch }) => {
  await (await chatsOn(stage).finished({ title: 'Poem' })).page.close();
  await turnwatch.updateSettings({ profileName: 'Work' });
  const turns = async () => (await turnwatch.request({ type: 'history' })).turns;
  const page = await turnwatch.openExtensionPage('options.html');

  await button(page, 'Delete all data').dblclick();
  expect(await turns()).toHaveLength(1);
  await button(page, 'Delete all data').click();
  await button(page, 'Delete').click();
  await expect(page.getByText('Deleted')).toBeVisible();
  expect(await turns()).toEqual([]);
  await expect(page.getByLabel('Name of this browser profile')).toHaveValue('');
});

test('the welcome page sends a test notification and names a shortcut that is bound', async ({ turnwatch }) => {
  const page = await turnwatch.openExtensionPage('welcome.html');
  await button(page, 'Send a test notification').click();
  await expect.poll(() => turnwatch.notifications()).toMatchObject([{ message: expect.stringContaining('test') }]);
  await expect(page.locator('kbd')).toHaveText(/Shift|⇧/);
});
