/** Random days of a heavy user: an event that wanted attention keeps it until it is seen, dismissed or revoked. */
import fc from 'fast-check';
import { deleteDB } from 'idb';
import { afterEach, expect, it, vi } from 'vitest';
import { DATABASE_NAME } from '../../lib/monitor/storage/database';
import {
  answer,
  ask,
  broke,
  complete,
  fail,
  HOUR,
  handOff,
  MINUTE,
  progress,
  SECOND,
  send,
  stop,
} from '../model/story';
import { about, Background, ORIGIN, START, useFakeClock, view, withFakeClock } from '../support/background';

withFakeClock();
afterEach(() => vi.restoreAllMocks());

const THREADS = ['a', 'b'];

/** What a tab can report. All but a break may revoke an event. */
const STORIES = {
  finishes: (id) => [send(id), progress(), complete()],
  fails: (id) => [send(id), fail()],
  asks: (id) => [send(id), progress(), ask({ id })],
  runs: (id) => [send(id), progress()],
  researches: (id) => [send(id), handOff()],
  asksAgain: (id) => [ask({ id })],
  answers: () => [answer()],
  works: () => [progress()],
  ends: () => [complete()],
  stops: () => [stop()],
  closes: () => [broke('closed')],
  drops: () => [broke('network')],
};
const REVOKING = Object.keys(STORIES).filter((name) => name !== 'closes' && name !== 'drops');

class Day {
  app = new Background();
  tabs = new Map();
  turns = 0;
  online = true;
  fullDisk = null;
  failingOpen = null;

  async tab(id, thread) {
    return this.tabs.get(id) ?? this.load(id, thread);
  }

  async load(id, thread) {
    this.tabs.set(id, { ...(await this.app.open(id, thread)), shows: thread });
    return this.tabs.get(id);
  }

  request(type, thread, details) {
    return this.app.ask({ type, key: `claude ${ORIGIN} ${thread}`, ...details });
  }

  async unloadAnd(id, how) {
    const tab = this.tabs.get(id);
    this.tabs.delete(id);
    await tab?.unload().then(tab[how]);
    return tab?.shows;
  }

  /** What only memory holds cannot outlive the browser, so the disk recovers first. */
  async freeDisk() {
    this.fullDisk?.mockRestore();
    this.failingOpen?.mockRestore();
    this.fullDisk = this.failingOpen = null;
    await this.app.monitor.wake();
  }

  failToOpen() {
    this.failingOpen ??= vi.spyOn(this.app.browser.indexedDB, 'open').mockImplementation(() => {
      throw new DOMException('Internal error', 'UnknownError');
    });
  }

  async quit() {
    await this.freeDisk();
    this.tabs.clear();
  }

  /** Records are kept for seven days. */
  get longGap() {
    return Date.now() - START < 5 * 24 * HOUR ? 26 * HOUR : SECOND;
  }
}

/** Each returns the thread whose attention it may clear, if any: as `{ seen }` when an open ask must outlast it. */
const ACTIONS = {
  async evidence(day, { tab, thread, story }) {
    const signals = about(thread, STORIES[story](`id${++day.turns}`));
    await (await day.tab(tab, thread)).send(signals, { online: day.online });
    return REVOKING.includes(story) ? thread : null;
  },
  async switchChat(day, { tab, thread }) {
    await Object.assign(await day.tab(tab, thread), { shows: thread }).send([view(thread)], { online: day.online });
  },
  async glance(day, { tab, thread }) {
    const { shows } = await day.tab(tab, thread);
    await day.app.bringForward(tab);
    await day.app.bringForward(null);
    return { seen: shows };
  },
  async reload(day, { tab, thread }) {
    await day.tabs.get(tab)?.unload();
    await day.load(tab, thread);
  },
  closeTab: (day, { tab }) => day.unloadAnd(tab, 'close'),
  closeWindow: async (day, { tab }) => void (await day.unloadAnd(tab, 'closeWindow')),
  freeze: (day, { tab }) => day.app.monitor.step(() => day.app.tabs.lifecycle.tabStopped(tab, 'frozen')),
  see: (day, { thread }) => day.request('thread.mark', thread, { as: 'seen' }).then(() => ({ seen: thread })),
  dismiss: (day, { thread }) => day.request('thread.mark', thread, { as: 'dismissed' }).then(() => thread),
  async unread(day, { thread }) {
    // The network's return revokes "offline", whatever the user has marked on it.
    const isOffline = (await day.app.states())[thread] === 'unknown: offline';
    if (!isOffline) await day.request('thread.mark', thread, { as: 'unread' });
  },
  snooze: (day, { thread }) => day.request('thread.snooze', thread, { until: Date.now() + 2 * MINUTE }),
  unsnooze: (day, { thread }) => day.request('thread.snooze', thread, { until: null }),
  mute: (day, { thread, tab }) => day.request('thread.mute', thread, { muted: tab === 0 }),
  async toggleNetwork(day) {
    day.online = !day.online;
    day.app.browser.online = day.online;
    for (const tab of day.tabs.values()) await tab.send([], { online: day.online });
  },
  sleep: (day) => day.app.sleep(day.longGap),
  killWorker: (day) => day.app.restartWorker(),
  async quit(day) {
    await day.quit();
    day.app.restartBrowser(day.longGap);
  },
  async startUnreadable(day) {
    await day.quit();
    day.failToOpen();
    day.app.restartBrowser(day.longGap);
  },
  wakeUnreadable(day) {
    day.failToOpen();
    day.app.restartWorker();
  },
  /** The next worker finds the database in order. */
  wakeReadable(day) {
    day.failingOpen?.mockRestore();
    day.failingOpen = null;
    day.app.restartWorker();
  },
  /** A worker that has read nothing holds nothing to restore. */
  deleteDatabase: async (day) => void (day.failingOpen || (await deleteDB(DATABASE_NAME))),
  async update(day) {
    await day.freeDisk();
    day.app.restartExtension();
    for (const [id, { shows }] of day.tabs) await day.load(id, shows);
  },
  fillDisk(day) {
    day.fullDisk ??= vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
      throw new DOMException('full', 'QuotaExceededError');
    });
  },
  freeDisk: (day) => day.freeDisk(),
};

/** These say nothing new about any turn, so they announce nothing. */
const SILENT = [
  'see',
  'dismiss',
  'unread',
  'snooze',
  'unsnooze',
  'mute',
  'killWorker',
  'update',
  'fillDisk',
  'freeDisk',
  'wakeUnreadable',
  'wakeReadable',
  'deleteDatabase',
  'closeWindow',
  'reload',
];

/** Forty pauses stay under the shortest expiry. */
const steps = fc.array(
  fc.record({
    action: fc.oneof(
      fc.constant('evidence'),
      fc.constantFrom(...Object.keys(ACTIONS)),
      fc.constantFrom(...Object.keys(ACTIONS)),
    ),
    tab: fc.nat(1),
    thread: fc.constantFrom(...THREADS),
    story: fc.constantFrom(...Object.keys(STORIES)),
    pause: fc.constantFrom(10, 10, 5 * SECOND, 11 * SECOND, 2.5 * MINUTE),
  }),
  { minLength: 1, maxLength: 40, size: 'max' },
);

async function play(sequence) {
  vi.restoreAllMocks();
  useFakeClock();
  const day = new Day();
  const { app } = day;
  let owed = [];
  let kept = 0;
  const check = async (when, cleared?) => {
    const rows = await app.rows();
    const holds = (row) => row.attention !== 'none' || row.snoozedUntil !== null;
    const isCleared = ({ threadId, state }) =>
      cleared === threadId || (cleared?.seen === threadId && state !== 'waiting_for_user');
    owed = owed.filter((row) => !isCleared(row));
    // What is owed is checked once the database can be read again.
    if (day.failingOpen) {
      expect((await app.snapshot()).notices).toContainEqual({ kind: 'storage', problem: 'unreadable' });
      return;
    }
    for (const { threadId, state } of owed) {
      const row = rows.find((each) => each.threadId === threadId);
      expect(
        Boolean(row && holds(row)),
        `${threadId} was ${state}, and ${when} left it ${row?.state}: ${row?.reason}`,
      ).toBe(true);
      kept += 1;
    }
    expect(app.badge).toBe(rows.filter((row) => row.attention !== 'none').length);
    const stillOwed = (row) => row.threadId !== (cleared?.seen ?? cleared) && owed.some((each) => each.key === row.key);
    owed = rows.filter((row) => row.attention !== 'none' || (holds(row) && stillOwed(row)));
  };
  for (const step of sequence) {
    app.newAlerts();
    const mayOweAlerts = day.failingOpen !== null;
    await check(step.action, await ACTIONS[step.action](day, step));
    if (SILENT.includes(step.action) && !mayOweAlerts) expect(app.newAlerts(), step.action).toEqual([]);
    await app.wait(step.pause);
    await check(`a pause after ${step.action}`);
  }
  await day.freeDisk();
  await check('the end of the faults');
  return kept;
}

it('attention is kept through quits, closed windows and tabs, snoozes, marks and storage faults', async () => {
  let kept = 0;
  const property = fc.asyncProperty(steps, async (sequence) => {
    kept += await play(sequence);
  });
  await fc.assert(property, { seed: 20261225, numRuns: Number(process.env.TURNWATCH_SEQUENCES ?? 100) });
  expect(kept).toBeGreaterThan(1000);
});
