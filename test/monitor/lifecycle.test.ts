import { describe, expect, it, vi } from 'vitest';
import { tabReplaced, tabStopped } from '../../lib/monitor/lifecycle';
import { ask, BEGUN, broke, complete, HOUR, MINUTE, progress, SECOND, send } from '../model/story';
import { about, Stage, withFakeClock } from './stage';

withFakeClock();

async function running(...threads) {
  const stage = new Stage();
  const tabs = [];
  for (const [index, thread] of threads.entries()) {
    tabs.push(await stage.open(index + 1, thread));
    await tabs.at(-1).say(BEGUN);
  }
  return { stage, tabs, tab: tabs[0] };
}

describe('tabs', () => {
  it('is kept awake while its turn runs, and let go afterwards', async () => {
    const { stage, tab } = await running('a');
    expect([(await tab.say(progress())).stayAwake, [...stage.browser.undiscardable]]).toEqual([true, [1]]);
    expect([(await tab.say(complete())).stayAwake, [...stage.browser.undiscardable]]).toEqual([false, []]);
  });

  it('a reload detaches the turn, which is announced once, at its silence threshold', async () => {
    const { stage, tab } = await running('a');
    await tab.say(broke('network'));
    await tab.unload();
    await stage.open(1, 'b');
    await stage.wait(MINUTE);
    expect([await stage.states(), stage.titles]).toEqual([{ a: 'unknown: detached' }, []]);
    await stage.wait(HOUR);
    expect(stage.titles).toEqual(['Lost track: not watched, open to check · Claude']);
  });

  it('closing clears attention, and moves the thread to the history', async () => {
    const { stage, tabs } = await running('a', 'b');
    await tabs[0].say(ask({ id: 'x' }));
    for (const tab of tabs) await tab.unload().then(tab.close);
    await stage.wait(HOUR);
    expect([await stage.states(), stage.badge, stage.browser.showing.size, stage.titles.length]).toEqual([{}, 0, 0, 1]);
    expect((await stage.ask({ type: 'history' })).turns).toMatchObject([
      { reason: 'tab_closed' },
      { state: 'waiting_for_user' },
    ]);
  });

  it('closing one of two tabs on a thread changes nothing', async () => {
    const { stage, tab, tabs } = await running('a', 'a');
    await tabs[1].say(progress(), ask({ id: 'x' }));
    await tab.close();
    expect([await stage.states(), stage.badge]).toEqual([{ a: 'waiting_for_user: permission' }, 1]);
  });

  it('a frozen tab loses track, and recovers at the thaw', async () => {
    const { stage, tab } = await running('a');
    await stage.monitor.step((world) => tabStopped(world, 1, 'tab_asleep'));
    expect(await stage.states()).toEqual({ a: 'unknown: tab_asleep' });
    await tab.say(complete());
    expect(stage.titles).toEqual(['Lost track: tab asleep · Claude', 'Finished · Claude']);
  });

  it('a discarded tab is followed to its new id', async () => {
    const { stage } = await running('a');
    await stage.monitor.step((world) => tabReplaced(world, 1, 9));
    await stage.monitor.step((world) => tabStopped(world, 9, 'tab_asleep'));
    expect(await stage.rows()).toMatchObject([{ reason: 'tab_asleep', tabIds: [9] }]);
  });

  it('a crash is found within a minute', async () => {
    const { stage } = await running('a');
    stage.browser.crashedTabs.add(1);
    await stage.wait(MINUTE);
    expect(await stage.states()).toEqual({ a: 'unknown: tab_crashed' });
  });

  it('quitting the browser announces nothing afterwards', async () => {
    const { stage, tabs } = await running('a', 'b');
    await tabs[0].unload();
    await stage.open(1, 'c');
    await tabs[1].say(broke('network'));
    vi.setSystemTime(Date.now() + HOUR);
    stage.restartBrowser();
    await stage.wait(HOUR);
    expect([await stage.states(), stage.titles]).toEqual([{}, []]);
  });

  it('a restored tab shows its thread as it was left', async () => {
    const { stage } = await running('a');
    stage.restartBrowser();
    await stage.settle();
    await stage.open(7, 'a');
    expect(await stage.rows()).toMatchObject([{ reason: 'tab_closed', attention: 'none', tabIds: [7] }]);
  });
});

describe('time', () => {
  it('sleep restarts the silence, and counts toward no expiry', async () => {
    const { stage, tabs } = await running('a', 'b');
    await tabs[1].say(complete());
    await stage.sleep(20 * HOUR);
    await stage.wait(2 * MINUTE - SECOND);
    expect(await stage.states()).toEqual({ a: 'running', b: 'completed' });
    await stage.wait(SECOND);
    expect(await stage.states()).toMatchObject({ a: 'stalled: silence_timeout' });
  });

  it('connections that sleep broke get a minute, and then share one notice', async () => {
    const { stage, tabs } = await running('a', 'b', 'c');
    await stage.sleep(HOUR);
    for (const tab of tabs) await tab.say(broke('network'));
    await stage.wait(50 * SECOND);
    await tabs[2].say(progress());
    await stage.wait(20 * SECOND);
    expect(await stage.states()).toEqual({ a: 'unknown: offline', b: 'unknown: offline', c: 'running' });
    expect(stage.titles).toEqual(['Lost track: connection interrupted']);
  });

  it('going offline is no failure, and the minute starts once back online', async () => {
    const { stage, tab } = await running('a');
    await tab.send(about('a', broke('network')), { online: false });
    await stage.wait(90 * SECOND);
    await tab.send([]);
    await stage.wait(59 * SECOND);
    expect([await stage.states(), stage.titles]).toEqual([{ a: 'running' }, []]);
    await stage.wait(SECOND);
    expect(await stage.states()).toEqual({ a: 'unknown: offline' });
  });

  it.each([false, true])('a clock set back loses no end and no ask (worker asleep: %s)', async (asleep) => {
    const { stage, tabs } = await running('a', 'b');
    await tabs[1].say(complete());
    vi.setSystemTime(Date.now() - 5 * HOUR);
    if (asleep) stage.restartWorker();
    await tabs[0].say(complete());
    await tabs[1].say(send('two'), ask());
    expect(await stage.states()).toEqual({ a: 'completed', b: 'waiting_for_user: permission' });
    expect(stage.titles).toHaveLength(3);
  });

  it('wants no wake while nothing is stored', async () => {
    const stage = new Stage();
    await stage.open(1, 'a');
    expect([stage.browser.alarmAt, stage.browser.timerAt]).toEqual([null, null]);
  });
});
