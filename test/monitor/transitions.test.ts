import { describe, expect, it } from 'vitest';
import { ask, BEGUN, complete, DONE, fail, HOUR, handOff, progress, RECORD, send } from '../model/story';
import { about, Background, withFakeClock } from '../support/background';

withFakeClock();

async function begun() {
  const app = new Background();
  const tab = await app.open(1, 'a');
  await tab.say(BEGUN);
  return { app, tab };
}

describe('the model, as the monitor runs it', () => {
  it('1. a new turn does not inherit the last completion', async () => {
    const { app, tab } = await begun();
    await tab.say(complete());
    await tab.say(send('two'), complete({ ids: ['one'] }));
    expect([await app.states(), app.badge]).toEqual([{ a: 'running' }, 0]);
  });

  it('2. replaying one event gives one notification', async () => {
    const { app, tab } = await begun();
    const end = tab.batch(about('a', complete()));
    await tab.deliver(end);
    await tab.deliver(end);
    await (await app.open(2, 'a')).say(progress({ ids: ['one'] }), complete({ ids: ['one'] }));
    expect(app.titles).toEqual(['Finished · Claude']);
    expect(await app.rows()).toMatchObject([{ tabIds: [1, 2] }]);
  });

  it.each([
    ['completed', complete(), handOff()],
    ['waiting_for_user', ask(), progress()],
  ])('3. later activity revokes %s', async (state, end, activity) => {
    const { app, tab } = await begun();
    await tab.say(end);
    expect(await app.rows()).toMatchObject([{ state }]);
    await tab.say(activity);
    expect([await app.states(), app.browser.showing.size]).toEqual([{ a: 'running' }, 0]);
  });

  it('4. a permission request is distinct from a completion', async () => {
    const { app, tab } = await begun();
    await tab.say(ask({ id: 'tool' }), complete());
    expect([await app.states(), app.titles]).toEqual([
      { a: 'waiting_for_user: permission' },
      ['Needs you: permission · Claude'],
    ]);
  });

  it('5. an error-shaped terminal record gives blocked', async () => {
    const { app, tab } = await begun();
    await tab.say(fail(RECORD), complete(RECORD));
    expect([await app.states(), app.titles]).toEqual([
      { a: 'blocked: provider' },
      ['Blocked: provider error · Claude'],
    ]);
  });

  it('6. silence never fabricates success', async () => {
    const { app } = await begun();
    await app.wait(3 * HOUR);
    expect([await app.states(), app.titles]).toEqual([{ a: 'unknown: expired' }, ['Stalled: no activity · Claude']]);
  });

  it('7. a restart rebuilds state and replays no old alert', async () => {
    const { app, tab } = await begun();
    await tab.say(complete());
    await (await app.open(2, 'b')).say(BEGUN);
    app.restartWorker();
    expect(await app.states()).toEqual({ a: 'completed', b: 'running' });
    app.restartBrowser();
    await app.wait(HOUR);
    expect([await app.states(), app.badge, app.titles]).toEqual([{ a: 'completed' }, 1, ['Finished · Claude']]);
  });

  it('8. a completed thread hides no running one', async () => {
    const { app, tab } = await begun();
    await tab.send(about('b', DONE));
    expect(await app.states()).toEqual({ a: 'running', b: 'completed' });
    expect(app.browser.counts).toEqual({
      needAttention: 1,
      highest: 'informational',
      byState: { running: 1, completed: 1 },
    });
  });

  it.each(['soon', null, -1, 5, 8e15])(
    '9. malformed times and partial writes degrade safely: a time of %s',
    async (at) => {
      const { app, tab } = await begun();
      await tab.send([{ kind: 'complete' }, null, ...about('a', complete({ at }))]);
      expect(await app.rows()).toMatchObject([{ state: 'completed', confidence: 'fallback', activityAt: Date.now() }]);
    },
  );

  it('10. old completed and stalled states expire', async () => {
    const { app } = await begun();
    await (await app.open(2, 'b')).say(DONE);
    await app.wait(13 * HOUR);
    expect([await app.states(), app.badge, app.browser.showing.size]).toEqual([
      { a: 'unknown: expired', b: 'inactive: expired' },
      0,
      0,
    ]);
  });

  it('11. nothing but ids, enums, times and the title is kept', async () => {
    const { app, tab } = await begun();
    await tab.say(complete({ text: 'a private answer' }), fail({ ids: ['a private error'] }));
    const kept = JSON.stringify(await app.browser.store.readAll());
    expect([kept.includes('private'), kept.includes('Title of a'), await app.states()]).toEqual([
      false,
      true,
      { a: 'completed' },
    ]);
  });
});
