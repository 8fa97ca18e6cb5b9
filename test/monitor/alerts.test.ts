import { describe, expect, it, vi } from 'vitest';
import { openNotice } from '../../lib/monitor/opening';
import { ask, BEGUN, complete, DONE, HOUR, MINUTE, progress, send } from '../model/story';
import { about, ORIGIN, Stage, view, withFakeClock } from './stage';

withFakeClock();

const names = (count) => Array.from({ length: count }, (_, index) => `t${index}`);
const click = (stage, { id }) => stage.monitor.step((world) => openNotice(world, id));

describe('seen', () => {
  it('is judged by what the user did after the event, not by where the tab was when it arrived', async () => {
    const stage = new Stage();
    const tab = await stage.open(1, 'a');
    await tab.say(BEGUN);
    await stage.bringForward(1);
    const orders = await tab.say(complete());
    expect([stage.badge, stage.titles, orders.reportInput]).toEqual([1, [], true]);
    expect([(await tab.input()).reportInput, stage.badge]).toEqual([false, 0]);
    await stage.wait(HOUR);
    expect(stage.titles).toEqual([]);
  });

  it.each([
    ['behind another application', { frontTabId: null }],
    ['locked', { idleState: 'locked' }],
    ['idle for minutes', { idleState: 'idle' }],
  ])('the front tab notifies at once when %s, even if no event said so', async (_, situation) => {
    const stage = new Stage();
    const tab = await stage.open(1, 'a');
    await stage.bringForward(1);
    await tab.say(send('one', { phase: 'thinking' }));
    await stage.wait(4 * MINUTE);
    Object.assign(stage.browser, situation);
    await tab.say(complete());
    expect(stage.titles).toEqual(['Finished · Claude']);
  });

  it('a click is seen even while the browser still says that its window has no focus', async () => {
    const stage = new Stage();
    await (await stage.open(1, 'a')).say(DONE);
    stage.monitor.platform.tabs.front = async () => null;
    await click(stage, stage.browser.created[0]);
    expect([stage.badge, stage.browser.showing.size]).toEqual([0, 0]);
  });

  it('a thread that the front tab only carries is not in front', async () => {
    const stage = new Stage();
    const tab = await stage.open(1, 'a');
    await stage.bringForward(1);
    await tab.send(about('b', DONE), { inputAt: Date.now() });
    expect([stage.badge, stage.titles]).toEqual([1, ['Finished · Claude']]);
  });
});

describe('notifications', () => {
  it('500 threads on one stream: every state right, the asks all shown, the rest folded', async () => {
    const stage = new Stage();
    const tab = await stage.open(1, 'a');
    const threads = names(500);
    await tab.send(threads.flatMap((thread) => about(thread, progress())));
    expect(stage.browser.tally.byState).toEqual({ running: 500 });
    await tab.send(threads.flatMap((thread, index) => about(thread, index % 100 ? complete() : ask())));
    expect(stage.browser.tally.byState).toEqual({ completed: 495, waiting_for_user: 5 });
    expect(stage.titles).toEqual([...Array(5).fill('Needs you: permission · Claude'), 'Finished: 495 more threads']);
    expect(stage.browser.sounds).toEqual(['needs_you']);
  });

  it('a group grows and shrinks without being announced again, and a click opens one of its threads', async () => {
    const stage = new Stage();
    for (const [index, thread] of names(6).entries()) await (await stage.open(index, thread)).say(DONE);
    const group = () => stage.browser.showing.get('group:finished');
    expect([stage.titles.length, group().title]).toEqual([4, 'Finished: 3 more threads']);
    await click(stage, group());
    expect([stage.browser.focused, stage.titles.length, group().body]).toEqual([[3], 4, 'Title of t4, Title of t5']);
  });

  it('a click reopens the address of a thread that no tab shows', async () => {
    const stage = new Stage();
    await (await stage.open(1, 'a')).say(DONE);
    await stage.open(1, 'b');
    stage.restartWorker();
    await click(stage, stage.browser.created[0]);
    expect(stage.browser.opened).toEqual([`${ORIGIN}/chat/a`]);
  });

  it('a provisional thread keeps its one notification when it gets its id', async () => {
    const stage = new Stage();
    const tab = await stage.open(1, '~new');
    await tab.say(DONE);
    await tab.send([{ kind: 'rename', thread: '~new', to: 'a' }, view('a')]);
    await click(stage, stage.browser.created[0]);
    expect([await stage.states(), stage.titles.length, stage.browser.focused]).toEqual([{ a: 'completed' }, 1, [1]]);
  });

  it.each([
    ['refused', () => Promise.reject(new Error('refused'))],
    ['never took', () => new Promise(() => vi.advanceTimersByTimeAsync(MINUTE))],
  ])('one that the system %s is tried again by the next worker', async (_, show) => {
    const stage = new Stage();
    const tab = await stage.open(1, 'a');
    stage.monitor.platform.channels.notifications.show = show;
    await tab.say(DONE);
    expect([stage.badge, stage.titles]).toEqual([1, []]);
    stage.restartWorker();
    await stage.settle();
    expect([stage.titles, stage.browser.sounds]).toEqual([['Finished · Claude'], ['finished']]);
  });
});

describe('push', () => {
  const refusal = (details) => ({ ok: false, status: 503, retryable: true, retryAt: null, ...details });

  async function pushing(...results) {
    const stage = new Stage();
    await stage.ask({ type: 'settings.update', patch: { push: { channel: 'webhook', url: 'http://127.0.0.1:1/' } } });
    stage.browser.pushResults = results;
    await (await stage.open(1, 'a')).say(DONE);
    return stage;
  }

  it('waits out Retry-After across a restart, and then clears the failure', async () => {
    const stage = await pushing(refusal({ status: 429, retryAt: Date.now() + 10 * MINUTE }));
    await stage.wait(9 * MINUTE);
    stage.restartWorker();
    expect([stage.browser.pushes.length, (await stage.snapshot()).pushFailure.status]).toEqual([1, 429]);
    await stage.wait(HOUR);
    expect([stage.browser.pushes.length, (await stage.snapshot()).pushFailure]).toEqual([2, null]);
    expect(JSON.stringify(stage.browser.pushes)).not.toContain('Title of');
  });

  it.each([
    [5, refusal()],
    [1, refusal({ status: 401, retryable: false })],
  ])('gives up after %i', async (attempts, result) => {
    const stage = await pushing(...Array(9).fill(result));
    await stage.wait(3 * HOUR);
    expect(stage.browser.pushes).toHaveLength(attempts);
  });
});
