import { deleteDB } from 'idb';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { DATABASE_NAME, Database } from '../../lib/monitor/storage/database';
import { BEGUN, broke, complete, DONE, HOUR, MINUTE, progress, send } from '../model/story';
import { Background, ORIGIN, withFakeClock } from '../support/background';
import { everything } from '../support/disk';

withFakeClock();
afterEach(() => vi.restoreAllMocks());

const refuse = () => {
  throw new DOMException('Internal error', 'UnknownError');
};
const failToOpen = (app) => vi.spyOn(app.browser.indexedDB, 'open').mockImplementation(refuse);
const update = (app, patch) => app.ask({ type: 'settings.update', patch });
const OWN = { origin: 'https://own.test', provider: 'opencode' };
const CHOSEN = { settings: { titles: false, profileName: 'Work' }, sites: [OWN] };

async function configured() {
  const app = new Background();
  await update(app, CHOSEN.settings);
  await app.ask({ type: 'site.add', ...OWN });
  await (await app.open(1, 'done')).say(DONE);
  app.newAlerts();
  return app;
}

describe('a database that cannot be opened', () => {
  it('once, at a wake, changes nothing', async () => {
    const app = await configured();
    vi.spyOn(app.browser.indexedDB, 'open').mockImplementationOnce(refuse);
    app.restartWorker();
    expect(await app.snapshot()).toMatchObject({ ...CHOSEN, notices: [], threads: [{ state: 'completed' }] });
  });

  it('for a while, at a wake, keeps the settings, says so, and brings the threads back by itself', async () => {
    const app = await configured();
    const failing = failToOpen(app);
    app.restartWorker();
    await update(app, { tabMark: 'icon' });
    expect(await app.snapshot()).toMatchObject({ ...CHOSEN, notices: [{ problem: 'unreadable' }] });
    expect(app.browser.alarmAt).toBeLessThanOrEqual(Date.now() + MINUTE);
    expect(app.badge).toBe(1);

    failing.mockRestore();
    await app.wait(MINUTE);
    expect([app.badge, app.newAlerts()]).toEqual([1, []]);
    app.restartBrowser();
    expect(await app.snapshot()).toMatchObject({ settings: { ...CHOSEN.settings, tabMark: 'icon' }, notices: [] });
  });

  it('at the start of the browser keeps no title, refuses changes, and overwrites nothing', async () => {
    const app = await configured();
    const failing = failToOpen(app);
    app.restartBrowser();
    await (await app.open(2, 'other')).say(DONE);
    expect(await update(app, { tabMark: 'icon' })).toEqual({ error: expect.stringContaining('cannot read') });
    expect(app.newAlerts()).toEqual(['Finished · Claude']);

    failing.mockRestore();
    expect(await app.snapshot()).toMatchObject({ ...CHOSEN, notices: [] });
    expect([await app.states(), app.newAlerts()]).toEqual([{ done: 'completed', other: 'completed' }, []]);
    expect(JSON.stringify(await everything())).not.toContain('Title of');
  });

  describe.each(['the same', 'the next'])('until %s worker reads it', (worker) => {
    function mend(app, failing) {
      failing.mockRestore();
      if (worker === 'the next') app.restartWorker();
    }

    it('at the start of the browser closes the turns from before, and no other', async () => {
      const app = await configured();
      await (await app.open(2, 'before')).say(BEGUN);
      const failing = failToOpen(app);
      app.restartBrowser(15 * HOUR);
      await (await app.open(3, 'since')).say(BEGUN);
      await app.wait(MINUTE);
      mend(app, failing);
      expect([await app.states(), app.newAlerts()]).toEqual([{ done: 'completed', since: 'running' }, []]);
    });

    it('raises no Stalled for a turn whose tab closed meanwhile', async () => {
      const app = await configured();
      const tab = await app.open(2, 'running');
      await tab.say(BEGUN);
      const failing = failToOpen(app);
      app.restartWorker();
      await tab.close();
      mend(app, failing);
      await app.wait(HOUR);
      expect([(await app.states()).running, app.newAlerts()]).toEqual(['unknown: detached', []]);
    });

    it('counts the work, the break and the snooze that came meanwhile', async () => {
      const app = await configured();
      const tabs = [await app.open(2, 'works'), await app.open(3, 'breaks')];
      for (const tab of tabs) await tab.say(BEGUN);
      const failing = failToOpen(app);
      app.restartWorker();
      await app.wait(3 * MINUTE);
      for (const tab of tabs) await tab.say(progress({ ids: ['one'] }));
      await tabs[1].say(broke('closed'));
      await app.wait(MINUTE);
      await app.ask({ type: 'thread.snooze', key: `claude ${ORIGIN} breaks`, until: Date.now() + HOUR });
      mend(app, failing);
      expect(await app.states()).toMatchObject({ works: 'running', breaks: 'unknown: no_result' });
      expect([app.badge, app.newAlerts()]).toEqual([1, [expect.stringContaining('Lost track')]]);
    });

    it('erases the titles that were switched off meanwhile', async () => {
      const app = new Background();
      await (await app.open(1, 'done')).say(DONE);
      const failing = failToOpen(app);
      app.restartWorker();
      await update(app, { titles: false });
      mend(app, failing);
      await app.wait(MINUTE);
      expect(JSON.stringify([await everything(), [...app.browser.showing.values()]])).not.toContain('Title of');
    });
  });

  it.each([
    ['its end alone', [complete({ ids: ['one'] })]],
    ['its last work and its end', [progress({ ids: ['one'] }), complete({ ids: ['one'] })]],
    ['a whole new turn', [send('two'), progress(), complete()]],
  ])('announces once a running thread of which it hears %s', async (_, evidence) => {
    const app = await configured();
    const tab = await app.open(2, 'running');
    await tab.say(BEGUN);
    const failing = failToOpen(app);
    app.restartWorker();
    await tab.say(evidence);
    app.restartWorker();
    await app.settle();

    failing.mockRestore();
    expect(await app.states()).toEqual({ done: 'completed', running: 'completed' });
    app.restartWorker();
    expect([await app.states(), app.newAlerts()]).toEqual([
      { done: 'completed', running: 'completed' },
      ['Finished · Claude · Work'],
    ]);
  });
});

describe('a database that is deleted', () => {
  it('under a live worker gets back the settings and the live threads', async () => {
    const app = await configured();
    await deleteDB(DATABASE_NAME);
    await app.settle();
    app.restartBrowser();
    expect(await app.snapshot()).toMatchObject({ ...CHOSEN, threads: [{ threadId: 'done', state: 'completed' }] });
  });

  it.each([false, true])('while the worker sleeps gets back the settings (made anew, empty: %s)', async (isMade) => {
    const app = await configured();
    await deleteDB(DATABASE_NAME);
    if (isMade) (await Database.open()).close();
    app.restartWorker();
    await app.settle();
    app.restartBrowser();
    expect(await app.snapshot()).toMatchObject(CHOSEN);
  });
});

it('loses nothing when a rewrite is cut short with the database gone', async () => {
  const app = new Background();
  await (await app.open(1, 'done')).say(DONE);
  const { indexedDB } = app.browser;
  const open = indexedDB.open.bind(indexedDB);
  const failing = vi
    .spyOn(indexedDB, 'open')
    .mockImplementation((name, format) => (name === DATABASE_NAME ? refuse() : open(name, format)));
  await update(app, { titles: false });
  expect((await indexedDB.databases()).map(({ name }) => name)).toEqual(['turnwatch-copy']);

  failing.mockRestore();
  app.restartBrowser();
  expect(await app.snapshot()).toMatchObject({
    settings: { titles: false },
    threads: [{ state: 'completed', title: null }],
  });
  expect((await indexedDB.databases()).map(({ name }) => name)).toEqual([DATABASE_NAME]);
});
