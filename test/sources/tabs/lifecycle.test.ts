import { describe, expect, it, vi } from 'vitest';
import { ask, BEGUN, broke, busy, complete, HOUR, MINUTE, progress, SECOND, send } from '../../model/story';
import { about, Background, withFakeClock } from '../../support/background';

withFakeClock();

async function running(...threads) {
  const app = new Background();
  const tabs = [];
  for (const [index, thread] of threads.entries()) {
    tabs.push(await app.open(index + 1, thread));
    await tabs.at(-1).say(BEGUN);
  }
  return { app, tabs, tab: tabs[0] };
}

describe('tabs', () => {
  it('is kept awake while its turn runs, and let go afterwards', async () => {
    const { app, tab } = await running('a');
    expect([(await tab.say(progress())).stayAwake, [...app.browser.undiscardable]]).toEqual([true, [1]]);
    expect([(await tab.say(complete())).stayAwake, [...app.browser.undiscardable]]).toEqual([false, []]);
  });

  it('a reload detaches the turn, and raises no alarm', async () => {
    const { app, tab } = await running('a');
    await tab.say(broke('network'));
    await tab.unload();
    await app.open(1, 'b');
    await app.wait(MINUTE);
    expect([await app.states(), app.titles]).toEqual([{ a: 'unknown: detached' }, []]);
    await app.wait(HOUR);
    expect([await app.states(), app.titles]).toEqual([{ a: 'unknown: detached' }, []]);
  });

  it.each([
    ['an end', 'the next page', [complete()], { a: 'completed' }, 1],
    ['an ask', 'the next page', [ask()], { a: 'waiting_for_user: permission' }, 1],
    ['work', 'the next page', [progress(), broke('network')], { a: 'unknown: detached' }, 0],
    ['an end', 'its closing', [complete()], { a: 'completed' }, 1],
    ['work', 'its closing', [progress(), broke('network')], {}, 0],
  ])('a page’s last batch with %s counts when %s is heard of first', async (_, first, evidence, states, alerts) => {
    const { app, tab } = await running('a');
    const last = tab.batch(about('a', evidence), { trouble: 'left' });
    vi.advanceTimersByTime(50);
    await (first === 'its closing' ? tab.close() : app.open(1, 'b'));
    await tab.deliver(last);
    await app.wait(HOUR);
    expect([await app.states(), app.titles.length]).toEqual([states, alerts]);
    expect(app.tabs.tabs.loaded().map(({ view }) => view.thread)).toEqual(first === 'its closing' ? [] : ['b']);
  });

  it.each(['unload', 'close'])('a turn that was left (%s) and is watched again can still be lost', async (leave) => {
    const { app, tab } = await running('a');
    await tab[leave]();
    await app.wait(20 * SECOND);
    const again = await app.open(1, 'a');
    await app.bringForward(1);
    await again.say(busy());
    await app.bringForward(null);
    await again.say(broke('closed'));
    await app.wait(11 * SECOND);
    expect([await app.states(), app.badge, app.titles.length]).toEqual([{ a: 'unknown: no_result' }, 1, 1]);
  });

  it('closing clears attention, and moves the thread to the history', async () => {
    const { app, tabs } = await running('a', 'b');
    await tabs[0].say(ask({ id: 'x' }));
    for (const tab of tabs) await tab.unload().then(tab.close);
    await app.wait(HOUR);
    expect([await app.states(), app.badge, app.browser.showing.size, app.titles.length]).toEqual([{}, 0, 0, 1]);
    expect((await app.ask({ type: 'history' })).turns).toMatchObject([
      { reason: 'tab_closed' },
      { state: 'waiting_for_user' },
    ]);
  });

  it('closing one of two tabs on a thread changes nothing', async () => {
    const { app, tab, tabs } = await running('a', 'a');
    await tabs[1].say(progress(), ask({ id: 'x' }));
    await tab.close();
    expect([await app.states(), app.badge]).toEqual([{ a: 'waiting_for_user: permission' }, 1]);
  });

  it('a frozen tab loses track, and recovers at the thaw', async () => {
    const { app, tab } = await running('a');
    await app.monitor.step(() => app.tabs.lifecycle.tabStopped(1, 'frozen'));
    expect(await app.states()).toEqual({ a: 'unknown: tab_asleep' });
    await tab.say(complete());
    expect(app.titles).toEqual(['Lost track: tab asleep · Claude', 'Finished · Claude']);
  });

  it('a discarded tab is followed to its new id', async () => {
    const { app } = await running('a');
    await app.monitor.step(() => app.tabs.lifecycle.tabReplaced(1, 9));
    await app.monitor.step(() => app.tabs.lifecycle.tabStopped(9, 'discarded'));
    expect(await app.rows()).toMatchObject([{ reason: 'tab_asleep', tabIds: [9] }]);
  });

  it('a crash is found within a minute', async () => {
    const { app } = await running('a');
    app.browser.crashedTabs.add(1);
    await app.wait(MINUTE);
    expect(await app.states()).toEqual({ a: 'unknown: tab_crashed' });
  });

  it('quitting the browser announces nothing afterwards', async () => {
    const { app, tabs } = await running('a', 'b');
    await tabs[0].unload();
    await app.open(1, 'c');
    await tabs[1].say(broke('network'));
    vi.setSystemTime(Date.now() + HOUR);
    app.restartBrowser();
    await app.wait(HOUR);
    expect([await app.states(), app.titles]).toEqual([{}, []]);
  });

  it('a restored tab shows its thread as it was left', async () => {
    const { app } = await running('a');
    app.restartBrowser();
    await app.settle();
    await app.open(7, 'a');
    expect(await app.rows()).toMatchObject([{ reason: 'tab_closed', attention: 'none', tabIds: [7] }]);
  });
});

describe('time', () => {
  it('sleep restarts the silence, and counts toward no expiry', async () => {
    const { app, tabs } = await running('a', 'b');
    await tabs[1].say(complete());
    await app.sleep(20 * HOUR);
    await app.wait(2 * MINUTE - SECOND);
    expect(await app.states()).toEqual({ a: 'running', b: 'completed' });
    await app.wait(SECOND);
    expect(await app.states()).toMatchObject({ a: 'stalled: silence_timeout' });
  });

  it('connections that sleep broke get a minute, and then share one notice', async () => {
    const { app, tabs } = await running('a', 'b', 'c');
    await app.sleep(HOUR);
    for (const tab of tabs) await tab.say(broke('network'));
    await app.wait(50 * SECOND);
    await tabs[2].say(progress());
    await app.wait(20 * SECOND);
    expect(await app.states()).toEqual({ a: 'unknown: offline', b: 'unknown: offline', c: 'running' });
    expect(app.titles).toEqual(['Lost track: connection interrupted']);
  });

  it('going offline is no failure, and the minute starts once back online', async () => {
    const { app, tab } = await running('a');
    await tab.send(about('a', broke('network')), { online: false });
    await app.wait(90 * SECOND);
    await tab.send([]);
    await app.wait(59 * SECOND);
    expect([await app.states(), app.titles]).toEqual([{ a: 'running' }, []]);
    await app.wait(SECOND);
    expect(await app.states()).toEqual({ a: 'unknown: offline' });
  });

  it.each([false, true])('a clock set back loses no end and no ask (worker asleep: %s)', async (asleep) => {
    const { app, tabs } = await running('a', 'b');
    await tabs[1].say(complete());
    vi.setSystemTime(Date.now() - 5 * HOUR);
    if (asleep) app.restartWorker();
    await tabs[0].say(complete());
    await tabs[1].say(send('two'), ask());
    expect(await app.states()).toEqual({ a: 'completed', b: 'waiting_for_user: permission' });
    expect(app.titles).toHaveLength(3);
  });

  it('wants no wake while nothing is stored', async () => {
    const app = new Background();
    await app.open(1, 'a');
    expect([app.browser.alarmAt, app.browser.timerAt]).toEqual([null, null]);
  });
});
