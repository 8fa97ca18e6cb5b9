import { describe, expect, it, vi } from 'vitest';
import {
  answer,
  ask,
  BEGUN,
  broke,
  complete,
  DONE,
  fail,
  HOUR,
  handOff,
  MINUTE,
  progress,
  RECORD,
  SECOND,
  send,
} from '../model/story';
import { about, Background, ORIGIN, view, withFakeClock } from '../support/background';

withFakeClock();

const DAY = 24 * HOUR;
const OWN_SITE = 'http://own.test';
const RESEARCH = [send(), handOff({ phase: 'background' })];
const SERVER_ASK = [send('one', { outlivesTab: true }), progress(), ask({ id: 'x' })];

/** A hidden tab for each story, showing the threads a, b, c and so on. */
async function withTabs(...stories) {
  const app = new Background();
  const tabs = [];
  for (const [index, story] of stories.entries()) {
    tabs.push(await app.open(index + 1, 'abcdef'[index]));
    await tabs[index].say(story);
  }
  const act = (thread, type, details) => app.ask({ type, key: `claude ${ORIGIN} ${thread}`, ...details });
  return { app, tabs, tab: tabs[0], act };
}

describe('quitting', () => {
  it.each([15 * HOUR, 3 * DAY])('keeps what was unseen for %i ms, and then lets it expire', async (closed) => {
    const { app } = await withTabs(DONE, [...BEGUN, fail()], [...BEGUN, ask()]);
    await app.wait(HOUR);
    app.restartBrowser(closed);
    await app.wait(10 * HOUR);
    expect([app.badge, app.titles.length]).toEqual([3, 3]);
    await app.wait(2 * HOUR);
    expect(app.badge).toBe(1);
  });

  it('keeps it through more restarts than there is room to list', async () => {
    const { app } = await withTabs(DONE);
    for (let restart = 0; restart < 110; restart++) {
      app.restartBrowser(restart === 0 ? DAY : SECOND);
      await app.settle();
    }
    expect(app.badge).toBe(1);
  });

  it('keeps a Stalled that was unseen, unread or snoozed', async () => {
    const { app, tabs, act } = await withTabs(BEGUN, BEGUN, BEGUN);
    await app.wait(3 * MINUTE);
    for (const as of ['seen', 'unread']) await act('b', 'thread.mark', { as });
    await act('c', 'thread.snooze', { until: Date.now() + 16 * HOUR });
    for (const tab of tabs) await tab.unload().then(tab.closeWindow);
    app.restartBrowser(15 * HOUR);
    const stalled = 'stalled: silence_timeout';
    expect([await app.states(), app.badge]).toEqual([{ a: stalled, b: stalled, c: stalled }, 2]);
    await app.wait(HOUR);
    expect([app.badge, app.titles.length]).toEqual([3, 4]);
  });

  it('keeps a lost turn, and the results and asks of a window that closed first', async () => {
    const { app, tabs } = await withTabs(DONE, [...BEGUN, ask()], [...BEGUN, broke('closed')], BEGUN);
    await app.monitor.step(() => app.tabs.lifecycle.tabStopped(4, 'frozen'));
    await app.wait(MINUTE);
    for (const tab of tabs) await tab.closeWindow().then(() => app.wait(5 * SECOND));
    app.restartBrowser(DAY);
    await app.settle();
    expect([app.badge, app.titles.length]).toEqual([4, 4]);
  });

  it('leaves research and a chat that was left listed as not watched', async () => {
    const { app, tabs } = await withTabs(RESEARCH, BEGUN);
    await tabs[1].unload();
    await app.wait(MINUTE);
    app.restartBrowser(DAY);
    expect([await app.states(), app.badge]).toEqual([{ a: 'unknown: detached', b: 'unknown: detached' }, 0]);
  });
});

describe('closing a tab', () => {
  it('keeps the unseen end of a thread that it only carried', async () => {
    const { app, tab } = await withTabs(BEGUN);
    await tab.send([view('b'), ...about('a', complete())]);
    await tab.close();
    expect([await app.states(), app.badge, app.browser.showing.size]).toEqual([{ a: 'completed' }, 1, 1]);
  });

  it('keeps the Lost track of a thread that it carried when it froze', async () => {
    const { app, tab } = await withTabs(BEGUN);
    await tab.send([view('b')]);
    await app.monitor.step(() => app.tabs.lifecycle.tabStopped(1, 'frozen'));
    await tab.unload().then(tab.close);
    expect([await app.states(), app.badge]).toEqual([{ a: 'unknown: tab_closed' }, 1]);
  });

  it('leaves research listed, for any tab of the site to end', async () => {
    const { app, tab } = await withTabs(RESEARCH);
    await tab.unload().then(tab.close);
    await app.wait(30 * MINUTE);
    expect([await app.states(), app.titles]).toEqual([{ a: 'unknown: detached' }, []]);
    await (await app.open(2, 'b')).send(about('a', complete({ ...RECORD, ifUnwatched: true })));
    expect([await app.states(), app.titles]).toEqual([{ a: 'completed' }, ['Finished · Claude']]);
  });

  it('announces research that nothing ends once, at its silence threshold', async () => {
    const { app, tab } = await withTabs(RESEARCH);
    await tab.close();
    await app.wait(5 * HOUR);
    expect(app.titles).toEqual(['Lost track: not watched, open to check · Claude']);
  });

  it('leaves a server’s open ask waiting, as not watched', async () => {
    const { app, tab } = await withTabs(SERVER_ASK);
    await tab.unload().then(tab.close);
    expect(await app.rows()).toMatchObject([{ state: 'waiting_for_user', attention: 'user_action', unwatched: true }]);
  });

  it('does not say "tab closed" of a chat that another tab shows', async () => {
    const { app, tab } = await withTabs(BEGUN);
    await app.open(2, 'a');
    await tab.unload().then(tab.close);
    await app.wait(MINUTE);
    expect(await app.rows()).toMatchObject([{ reason: 'detached', tabIds: [2] }]);
  });
});

describe('leaving', () => {
  it.each([false, true])('by Back raises no alarm (tab closed later: %s)', async (closes) => {
    const { app, tab } = await withTabs(BEGUN);
    await tab.unload();
    await app.monitor.step(() => app.tabs.lifecycle.tabStopped(1, 'frozen'));
    await app.wait(5 * SECOND);
    if (closes) await tab.close();
    await app.wait(5 * HOUR);
    expect([await app.states(), app.titles, app.badge]).toEqual([{ a: 'unknown: detached' }, [], 0]);
  });

  it('lists the turn until the user has opened it', async () => {
    const { app, tab } = await withTabs(BEGUN);
    await tab.unload();
    await app.wait(MINUTE);
    await app.open(2, 'a');
    await app.open(2, 'b');
    expect(await app.states()).toEqual({ a: 'unknown: detached' });
    await app.open(2, 'a');
    await app.bringForward(2);
    await app.open(2, 'b');
    expect(await app.states()).toEqual({});
  });

  it.each(['streaming', 'background'])('a new chat before its first byte makes one row (%s)', async (phase) => {
    const app = new Background();
    const first = await app.open(1, '~new');
    await first.say(send('one', { phase }), broke('network'));
    await first.unload();
    const reloaded = await app.open(1, 'a');
    await reloaded.say(progress());
    expect(await app.states()).toEqual({ a: 'running' });
    await reloaded.say(complete());
    await app.wait(5 * HOUR);
    expect([await app.states(), app.titles]).toEqual([{ a: 'completed' }, ['Finished · Claude']]);
  });

  it('a click clears a chat that no address can show again', async () => {
    const app = new Background();
    await (await app.open(1, '~new')).say(DONE);
    await app.open(1, 'b');
    await app.ask({ type: 'thread.open', key: (await app.rows())[0].key });
    expect([await app.rows(), app.badge]).toEqual([[], 0]);
  });
});

describe('an update of the extension', () => {
  it('leaves a grace to run out, and a detached turn detached', async () => {
    const { app, tabs } = await withTabs([...BEGUN, broke('closed')], [...BEGUN, broke('left')], BEGUN);
    app.restartExtension();
    for (const [index, thread] of ['a', 'b', 'c'].entries()) tabs[index] = await app.open(index + 1, thread);
    // A page that still draws a turn as running says that it carries it, though its connection has closed.
    for (const tab of tabs) await tab.say({ kind: 'busy', source: 'lifecycle', ids: [] });
    await app.wait(MINUTE);
    expect(await app.states()).toEqual({ a: 'unknown: no_result', b: 'unknown: detached', c: 'running' });
    expect(app.titles).toEqual([expect.stringMatching(/^Lost track/)]);
  });
});

describe('a snooze', () => {
  it('of an ask hides no later ask or failure', async () => {
    const { app, tab, act } = await withTabs([...BEGUN, ask({ id: 'x' })]);
    await act('a', 'thread.snooze', { until: Date.now() + HOUR });
    await tab.say(answer({ id: 'x' }), ask({ id: 'y' }));
    expect([app.badge, (await app.rows())[0].snoozedUntil]).toEqual([1, null]);
    await tab.say(fail());
    await app.wait(2 * HOUR);
    expect([app.badge, app.titles.map((title) => title.split(':')[0])]).toEqual([
      1,
      ['Needs you', 'Needs you', 'Blocked'],
    ]);
  });

  it('from format 1, which names no event, is for the current one', async () => {
    const { app, tab } = await withTabs(DONE);
    await app.monitor.step(() => {
      const [record] = app.monitor.threads.all();
      app.monitor.threads.put({ ...record, ledger: { ...record.ledger, snoozedUntil: Date.now() + HOUR } });
    });
    expect(app.badge).toBe(0);
    await tab.say(send('two'), fail());
    expect([app.badge, app.titles.length]).toEqual([1, 2]);
  });

  it('keeps listed a row that wants attention only for being unread', async () => {
    const { app, tab, act } = await withTabs(BEGUN);
    await tab.close();
    await act('a', 'thread.mark', { as: 'unread' });
    await act('a', 'thread.snooze', { until: Date.now() + HOUR });
    expect([await app.states(), app.badge]).toEqual([{ a: 'unknown: tab_closed' }, 0]);
    await app.wait(HOUR);
    expect(app.badge).toBe(1);
  });

  it('that is taken back restores the badge, quietly', async () => {
    const { app, act } = await withTabs(DONE);
    for (const until of [Date.now() + HOUR, null]) await act('a', 'thread.snooze', { until });
    await app.wait(2 * HOUR);
    expect([app.badge, app.titles.length]).toEqual([1, 1]);
  });
});

describe('a mute', () => {
  it('from format 1, which only its record holds, outlasts that record too', async () => {
    const { app, tab } = await withTabs(DONE);
    await tab.close();
    const [record] = (await app.browser.store.readAll()).threads;
    const put = [{ ...record, ledger: { ...record.ledger, muted: true } }];
    await app.browser.store.commit({ put, remove: [], archive: [], kept: {}, session: {} });
    await app.sleep(8 * DAY);
    await (await app.open(1, 'a')).say(DONE);
    expect([(await app.rows())[0].muted, app.titles.length]).toEqual([true, 1]);
  });

  it('outlasts the thread’s record, keeps no id, and can be undone', async () => {
    const { app, tab, act } = await withTabs(DONE);
    await act('a', 'thread.mute', { muted: true });
    await tab.close();
    await app.sleep(8 * DAY);
    const stored = await app.browser.store.open();
    expect([(await app.browser.store.readAll()).threads, JSON.stringify(stored.kept).includes(`${ORIGIN} a`)]).toEqual([
      [],
      false,
    ]);
    app.restartBrowser();
    const again = await app.open(1, 'a');
    await again.say(DONE);
    expect([(await app.rows())[0].muted, app.titles.length]).toEqual([true, 1]);
    await act('a', 'thread.mute', { muted: false });
    await again.say(send('two'), complete());
    expect(app.titles).toHaveLength(2);
  });
});

it('removing a site takes its threads from the inbox, and nothing of it alerts later', async () => {
  const app = new Background();
  await app.ask({ type: 'settings.update', patch: { alerts: { limitReset: true } } });
  await app.ask({ type: 'site.add', origin: OWN_SITE, provider: 'opencode' });
  const gone = await app.open(1, 'left', { origin: OWN_SITE });
  await gone.send([...about('left', RESEARCH), ...about('done', DONE)]);
  await gone.closeWindow();
  const tab = await app.open(2, 'asks', { origin: OWN_SITE });
  await tab.say(SERVER_ASK);
  await tab.send([
    ...about('runs', RESEARCH),
    ...about('broke', BEGUN, broke('network')),
    ...about('retries', BEGUN, fail({ graceMs: 5000 })),
    ...about('limited', BEGUN, fail({ reason: 'rate_limit', resetAt: Date.now() + HOUR })),
  ]);
  app.newAlerts();
  await app.ask({ type: 'site.remove', origin: OWN_SITE });
  expect([await app.rows(), app.badge, app.browser.showing.size]).toEqual([[], 0, 0]);
  await app.wait(5 * HOUR);
  expect([await app.rows(), app.newAlerts()]).toEqual([[], []]);
});

describe('an outage', () => {
  async function offlineWhileThinking() {
    const stage = await withTabs([send(), progress({ phase: 'thinking' })]);
    stage.app.browser.online = false;
    await stage.tab.send([], { online: false });
    return stage;
  }

  it('shows on the row, and a tab loaded during it does not end it', async () => {
    const { app, tab } = await offlineWhileThinking();
    await app.wait(15 * SECOND);
    expect(await app.states()).toEqual({ a: 'unknown: offline' });
    await tab.send(about('a', broke('network')), { online: false });
    await app.open(2, 'b');
    await app.wait(HOUR);
    expect([await app.states(), app.titles]).toEqual([{ a: 'unknown: offline' }, []]);
    await tab.send([]);
    await app.wait(MINUTE);
    expect(app.titles).toEqual(['Lost track: connection interrupted']);
  });

  it('ends by the browser’s word once the tabs that saw it begin are gone', async () => {
    const { app, tab } = await offlineWhileThinking();
    await tab.send(about('a', broke('network')), { online: false });
    await app.wait(MINUTE);
    await app.open(1, 'a');
    await app.wait(HOUR);
    expect(app.titles).toEqual([]);
    app.browser.online = true;
    await app.wait(2 * MINUTE);
    expect(app.titles).toEqual(['Lost track: connection interrupted']);
  });

  it('takes nothing from a turn that had stalled before it', async () => {
    const { app, tab } = await withTabs(BEGUN);
    await app.wait(3 * MINUTE);
    await tab.send(about('a', broke('network')), { online: false });
    await app.wait(MINUTE);
    expect([await app.states(), app.badge]).toEqual([{ a: 'stalled: silence_timeout' }, 1]);
  });

  it('holds back the notice for research that has no tab, even if the user has had a look', async () => {
    const { app, tab } = await withTabs(RESEARCH);
    await tab.close();
    const other = await app.open(2, 'a');
    await other.send([], { online: false });
    await app.bringForward(2);
    await app.bringForward(null);
    await app.wait(2 * HOUR);
    expect(app.titles).toEqual([]);
    await other.send([]);
    await app.wait(HOUR);
    expect(app.titles).toEqual(['Lost track: not watched, open to check · Claude']);
  });

  it('does not touch a server on this computer', async () => {
    const { app } = await offlineWhileThinking();
    await app.ask({ type: 'site.add', origin: 'localhost:4096', provider: 'opencode' });
    await (await app.open(2, 'local', { origin: 'http://localhost:4096' })).say(BEGUN);
    await app.wait(MINUTE);
    expect(await app.states()).toEqual({ a: 'unknown: offline', local: 'running' });
  });
});

it('a push that came due in sleep is dropped', async () => {
  const app = new Background();
  await app.ask({ type: 'settings.update', patch: { push: { channel: 'webhook', url: 'http://127.0.0.1:1/' } } });
  await (await app.open(1, 'a')).say(DONE);
  vi.advanceTimersByTime(30 * SECOND);
  await app.sleep(10 * HOUR);
  await app.wait(HOUR);
  expect([app.browser.pushes, app.badge]).toEqual([[], 1]);
});

it.each([
  ['an end', (_app, tab) => tab.say(complete())],
  ['a silence', (app) => app.wait(3 * MINUTE)],
  ['a break', (_app, tab) => tab.say(broke('closed', { graceMs: 0 }))],
])('%s after an answer is news, though one was seen before the ask', async (_, happen) => {
  const app = new Background();
  const tab = await app.open(1, 'a');
  await tab.say(BEGUN);
  await happen(app, tab);
  await app.ask({ type: 'thread.markAllSeen' });
  const first = app.newAlerts();
  await tab.say(ask({ id: 'x' }));
  await app.wait(MINUTE);
  await tab.say(answer({ id: 'x' }));
  app.newAlerts();
  await happen(app, tab);
  expect([app.badge, app.newAlerts()]).toEqual([1, [first[0]]]);
});
