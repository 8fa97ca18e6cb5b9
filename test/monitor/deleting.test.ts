import { afterEach, describe, expect, it, vi } from 'vitest';
import { DONE } from '../model/story';
import { Background, withFakeClock } from '../support/background';
import { everything } from '../support/disk';

withFakeClock();
afterEach(() => vi.restoreAllMocks());

const update = (app, patch) => app.ask({ type: 'settings.update', patch });
const PUSH = { channel: 'webhook', url: 'https://hook.test/in', token: 'tk_secret' };

describe('"Delete all data"', () => {
  it('leaves nothing in storage, on the badge or on screen, and gives back what was granted', async () => {
    const app = new Background();
    const tab = await app.open(1, 'thread-a');
    await tab.say(DONE);
    await update(app, { push: PUSH });
    await app.ask({ type: 'site.add', origin: 'own.test', provider: 'opencode' });
    await app.ask({ type: 'site.propose', origin: 'refused.test', provider: 'opencode' });
    expect(await app.ask({ type: 'data.delete' })).toEqual({ ok: true });
    expect(JSON.stringify(await everything())).not.toContain('thread-a');
    expect(JSON.stringify([await everything(), app.browser.session])).not.toMatch(
      /Title of|tk_secret|own\.test|refused\.test/,
    );
    expect([await app.rows(), app.badge, app.browser.showing.size, app.browser.hasReleasedAll]).toEqual([
      [],
      0,
      0,
      true,
    ]);
  });

  it('leaves titles off', async () => {
    const app = new Background();
    await update(app, { titles: false, profileName: 'Work' });
    await app.ask({ type: 'data.delete' });
    app.restartBrowser();
    await (await app.open(1, 'a')).say(DONE);
    expect((await app.snapshot()).settings).toMatchObject({ titles: false, profileName: '' });
    expect(JSON.stringify(await everything())).not.toContain('Title of');
  });

  it('says so when the database refuses, and changes nothing', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).say(DONE);
    vi.spyOn(app.browser.indexedDB, 'deleteDatabase').mockImplementation(() => {
      throw new DOMException('Internal error', 'UnknownError');
    });
    expect(await app.ask({ type: 'data.delete' })).toEqual({ error: expect.stringContaining('Nothing was deleted') });
    expect(await app.states()).toEqual({ a: 'completed' });
  });
});

it.each([
  ['push is switched off', { channel: 'off' }, [], ['https://hook.test:443/*']],
  ['push moves to another host', { url: 'https://other.test/in' }, [], ['https://hook.test:443/*']],
  ['only the path changes', { url: 'https://hook.test/new' }, [], []],
  ['a watched site is on that host', { channel: 'off' }, ['hook.test'], []],
])('when %s, gives back the hosts no longer used', async (_, push, sites, released) => {
  const app = new Background();
  for (const origin of sites) await app.ask({ type: 'site.add', origin, provider: 'opencode' });
  await update(app, { push: PUSH });
  await update(app, { push });
  expect([...app.browser.withheldHosts]).toEqual(released);
});

it.each([
  ['amending them', false, ['Untitled thread']],
  ['clearing those that cannot be amended', true, []],
])('takes titles that are switched off out of the notifications on screen, by %s', async (_, cannotAmend, bodies) => {
  const app = new Background();
  Object.assign(app.monitor.platform.channels.notifications, { cannotAmend });
  await (await app.open(1, 'a')).say(DONE);
  await update(app, { titles: false });
  expect([[...app.browser.showing.values()].map(({ body }) => body), app.badge]).toEqual([bodies, 1]);
});
