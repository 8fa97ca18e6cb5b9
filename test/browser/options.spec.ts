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
  await alerts.getByLabel('Finished', { exact: true }).selectOption('Sound only');
  await page.getByText('By provider').click();
  await page.getByLabel('Claude', { exact: true }).selectOption('Neither');
  await page.getByLabel('short turns').selectOption('Shorter than 30s');
  await alerts.getByLabel('Went quiet').selectOption('Notification only');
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
      kinds: { finished: 'sound', went_quiet: 'notification' },
      minTurnMs: 30_000,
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
  await expect(alerts.getByLabel('Finished', { exact: true })).toHaveValue('sound');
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
  await enter(clock, 'soon');
  await expect(clock).toHaveAttribute('aria-invalid', 'true');
  await button(page, 'Restore the default clocks').click();
  await expect(clock).toHaveValue('2');
  await expect(page.getByRole('alert')).toHaveCount(0);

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
  await expect(page.getByRole('alert')).toHaveText(/The last push failed.*403.*Check the token/);
  await expect(page.getByLabel('Access token')).toHaveValue('');
  expect(authorizations).toEqual(['Bearer tk_secret']);

  await enter(address, 'https://push.test/renamed');
  await expectSettings(turnwatch, { push: { url: 'https://push.test/renamed', hasToken: true } });
  await enter(address, 'https://other.test/topic');
  await expectSettings(turnwatch, { push: { url: 'https://other.test/topic', hasToken: false } });
  await button(page, 'Turn off').click();
  await expectSettings(turnwatch, { push: { channel: 'off' } });
});

test('saves a value only when it is whole, also as the tab closes', async ({ turnwatch }) => {
  await turnwatch.updateSettings({ alerts: { quietHours: { enabled: true } } });
  const page = await turnwatch.openExtensionPage('options.html');
  await page.evaluate(() => {
    const send = chrome.runtime.sendMessage.bind(chrome.runtime);
    window.patches = [];
    chrome.runtime.sendMessage = (request, ...rest) => {
      if (request.patch) window.patches.push(request.patch);
      return send(request, ...rest);
    };
  });
  const { keyboard } = page;
  await page.getByRole('textbox', { name: 'Writing an answer' }).selectText();
  await keyboard.type('3');
  // To the unit, up through hours to days, and back to hours.
  for (const key of ['Tab', 'ArrowUp', 'ArrowUp', 'ArrowDown', 'Tab']) await keyboard.press(key);
  await page.getByRole('textbox', { name: 'Thinking or using tools' }).selectText();
  await keyboard.type('4');
  // The first Enter opens the menu, the second chooses, and the third saves.
  for (const key of ['Tab', 'Enter', 'ArrowUp', 'Enter', 'Enter']) await keyboard.press(key, { delay: 100 });
  await expectSettings(turnwatch, { stallAfterMs: { thinking: 4 * 3_600_000 } });
  const from = page.getByLabel('From', { exact: true });
  await from.focus();
  await keyboard.type('1145P', { delay: 50 });
  await keyboard.press('Enter');
  expect(await page.evaluate(() => window.patches)).toEqual([
    { stallAfterMs: { streaming: 3 * 3_600_000 } },
    { stallAfterMs: { thinking: 4 * 3_600_000 } },
    { alerts: { quietHours: { from: '23:45', to: '06:00' } } },
  ]);

  await enter(from, '06:00');
  await expect(page.getByRole('alert')).toHaveText(/two different times/);

  await page.getByLabel('Name of this browser profile').pressSequentially('Work');
  await page.close();
  await expectSettings(turnwatch, { profileName: 'Work', alerts: { quietHours: { from: '23:45' } } });
});

test('a test push sends what is on screen, once, and a secret address is not shown again', async ({
  turnwatch,
  server,
}) => {
  const waiting = [];
  server.mount({ hosts: ['push.test'], respond: ({ url }, response) => void waiting.push({ url, response }) });
  await turnwatch.grantHost('https://push.test/*');
  const page = await turnwatch.openExtensionPage('options.html');
  const section = page.getByRole('region', { name: 'Push' });
  await section.getByLabel('Service').selectOption('Discord');
  await section.getByLabel('Push address').fill('https://push.test/api/webhooks/1/SECRET');
  await expect(section).toContainText('Not saved yet');
  await button(page, 'Send a test push').dblclick();
  await expect(section).toContainText('Sending…');
  await page.keyboard.press('Enter');
  await expect.poll(() => waiting.length).toBe(1);
  waiting[0].response.writeHead(200).end();
  await expect(section).toContainText('Sent');
  expect(waiting.map(({ url }) => url.href)).toEqual(['https://push.test/api/webhooks/1/SECRET?wait=true']);
  await expect(section.getByLabel('Push address')).toHaveValue('');
  expect(JSON.stringify([await page.content(), await turnwatch.snapshot()])).not.toContain('SECRET');

  await page.evaluate(() => chrome.permissions.remove({ origins: ['https://push.test/*', 'https://push.test:443/*'] }));
  const popup = await turnwatch.openExtensionPage('popup.html');
  for (const view of [page, popup]) await expect(view.getByText(/does not allow sending to push.test/)).toBeVisible();
  await button(popup, 'Grant access').click();
  for (const view of [page, popup]) await expect(view.getByText(/does not allow sending/)).toBeHidden();
});

test('a failed push leads from the inbox to its section, which names the origin that Gotify must allow', async ({
  turnwatch,
  server,
}) => {
  let origin = '';
  server.mount({
    hosts: ['push.test'],
    respond({ headers }, response) {
      origin = headers.origin;
      response.writeHead(403).end();
    },
  });
  await turnwatch.grantHost('https://push.test/*');
  await turnwatch.updateSettings({ push: { channel: 'gotify', url: 'https://push.test', token: 'a' } });
  await turnwatch.send({ type: 'channel.test', channel: 'push' });
  const notices = (await turnwatch.openExtensionPage('popup.html')).getByRole('contentinfo');
  await expect(notices).toContainText('allows this extension’s origin');

  const [options] = await Promise.all([turnwatch.context.waitForEvent('page'), button(notices, 'Options').click()]);
  await expect(options.getByRole('heading', { name: 'Push' })).toBeInViewport();
  await expect(options.getByLabel('Push address')).toHaveAccessibleDescription(new RegExp(`Add ${origin} to`));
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
  await button(page, 'Send a test “Needs you”').click();
  await expect.poll(() => turnwatch.notifications()).toMatchObject([{ requireInteraction: true }]);
  await expect(page.locator('kbd')).toHaveText(/Shift|⇧/);
});
