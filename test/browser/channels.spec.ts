import type { CDPSession } from '@playwright/test';
import { test } from '../ui/loopback';
import { recordSounds } from '../ui/sounds';
import { pushToWebhook } from '../ui/webhook';
import { chatsOn } from './support/chats';
import { expect } from './support/fixtures';

/** The worker shares its process, and so its time zone, with the extension's pages. */
async function setLocalHour(extensionPage: CDPSession, hour: number) {
  const ahead = ((hour - new Date().getUTCHours() + 35) % 24) - 11;
  await extensionPage.send('Emulation.setTimezoneOverride', {
    timezoneId: `Etc/GMT${ahead > 0 ? '-' : '+'}${Math.abs(ahead)}`,
  });
}

test('with alerts off, every channel is silent and the badge still counts', async ({ stage, turnwatch, serve }) => {
  const sounds = await recordSounds(turnwatch);
  const pushes = await pushToWebhook(turnwatch, serve);
  const chats = chatsOn(stage);
  await turnwatch.updateSettings({ alerts: { enabled: false } });
  await chats.finished({ title: 'Unannounced' });
  await turnwatch.expectBadge('1');

  // Whatever the first thread had sent would arrive before what this one sends.
  await turnwatch.updateSettings({ alerts: { enabled: true } });
  (await chats.start({ title: 'Announced' })).turn.fail('provider');
  await expect.poll(() => pushes).toMatchObject([{ body: { kind: 'blocked' } }]);
  await expect.poll(() => sounds).toHaveLength(1);
  await turnwatch.expectAlerts(['Blocked']);
});

test('a hidden tab’s news sounds from outside the page, each kind its own way', async ({ stage, turnwatch }) => {
  const sounds = await recordSounds(turnwatch);
  const chats = chatsOn(stage);
  await chats.finished({ title: 'Poem' });
  await expect.poll(() => sounds).toMatchObject([{ from: '/offscreen.html' }]);

  await turnwatch.updateSettings({ alerts: { volume: 0.3, kinds: { needs_you: 'sound' } } });
  (await chats.start({ title: 'Deploy' })).turn.ask('question');
  await expect.poll(() => sounds).toHaveLength(2);
  await turnwatch.updateSettings({ alerts: { providers: { claude: 'notification' } } });
  await chats.finished({ title: 'Mute by provider', on: 'claude' });
  (await chats.start({ title: 'Report' })).turn.fail('provider');
  await turnwatch.expectAlerts(['Finished', 'Finished', 'Blocked']);
  await expect.poll(() => sounds).toHaveLength(3);
  expect(new Set(sounds.map(({ pitches }) => String(pitches))).size).toBe(3);
  expect(sounds.map(({ loudest }) => loudest / Number(sounds[0]?.loudest))).toEqual([1, 0.5, 0.5]);
});

test('a question left unseen is pushed once, and one seen first is not', async ({ stage, turnwatch, serve }) => {
  const afterMs = 4000;
  const pushes = await pushToWebhook(turnwatch, serve, { afterMs });
  await turnwatch.updateSettings({ profileName: 'Work', push: { token: 'tk_secret' } });
  const chats = chatsOn(stage);
  const seen = await chats.start({ title: 'Seen' });
  const unseen = await chats.start({ title: 'Private plan' });
  seen.turn.ask('question');
  await turnwatch.expectRow({ title: 'Seen', state: 'waiting_for_user' });
  await turnwatch.show(seen.page);

  const askedAt = Date.now();
  unseen.turn.ask('question');
  const body = { version: 1, kind: 'needs_you', threadId: unseen.turn.threadId, title: null, profile: 'Work' };
  await expect.poll(() => pushes).toMatchObject([{ authorization: 'Bearer tk_secret', body }]);
  expect(pushes[0]?.at).toBeGreaterThanOrEqual(askedAt + afterMs);
  expect(JSON.stringify(pushes)).not.toContain('Private');
  expect(await turnwatch.notifications()).toMatchObject([
    { title: 'Needs you: question · ChatGPT · Work', requireInteraction: true },
  ]);
});

test('a refused push waits for Retry-After, and its retry outlives the worker', async ({ stage, turnwatch, serve }) => {
  // Longer than the first retry would wait by itself.
  const answers = [{ status: 429, headers: { 'retry-after': '6' } }];
  const pushes = await pushToWebhook(turnwatch, serve, { answers });
  const failure = async () => (await turnwatch.snapshot()).pushFailure;
  await chatsOn(stage).finished({ title: 'Poem' });
  await expect.poll(failure).toMatchObject({ status: 429 });
  await turnwatch.killWorker();

  await expect.poll(() => pushes, { timeout: 30_000 }).toHaveLength(2);
  const [refused, retried] = pushes;
  expect(retried?.at).toBeGreaterThanOrEqual(Number(refused?.at) + 6000);
  expect(retried?.body).toEqual(refused?.body);
  await expect.poll(failure).toBeNull();
});

test('quiet hours silence the night, lose nothing, and end with no burst', async ({ stage, turnwatch, serve }) => {
  const sounds = await recordSounds(turnwatch);
  const pushes = await pushToWebhook(turnwatch, serve);
  const clock = await turnwatch.context.newCDPSession(await turnwatch.control());
  const chats = chatsOn(stage);
  await turnwatch.updateSettings({ alerts: { quietHours: { enabled: true, from: '22:00', to: '06:00' } } });
  await setLocalHour(clock, 3);
  await chats.finished({ title: 'Night' });
  await turnwatch.expectBadge('1');

  await setLocalHour(clock, 6);
  await turnwatch.killWorker();
  (await chats.start({ title: 'Morning' })).turn.ask('question');
  await expect.poll(() => pushes).toMatchObject([{ body: { kind: 'needs_you' } }]);
  await expect.poll(() => sounds).toHaveLength(1);
  await turnwatch.expectAlerts(['Needs you']);
  await turnwatch.expectRow({ title: 'Night', state: 'completed', attention: 'informational' });
  await turnwatch.expectBadge('2');
});
