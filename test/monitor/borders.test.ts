import { describe, expect, it } from 'vitest';
import { MAX_THREADS_PER_TAB } from '../../lib/messages/limits';
import { restoreSettings } from '../../lib/settings/patch';
import { DEFAULT_SETTINGS } from '../../lib/settings/settings';
import {
  BEGUN,
  broke,
  complete,
  DONE,
  idle,
  MINUTE,
  markerOff,
  markerOn,
  progress,
  RECORD,
  SECOND,
  send,
} from '../model/story';
import { about, Background, ORIGIN, withFakeClock } from '../support/background';

withFakeClock();

describe('a page', () => {
  it('cannot touch another site’s thread of the same id', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).say(BEGUN);
    await (await app.open(2, 'a', { origin: 'https://chatgpt.com' })).say(
      DONE.map((each) => ({ ...each, origin: ORIGIN, provider: 'claude' })),
    );
    expect(await app.rows()).toMatchObject([
      { provider: 'chatgpt', state: 'completed' },
      { provider: 'claude', state: 'running' },
    ]);
  });

  it('on a site that is not watched is told so, and leaves nothing', async () => {
    const app = new Background();
    const config = await (await app.open(1, 'a', { origin: 'https://claude.ai:8443' })).say(DONE);
    expect([config.provider, (await app.snapshot()).threads]).toEqual([null, []]);
  });

  it.each(['//evil.test/', '/\\evil.test', '@evil.test', '.evil.test/', 'javascript:alert(1)'])(
    'cannot make a click lead to %s',
    async (path) => {
      const app = new Background();
      const tab = await app.open(1, 'a');
      await tab.say(DONE);
      await tab.send([{ kind: 'describe', thread: 'a', path }]);
      expect(await app.rows()).toMatchObject([{ url: `${ORIGIN}/chat/a` }]);
    },
  );

  it('gets so many threads and no more', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    for (let batch = 0; batch < 3; batch++) {
      await tab.send(Array.from({ length: 500 }, (_, index) => about(`t${batch}.${index}`, progress())[0]));
    }
    expect(await app.rows()).toHaveLength(MAX_THREADS_PER_TAB);
  });

  it('that flooded its relay has its turns unknown', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).send(about('a', BEGUN), { trouble: 'over_limit' });
    expect(await app.states()).toEqual({ a: 'unknown: over_limit' });
  });

  it('makes no row of history, nor of an end that was never seen running', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).send([
      ...about('b', complete(RECORD)),
      ...about('c', complete()),
      ...about('d', idle()),
    ]);
    expect([await app.rows(), app.titles]).toEqual([[], []]);
  });
});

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

  it('a stored value that is bad costs that value alone', () => {
    const restored = restoreSettings({ titles: false, alerts: { volume: 7, limitReset: true }, later: 1 });
    expect(restored).toEqual({
      ...DEFAULT_SETTINGS,
      titles: false,
      alerts: { ...DEFAULT_SETTINGS.alerts, limitReset: true },
    });
  });
});

describe('drift', () => {
  const notices = async (app) => (await app.snapshot()).notices;

  it('is noticed when a turn is seen by markers alone, and clears with the wire', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    await tab.say(markerOn());
    await tab.say(markerOff({ ended: true }));
    expect(await notices(app)).toMatchObject([{ kind: 'drift', site: ORIGIN, symptom: 'markers_only' }]);
    await tab.say(DONE);
    expect(await notices(app)).toEqual([]);
  });

  it('is noticed when turns keep ending with no result', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    const symptoms = [];
    for (const turn of ['one', 'two']) {
      await tab.say(send(turn), broke('closed'));
      await app.wait(MINUTE);
      symptoms.push((await notices(app))[0]?.symptom);
    }
    expect(symptoms).toEqual([undefined, 'no_result']);
  });
});
