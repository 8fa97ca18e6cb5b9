import { describe, expect, it } from 'vitest';
import { ask, BEGUN, complete, DONE, fail, HOUR, MINUTE, send } from '../model/story';
import { Background, withFakeClock } from '../support/background';

withFakeClock();

/** A thread whose window has closed, so that only its attention keeps it listed. */
async function withoutTab(background, tabId, ...evidence) {
  const tab = await background.open(tabId, `t${tabId}`);
  await tab.say(...evidence);
  await tab.closeWindow();
  return (await background.rows()).find((row) => row.threadId === `t${tabId}`);
}

const REQUESTS = {
  seen: { type: 'thread.mark', as: 'seen' },
  dismissed: { type: 'thread.mark', as: 'dismissed' },
  unread: { type: 'thread.mark', as: 'unread' },
  snooze: { type: 'thread.snooze', until: Date.UTC(2027, 0) },
  unsnooze: { type: 'thread.snooze', until: null },
  mute: { type: 'thread.mute', muted: true },
  unmute: { type: 'thread.mute', muted: false },
  rename: { type: 'thread.rename', name: 'Mine' },
};

describe.each([
  ['finished', DONE, []],
  ['asking', [...BEGUN, ask()], []],
  ['failed', [...BEGUN, fail()], []],
  ['snoozed', DONE, ['snooze']],
  ['muted', DONE, ['mute']],
  ['not watched', [send('one', { phase: 'background' })], []],
  ['not watched and unread', [send('one', { phase: 'background' })], ['unread']],
])('a row with no tab that is %s', (_name, evidence, earlier) => {
  it('is changed by each action that it offers, and comes back by undo with no new alert', async () => {
    const background = new Background();
    const { key } = await withoutTab(background, 1, ...evidence);
    for (const action of earlier) await background.ask({ ...REQUESTS[action], key });
    const before = await background.rows();
    background.newAlerts();
    expect(before[0].actions.length).toBeGreaterThan(2);

    for (const action of before[0].actions) {
      await background.ask({ ...REQUESTS[action], key });
      expect(await background.rows(), action).not.toEqual(before);
      background.restartWorker();
      expect((await background.snapshot()).undo).toMatchObject({ action, count: 1, title: expect.any(String) });
      await background.ask({ type: 'undo' });
      expect(await background.rows(), action).toEqual(before);
    }
    expect(background.newAlerts()).toEqual([]);
  });
});

it('takes back "all seen" for the threads that it changed, then the action before', async () => {
  const background = new Background();
  const { key } = await withoutTab(background, 1, DONE);
  for (const tabId of [2, 3]) await withoutTab(background, tabId, DONE);
  await withoutTab(background, 4, BEGUN, ask());
  await background.ask({ ...REQUESTS.seen, key });
  await background.ask({ type: 'thread.markAllSeen' });
  expect((await background.snapshot()).undo).toMatchObject({ action: 'seen', count: 2, title: null });

  for (const badge of [1, 3, 4]) {
    expect(background.badge).toBe(badge);
    await background.ask({ type: 'undo' });
  }
  expect((await background.snapshot()).undo).toBeNull();
});

it('offers no undo for an event that has passed, after ten minutes, or once titles are erased', async () => {
  const background = new Background();
  const tab = await background.open(1, 'a');
  await tab.say(DONE);
  const [{ key }] = await background.rows();
  const passes = [
    () => tab.say(send('two'), complete()),
    () => background.wait(10 * MINUTE),
    () => background.ask({ type: 'settings.update', patch: { titles: false } }),
  ];
  for (const [index, pass] of passes.entries()) {
    await background.ask({ ...[REQUESTS.seen, REQUESTS.mute, REQUESTS.rename][index], key });
    expect((await background.snapshot()).undo).not.toBeNull();
    await pass();
    expect((await background.snapshot()).undo).toBeNull();
  }
});

it('offers no undo for a new chat that has since become another thread', async () => {
  const background = new Background();
  const tab = await background.open(1, '~new');
  await tab.say(BEGUN);
  await background.ask({ ...REQUESTS.mute, key: (await background.rows())[0].key });
  await tab.send([{ kind: 'rename', thread: '~new', to: 'a' }]);
  expect(await background.rows()).toMatchObject([{ threadId: 'a', actions: ['unmute', 'rename'] }]);
  expect((await background.snapshot()).undo).toBeNull();
});

it('still says that it lost track of work that was marked unread', async () => {
  const background = new Background();
  const { key } = await withoutTab(background, 1, send('one', { phase: 'background' }));
  await background.ask({ ...REQUESTS.unread, key });
  expect(background.badge).toBe(1);
  await background.wait(HOUR + MINUTE);
  expect(background.newAlerts()).toEqual([expect.stringMatching(/^Lost track/)]);
});

it('offers no mark or snooze on a running thread', async () => {
  const background = new Background();
  await (await background.open(1, 'a')).say(BEGUN);
  expect(await background.rows()).toMatchObject([{ actions: ['mute', 'rename'] }]);
});
