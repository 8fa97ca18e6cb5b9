import { describe, expect, it } from 'vitest';
import {
  answer,
  ask,
  BEGUN,
  busy,
  complete,
  fail,
  MINUTE,
  progress,
  quiet,
  SECOND,
  send,
  stop,
  UNREAD,
} from '../model/story';
import { Background, withFakeClock } from '../support/background';

withFakeClock();

const PUSH = { push: { channel: 'webhook', url: 'http://127.0.0.1:9/hook' } };

async function waitingFor(count, { patch = {}, begun = BEGUN } = {}) {
  const background = new Background();
  await background.ask({ type: 'settings.update', patch });
  const tabs = [];
  for (let id = 1; id <= count; id += 1) {
    tabs.push(await background.open(id, `t${id}`));
    await tabs.at(-1).say(begun);
  }
  await background.ask({ type: 'batch.add', keys: (await background.rows()).map(({ key }) => key) });
  return { background, tabs };
}

describe('"tell me once, when all are done"', () => {
  it('gives one notification, sound and push at the last end, while the badge counts each', async () => {
    const { background, tabs } = await waitingFor(3, { patch: { ...PUSH, alerts: { minTurnMs: 10 * MINUTE } } });
    await tabs[0].say(complete());
    await tabs[1].say(complete());
    await background.wait(90 * SECOND);
    background.restartWorker();
    expect((await background.rows()).filter((row) => row.batched)).toHaveLength(1);
    expect([background.badge, background.newAlerts(), background.browser.pushes]).toEqual([2, [], []]);

    await tabs[2].say(complete());
    await background.wait(5 * MINUTE);
    expect(background.newAlerts()).toEqual(['Finished: 3 · the wait is over']);
    expect(background.browser.sounds).toEqual(['finished']);
    expect(background.browser.pushes).toMatchObject([{ threadId: 't3' }]);
  });

  it('lets asks, failures and other threads through at once, and waits on an ask', async () => {
    const { background, tabs } = await waitingFor(3);
    await tabs[0].say(complete());
    await tabs[1].say(fail());
    await tabs[2].say(ask());
    await (await background.open(9, 'other')).say(BEGUN, complete());
    expect(background.newAlerts().map((title) => title.split(/:| ·/)[0])).toEqual(['Blocked', 'Needs you', 'Finished']);
    await tabs[2].say(answer(), progress());
    expect(background.newAlerts()).toEqual([]);
    await tabs[2].say(complete());
    expect(background.newAlerts()).toEqual(['Finished: 2 · the wait is over']);
    await background.wait(3 * SECOND);
    await tabs[0].say(send('two'), complete());
    expect(background.newAlerts()).toEqual(['Finished · Claude']);
  });

  it('waits out an end that the site may take back', async () => {
    const { background, tabs } = await waitingFor(2);
    await tabs[0].say(complete());
    await tabs[1].say(complete({ holdMs: 3000 }));
    expect(background.newAlerts()).toEqual([]);
    await background.wait(4 * SECOND);
    expect(background.newAlerts()).toEqual(['Finished: 2 · the wait is over']);
  });

  it('never counts a reply that went quiet as finished', async () => {
    const { background, tabs } = await waitingFor(2, { begun: [send('one', UNREAD), progress(UNREAD)] });
    await tabs[0].say(quiet());
    await tabs[1].say(complete());
    expect(background.newAlerts()).toEqual(['Finished: 1, Went quiet: 1 · the wait is over']);
  });

  it.each([
    ['is stopped', (_background, tab) => tab.say(stop())],
    ['loses its tab', (_background, tab) => tab.close()],
    ['asks, and loses its tab', (_background, tab) => tab.say(ask()).then(tab.close)],
    ['stalls', (background) => background.wait(3 * MINUTE)],
    [
      'is cut off by a restart',
      (background) => Promise.resolve(background.restartBrowser()).then(() => background.snapshot()),
    ],
    ['is no longer waited for', (background) => background.ask({ type: 'batch.cancel' })],
  ])('loses no end when the last thread %s', async (_name, end) => {
    const { background, tabs } = await waitingFor(2);
    await tabs[0].say(complete());
    await end(background, tabs[1]);
    expect(background.newAlerts()).toContain('Finished: 1 · the wait is over');
  });
});

describe('the shortest turn that is announced', () => {
  it.each([
    ['a shorter turn', BEGUN, 20, complete(), 0],
    ['a longer turn', BEGUN, 40, complete(), 1],
    ['a turn whose start was not seen', [busy()], 20, complete(), 1],
    ['a quick failure', BEGUN, 1, fail(), 1],
    ['a quick ask', BEGUN, 1, ask(), 1],
  ])('%s', async (_name, begun, seconds, end, alerts) => {
    const background = new Background();
    await background.ask({ type: 'settings.update', patch: { ...PUSH, alerts: { minTurnMs: 30 * SECOND } } });
    const tab = await background.open(1, 'a');
    await tab.say(begun);
    await background.wait(seconds * SECOND);
    await tab.say(end);
    await background.wait(2 * MINUTE);
    expect([background.titles.length, background.browser.pushes.length, background.badge]).toEqual([alerts, alerts, 1]);
  });
});
