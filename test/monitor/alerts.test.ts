import { describe, expect, it, vi } from 'vitest';
import { openNotification } from '../../lib/monitor/commands/opening';
import { ask, BEGUN, complete, DONE, HOUR, MINUTE, progress, send } from '../model/story';
import { about, Background, ORIGIN, view, withFakeClock } from '../support/background';

withFakeClock();

const names = (count) => Array.from({ length: count }, (_, index) => `t${index}`);
const click = (app, { id }) => app.monitor.step(() => openNotification(app.monitor, id));

describe('seen', () => {
  it('is judged by what the user did after the event, not by where the tab was when it arrived', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    await tab.say(BEGUN);
    await app.bringForward(1);
    const config = await tab.say(complete());
    expect([app.badge, app.titles, config.reportInput]).toEqual([1, [], true]);
    expect([(await tab.input()).reportInput, app.badge]).toEqual([false, 0]);
    await app.wait(HOUR);
    expect(app.titles).toEqual([]);
  });

  it.each([
    ['behind another application', { frontTabId: null }],
    ['locked', { idleState: 'locked' }],
    ['idle for minutes', { idleState: 'idle' }],
  ])('the front tab notifies at once when %s, even if no event said so', async (_, situation) => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    await app.bringForward(1);
    await tab.say(send('one', { phase: 'thinking' }));
    await app.wait(4 * MINUTE);
    Object.assign(app.browser, situation);
    await tab.say(complete());
    expect(app.titles).toEqual(['Finished · Claude']);
  });

  it('a click is seen even while the browser still says that its window has no focus', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).say(DONE);
    app.browser.tabs.front = async () => null;
    await click(app, app.browser.created[0]);
    expect([app.badge, app.browser.showing.size]).toEqual([0, 0]);
  });

  it('a thread that the front tab only carries is not in front', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    await app.bringForward(1);
    await tab.send(about('b', DONE), { inputAt: Date.now() });
    expect([app.badge, app.titles]).toEqual([1, ['Finished · Claude']]);
  });
});

describe('notifications', () => {
  it('500 threads on one stream: every state right, the asks all shown, the rest folded', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    const threads = names(500);
    await tab.send(threads.flatMap((thread) => about(thread, progress())));
    expect(app.browser.counts.byState).toEqual({ running: 500 });
    await tab.send(threads.flatMap((thread, index) => about(thread, index % 100 ? complete() : ask())));
    expect(app.browser.counts.byState).toEqual({ completed: 495, waiting_for_user: 5 });
    expect(app.titles).toEqual([...Array(5).fill('Needs you: permission · Claude'), 'Finished: 495 more threads']);
    expect(app.browser.sounds).toEqual(['needs_you']);
  });

  it('a group grows and shrinks without being announced again, and a click opens one of its threads', async () => {
    const app = new Background();
    for (const [index, thread] of names(6).entries()) await (await app.open(index, thread)).say(DONE);
    const group = () => app.browser.showing.get('group:finished');
    expect([app.titles.length, group().title]).toEqual([4, 'Finished: 3 more threads']);
    await click(app, group());
    expect([app.browser.focused, app.titles.length, group().body]).toEqual([[3], 4, 'Title of t4, Title of t5']);
  });

  it('a click reopens the address of a thread that no tab shows', async () => {
    const app = new Background();
    await (await app.open(1, 'a')).say(DONE);
    await app.open(1, 'b');
    app.restartWorker();
    await click(app, app.browser.created[0]);
    expect(app.browser.opened).toEqual([`${ORIGIN}/chat/a`]);
  });

  it('a provisional thread keeps its one notification when it gets its id', async () => {
    const app = new Background();
    const tab = await app.open(1, '~new');
    await tab.say(DONE);
    await tab.send([{ kind: 'rename', thread: '~new', to: 'a' }, view('a')]);
    await click(app, app.browser.created[0]);
    expect([await app.states(), app.titles.length, app.browser.focused]).toEqual([{ a: 'completed' }, 1, [1]]);
  });

  it.each([
    ['refused', () => Promise.reject(new Error('refused'))],
    ['never took', () => new Promise(() => vi.advanceTimersByTimeAsync(MINUTE))],
  ])('one that the system %s is tried again by the next worker', async (_, show) => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    app.monitor.platform.channels.notifications.show = show;
    await tab.say(DONE);
    expect([app.badge, app.titles]).toEqual([1, []]);
    app.restartWorker();
    await app.settle();
    expect([app.titles, app.browser.sounds]).toEqual([['Finished · Claude'], ['finished']]);
  });
});

describe('push', () => {
  const refusal = (details) => ({ ok: false, status: 503, retryable: true, retryAt: null, ...details });

  async function pushing(...results) {
    const app = new Background();
    await app.ask({ type: 'settings.update', patch: { push: { channel: 'webhook', url: 'http://127.0.0.1:1/' } } });
    app.browser.pushResults = results;
    await (await app.open(1, 'a')).say(DONE);
    return app;
  }

  it('waits out Retry-After across a restart, and then clears the failure', async () => {
    const app = await pushing(refusal({ status: 429, retryAt: Date.now() + 10 * MINUTE }));
    await app.wait(9 * MINUTE);
    app.restartWorker();
    expect([app.browser.pushes.length, (await app.snapshot()).pushFailure.status]).toEqual([1, 429]);
    await app.wait(HOUR);
    expect([app.browser.pushes.length, (await app.snapshot()).pushFailure]).toEqual([2, null]);
    expect(JSON.stringify(app.browser.pushes)).not.toContain('Title of');
  });

  it.each([
    [5, refusal()],
    [1, refusal({ status: 401, retryable: false })],
  ])('gives up after %i', async (attempts, result) => {
    const app = await pushing(...Array(9).fill(result));
    await app.wait(3 * HOUR);
    expect(app.browser.pushes).toHaveLength(attempts);
  });
});

it.each([
  [1, 2, 1],
  [9, 4, 0],
])('a notification that is refused %i times is tried %i times by one worker', async (refusals, tries, shown) => {
  const app = new Background();
  const show = vi.spyOn(app.monitor.platform.channels.notifications, 'show');
  for (let n = 0; n < refusals; n++) show.mockRejectedValueOnce(new Error('refused'));
  await (await app.open(1, 'a')).say(DONE);
  await app.wait(5 * MINUTE);
  expect([show.mock.calls.length, app.titles.length, app.browser.sounds]).toEqual([tries, shown, ['finished']]);
});
