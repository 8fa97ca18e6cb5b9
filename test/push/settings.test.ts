import { describe, expect, it } from 'vitest';
import { blankDraft, findFault, toPatch, withService } from '../../components/options/push-draft';
import { applyPatch, restoreSettings } from '../../lib/settings/patch';
import { DEFAULT_SETTINGS, publicSettings } from '../../lib/settings/settings';
import { DONE, MINUTE } from '../model/story';
import { Background, withFakeClock } from '../support/background';

withFakeClock();

const after = (...patches) => patches.reduce((last, push) => applyPatch(last, { push }).settings, DEFAULT_SETTINGS);
const SLACK = { channel: 'slack', url: 'https://hooks.test/services/SECRET' };
const TELEGRAM = { channel: 'telegram', token: '1:SECRET', recipient: 'SECRET' };

describe('secrets', () => {
  it.each([
    [[SLACK]],
    [[{ ...SLACK, channel: 'discord' }]],
    [[{ ...SLACK, channel: 'bark' }]],
    [[SLACK, { channel: 'off' }]],
    [[SLACK, { channel: 'webhook' }]],
    [[SLACK, { channel: 'off' }, { service: 'ntfy' }]],
    [[TELEGRAM]],
    [[{ channel: 'telegram', url: 'https://api.telegram.org/bot1:SECRET/sendMessage?chat_id=SECRET' }]],
    [[{ channel: 'gotify', url: 'https://gotify.test/message?token=SECRET' }]],
  ])('never leave the background after %j, also after a restart', (patches) => {
    const settings = after(...patches);
    expect(JSON.stringify(publicSettings(settings))).not.toContain('SECRET');
    expect(restoreSettings(settings)).toEqual(settings);
    expect(restoreSettings({ ...settings, unknown: 1 })).toEqual(settings);
  });

  it('outlast turning push off and on', () => {
    expect(after(SLACK, { channel: 'off' }, { channel: 'slack' }).push.url).toBe(SLACK.url);
  });

  it('are taken out of a pasted address', () => {
    const { push } = after({ channel: 'telegram', url: 'https://own.test/tg/bot1:abc/sendMessage?chat_id=-5' });
    expect(push).toMatchObject({ url: 'https://own.test/tg', token: '1:abc', recipient: '-5' });
  });

  it('do not follow to another service', () => {
    const { push } = after(TELEGRAM, { channel: 'pushover' });
    expect(push).toMatchObject({ url: 'https://api.pushover.net', token: '', recipient: '' });
  });
});

it('settings of the first release name their service', () => {
  const push = { channel: 'webhook', url: 'https://own.test/hook?token=1', token: 'a', afterMs: 1000, titles: true };
  expect(restoreSettings({ push }).push).toEqual({ ...push, service: 'webhook', recipient: '' });
});

it('a push to a host that is not granted is not sent, and says so across a restart', async () => {
  const app = new Background();
  app.browser.withheldHosts.add('https://hooks.test:443/*');
  await app.ask({ type: 'settings.update', patch: { push: SLACK } });
  await (await app.open(1, 'a')).say(DONE);
  await app.wait(2 * MINUTE);
  app.restartWorker();
  expect([app.browser.pushes, (await app.snapshot()).pushFailure.problem]).toEqual([[], 'permission']);
});

describe('the form', () => {
  const saved = (...patches) => publicSettings(after(...patches)).push;

  it.each([
    ['ntfy', { url: 'my-topic' }, 'url', 'rule_push_url'],
    ['ntfy', { url: 'https://ntfy.test//' }, 'url', 'rule_push_topic'],
    ['slack', { url: 'https://hooks.test' }, 'url', 'rule_push_key'],
    ['slack', { url: `https://hooks.test/${'x'.repeat(2000)}` }, 'url', 'rule_push_length'],
    ['gotify', { url: 'https://gotify.test' }, 'token', 'rule_push_required'],
    ['telegram', { token: '비밀' }, 'token', 'rule_push_token'],
    ['pushover', { token: 'a', recipient: ' ' }, 'recipient', 'rule_push_required'],
  ])('refuses %s case %#', (service, typed, field, rule) => {
    expect(findFault({ ...blankDraft(saved(), service), ...typed }, saved())).toEqual({ field, rule });
  });

  it.each([SLACK, TELEGRAM])('keeps the secrets of $channel when it is saved untouched', (push) => {
    const draft = blankDraft(saved(push));
    expect(findFault(draft, saved(push))).toBeNull();
    expect(after(push, toPatch(draft, saved(push)))).toEqual(after(push));
  });

  it.each([
    ['https://ntfy.test/chats', 'telegram', 'https://api.telegram.org'],
    ['https://ntfy.test/chats', 'pushover', 'https://api.pushover.net'],
    ['https://api.telegram.org/bot1:a', 'telegram', 'https://api.telegram.org/bot1:a'],
    ['https://hooks.test/key', 'slack', 'https://hooks.test/key'],
  ])('with %s typed, choosing %s leaves %s', (url, service, wanted) => {
    expect(withService({ ...blankDraft(saved()), url }, service, saved()).url).toBe(wanted);
  });

  it('keeps an address and its token when only the service was wrong', () => {
    const push = { channel: 'ntfy', url: 'https://own.test/hook', token: 'a' };
    const draft = withService(blankDraft(saved(push)), 'webhook', saved(push));
    expect(after(push, toPatch(draft, saved(push))).push).toMatchObject({ ...push, channel: 'webhook' });
  });
});
