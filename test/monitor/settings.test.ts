import { describe, expect, it } from 'vitest';
import { applyPatch, restoreSettings } from '../../lib/settings/patch';
import { DEFAULT_SETTINGS } from '../../lib/settings/settings';
import { BEGUN, DONE, SECOND } from '../model/story';
import { Background, withFakeClock } from '../support/background';

withFakeClock();

describe('settings.update', () => {
  const update = (app, patch) => app.ask({ type: 'settings.update', patch });

  it('merges deeply, applies at once and outlives the worker', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).say(BEGUN);
    await app.wait(6 * SECOND);
    await update(app, { stallAfterMs: { streaming: 5000 } });
    app.restartWorker();
    const { threads, settings } = await app.snapshot();
    expect([threads[0].state, settings.stallAfterMs]).toEqual([
      'stalled',
      { ...DEFAULT_SETTINGS.stallAfterMs, streaming: 5000 },
    ]);
  });

  it.each([
    ['stallAfterMs.streaming', { titles: false, stallAfterMs: { streaming: 999 } }],
    ['expireAfterMs.completed', { expireAfterMs: { completed: '60000' } }],
    ['expireAfterMs.complete', { expireAfterMs: { complete: 60_000 } }],
    ['stallAfterMs', { stallAfterMs: 5000 }],
    ['push.token', { push: { token: 'sécret' } }],
    ['alerts.quietHours', { alerts: { quietHours: { from: '06:00' } } }],
    ['patch', null],
  ])('names %s when it is bad, and changes nothing', async (field, patch) => {
    const app = new Background();
    const before = await app.snapshot();
    const { error } = await update(app, patch);
    expect([error.split(' ')[0], error.includes('sécret'), await app.snapshot()]).toEqual([field, false, before]);
  });

  it('never gives the token back', async () => {
    const app = new Background();
    const answers = [await update(app, { push: { token: 'tk_secret' } }), await app.snapshot()];
    expect([JSON.stringify(answers).includes('tk_secret'), answers[1].settings.push.hasToken]).toEqual([false, true]);
  });

  it.each([
    [{ url: 'https://one.test/other' }, true],
    [{ url: 'https://two.test/' }, false],
    [{ url: 'https://two.test/', token: 'new' }, true],
  ])('keeps a token for its own server alone: %j', async (push, hasToken) => {
    const app = new Background();
    await update(app, { push: { token: 'old' } });
    await update(app, { push: { url: 'https://one.test/topic' } });
    expect((await update(app, { push })).settings.push.hasToken).toBe(hasToken);
  });

  it('erases stored titles when they are switched off', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    await tab.say(DONE);
    await tab.close();
    await update(app, { titles: false });
    await (await app.open(2, 'b')).say(DONE);
    expect(JSON.stringify([await app.browser.store.readAll(), app.browser.session])).not.toContain('Title of');
  });

  it('opens stored quiet hours that are equal, and lets everything else change', () => {
    const quietHours = { enabled: true, from: '09:00', to: '09:00' };
    const restored = restoreSettings({ alerts: { quietHours } });
    expect(restored.alerts.quietHours).toEqual(quietHours);
    const { settings } = applyPatch(restored, { titles: false, alerts: { quietHours: { enabled: false } } });
    expect([settings.titles, settings.alerts.quietHours.enabled]).toEqual([false, false]);
  });

  it.each([
    ['finished', false],
    ['needs_you', true],
  ])('tests a %s notification as it would really show', async (kind, stayOnScreen) => {
    const app = new Background();
    await app.ask({ type: 'channel.test', channel: 'notification', kind });
    expect(app.browser.created).toMatchObject([{ stayOnScreen }]);
  });

  it('a stored value that is bad costs that value alone', () => {
    const restored = restoreSettings({ titles: false, alerts: { volume: 7, limitReset: true }, later: 1 });
    expect(restored).toEqual({
      ...DEFAULT_SETTINGS,
      titles: false,
      alerts: { ...DEFAULT_SETTINGS.alerts, limitReset: true },
    });
  });
});
