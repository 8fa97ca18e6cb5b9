import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Database, MAX_PER_SITE } from '../../lib/monitor/storage/database';
import { ask, BEGUN, broke, complete, DONE, HOUR, MINUTE, progress, send } from '../model/story';
import { Background, ORIGIN, withFakeClock } from '../support/background';
import { everything, onDisk } from '../support/disk';
import { FakeBrowser } from '../support/fake-browser';

withFakeClock();
afterEach(() => vi.restoreAllMocks());

async function finished(...threads) {
  const app = new Background();
  for (const [index, thread] of threads.entries()) await (await app.open(index, thread)).say(DONE);
  return app;
}

const fillTheDisk = () =>
  vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
    throw new DOMException('full', 'QuotaExceededError');
  });

describe('the database', () => {
  it.each([
    ['half written', ({ facts, ...rest }) => rest],
    ['with a bad time', (record) => ({ ...record, observedAt: Number.NaN })],
    [
      'with a word we do not know',
      (record) => ({ ...record, facts: { past: [], turn: { ...record.facts.turn, phase: 'later' } } }),
    ],
  ])('sets aside a record %s, and loads the rest', async (_, damage) => {
    const app = await finished('a', 'b');
    await onDisk(async (database) => database.put('threads', damage((await database.getAll('threads'))[0])));
    app.restartWorker();
    expect(await app.states()).toEqual({ b: 'completed' });
    expect(await everything()).toMatchObject({
      threads: [{ threadId: 'b' }],
      damaged: [{ record: { threadId: 'a' } }],
    });
    await app.ask({ type: 'settings.update', patch: { titles: false } });
    expect(JSON.stringify(await everything())).not.toContain('Title of');
  });

  it('when full, leaves monitoring running from memory, says so, and catches up', async () => {
    const app = await finished('a');
    const full = fillTheDisk();
    const tab = await app.open(5, 'b');
    await tab.say(BEGUN);
    await app.ask({ type: 'settings.update', patch: { profileName: 'Work' } });
    app.restartWorker();
    await tab.say(ask());
    expect((await app.snapshot()).notices).toEqual([{ kind: 'storage', problem: 'failing' }]);
    expect(app.titles).toEqual(['Finished · Claude', 'Needs you: permission · Claude · Work']);

    full.mockRestore();
    await (await app.open(6, 'c')).say(BEGUN);
    expect((await app.snapshot()).notices).toEqual([]);
    expect((await everything()).threads.map(({ threadId }) => threadId)).toEqual(['a', 'b', 'c']);
  });

  it('from a newer version is left as it is', async () => {
    const browser = new FakeBrowser();
    globalThis.indexedDB = browser.indexedDB;
    await onDisk((database) => database.put('future', 'kept', 1), 99, {
      upgrade: (database) => database.createObjectStore('future'),
    });
    const app = new Background({ browser });
    await (await app.open(0, 'a')).say(DONE);
    app.restartWorker();
    expect(await app.snapshot()).toMatchObject({
      threads: [{ state: 'completed' }],
      notices: [{ problem: 'newer_version' }],
    });
    expect(await everything()).toEqual({ future: ['kept'] });
  });

  it('never holds an incognito thread, which still outlives the worker', async () => {
    const app = await finished();
    const tab = await app.open(1, 'hidden-thread', { incognito: true });
    await tab.say(DONE);
    await tab.say(send('two'), complete());
    app.restartWorker();
    expect(await app.states()).toEqual({ 'hidden-thread': 'completed' });
    expect(JSON.stringify([await everything(), app.browser.created.map(({ body }) => body)])).not.toContain(
      'hidden-thread',
    );
    await tab.say(send('three'));
    await (await app.open(1, 'next', { incognito: true })).close();
    expect(JSON.stringify(app.browser.session)).not.toContain('hidden-thread');
  });

  it('is read whole once for the history, which still follows each change', async () => {
    const app = await finished('a');
    await app.ask({ type: 'history' });
    const getAll = vi.spyOn(IDBObjectStore.prototype, 'getAll');
    await (await app.open(0, 'a')).say(send('two'), ask());
    await (await app.open(1, 'b')).say(DONE);
    const { turns } = await app.ask({ type: 'history' });
    expect(turns.map(({ threadId, state }) => `${threadId} ${state}`)).toEqual([
      'b completed',
      'a waiting_for_user',
      'a completed',
    ]);
    expect(getAll).not.toHaveBeenCalled();
  });

  it('keeps nothing for more than seven days, and then stops waking', async () => {
    const app = await finished();
    const tab = await app.open(1, 'a');
    await tab.say(DONE);
    await tab.say(send('two'), complete());
    await tab.close();
    await app.wait(6 * 24 * HOUR);
    expect(await everything()).toMatchObject({ threads: { length: 1 }, turns: { length: 1 } });
    await app.wait(25 * HOUR);
    expect([await everything(), app.browser.alarmAt]).toMatchObject([{ threads: [], turns: [] }, null]);
  });

  it('keeps nothing about a site once its last thread is gone', async () => {
    const app = await finished('a');
    const tab = await app.open(1, 'b');
    for (const turn of ['one', 'two']) await tab.say(send(turn), broke('closed', { graceMs: 0 }));
    await tab.say(send('three'), broke('unsupported'));
    await app.sleep(3 * 24 * HOUR);
    await (await app.open(2, 'c', { origin: 'https://chatgpt.com' })).say(DONE);
    expect((await app.snapshot()).notices).toMatchObject([{ kind: 'drift', site: ORIGIN }]);
    await app.sleep(5 * 24 * HOUR);
    expect(JSON.stringify(await everything())).not.toContain(ORIGIN);
    expect((await app.snapshot()).levels).toEqual({ 'https://chatgpt.com': 'adapter' });
  });

  it('writes only the thread while it streams', async () => {
    const app = await finished();
    const tab = await app.open(1, 'a');
    await tab.say(BEGUN);
    const session = structuredClone(app.browser.session);
    const put = vi.spyOn(IDBObjectStore.prototype, 'put');
    await tab.say(progress());
    expect([put.mock.calls.length, app.browser.session]).toEqual([1, session]);
  });

  it('bounds each site’s count, so that one cannot push out another, and keeps what is live', async () => {
    await finished('a');
    const [kept] = (await everything()).threads;
    vi.spyOn(MAX_PER_SITE, 'threads', 'get').mockReturnValue(3);
    const put = [1, 2, 3, 4, 5].map((n) => ({
      ...kept,
      key: `n${n}`,
      live: Number(n === 1),
      origin: 'https://busy.test',
      observedAt: kept.observedAt + n,
    }));
    const database = await Database.open();
    await database.write({ put, remove: [], archive: [], kept: {} });
    await database.sweep(0);
    expect((await everything()).threads.map(({ key }) => key)).toEqual([kept.key, 'n1', 'n4', 'n5']);
  });
});

/** The sample is what format 1 wrote. Never write it again: every later version must open it as it is. */
it('opens a database of format 1, whole', async () => {
  const { savedAt, threads, turns, kept } = JSON.parse(readFileSync(new URL('format-1.json', import.meta.url), 'utf8'));
  const upgrade = (database) => {
    const store = database.createObjectStore('threads', { keyPath: 'key' });
    store.createIndex('live', 'live');
    store.createIndex('age', ['origin', 'observedAt']);
    for (const record of threads) store.put(record);
    const past = database.createObjectStore('turns', { keyPath: ['key', 'turnId'] });
    past.createIndex('age', ['origin', 'startedAt']);
    for (const turn of turns) past.put(turn);
    const values = database.createObjectStore('kept');
    for (const [name, value] of Object.entries(kept)) values.put(value, name);
    database.createObjectStore('damaged');
  };
  const browser = new FakeBrowser();
  globalThis.indexedDB = browser.indexedDB;
  await onDisk(async () => {}, 1, { upgrade });
  vi.setSystemTime(savedAt + MINUTE);
  const app = new Background({ browser });

  expect(await app.snapshot()).toMatchObject({
    threads: [
      { threadId: 'limited', state: 'blocked', reason: 'rate_limit', muted: true },
      { threadId: 'asking', state: 'waiting_for_user', title: 'Title of asking' },
      { threadId: 'done', state: 'completed', attention: 'informational' },
    ],
    sites: [{ origin: 'http://localhost:4096', provider: 'opencode' }],
    settings: { profileName: 'Work', stallAfterMs: { streaming: 90_000 }, push: { hasToken: true } },
    notices: [],
  });
  const outcomes = (await app.ask({ type: 'history' })).turns.map(({ threadId, state }) => `${threadId} ${state}`);
  expect(outcomes).toEqual([
    'running unknown',
    'limited blocked',
    'asking waiting_for_user',
    'done completed',
    'done inactive',
  ]);
  expect([app.titles, (await everything()).damaged]).toEqual([[], []]);
});
