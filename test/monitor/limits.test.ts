import { afterEach, expect, it, vi } from 'vitest';
import { LIMITS } from '../../lib/monitor/capacity';
import { answer, ask, BEGUN, complete, DONE, HOUR, progress, send, stop } from '../model/story';
import { about, Background, ORIGIN, withFakeClock } from '../support/background';

withFakeClock();
afterEach(() => vi.restoreAllMocks());

const REFUSAL = { kind: 'thread_limit', provider: 'claude', site: ORIGIN };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
const notices = async (app) => (await app.snapshot()).notices;

async function withTab(limits = {}) {
  for (const [name, value] of Object.entries(limits)) vi.spyOn(LIMITS, name, 'get').mockReturnValue(value);
  const app = new Background();
  return { app, tab: await app.open(1, 'a') };
}

it('1,000 finished threads in a tab leave room for every new ask', async () => {
  const { app, tab } = await withTab();
  for (let batch = 0; batch < 4; batch++)
    await tab.send(times(250, (n) => about(`t${batch}.${n}`, progress(), complete())));
  await tab.send([...about('a', BEGUN, ask()), ...about('b', BEGUN, ask())]);
  expect([app.browser.counts.byState, await notices(app)]).toEqual([{ completed: 1000, waiting_for_user: 2 }, []]);
});

it('past the limit of unfinished threads a new one is refused aloud, unless the tab shows it', async () => {
  const { app, tab } = await withTab({ unfinishedPerReporter: 3 });
  await tab.send([...times(4, (n) => about(`t${n}`, progress())), ...about('a', progress())]);
  expect([Object.keys(await app.states()).sort(), await notices(app)]).toEqual([['a', 't0', 't1', 't2'], [REFUSAL]]);
  await tab.send([...times(3, (n) => about(`t${n}`, complete())), ...about('t3', progress())]);
  expect(await app.states()).toMatchObject({ t0: 'completed', t3: 'running' });
  await app.wait(HOUR);
  expect(await notices(app)).toEqual([]);
});

it('at a site’s limit what is over and seen gives way, and what is unseen never does', async () => {
  const { app, tab } = await withTab({ livePerSite: 2 });
  await tab.send([...about('unseen', DONE), ...about('stopped', BEGUN, stop())]);
  await tab.send(about('new', BEGUN));
  expect([await app.states(), await notices(app)]).toEqual([{ unseen: 'completed', new: 'running' }, []]);
  await tab.send(about('more', BEGUN));
  expect([await app.states(), await notices(app)]).toEqual([{ unseen: 'completed', new: 'running' }, [REFUSAL]]);
});

it('a second tab that catches up on 40 turns finishes nothing, and the true end is heard', async () => {
  const { app, tab } = await withTab();
  const oldTurn = (n) => [progress({ ids: [`turn${n}`] }), complete({ ids: [`turn${n}`] })];
  for (let n = 0; n < 40; n++) await tab.say(send(`turn${n}`), oldTurn(n));
  await tab.say(send('last'), progress());
  app.newAlerts();
  const second = await app.open(2, 'a');
  for (let n = 0; n < 40; n++) await second.say(oldTurn(n));
  expect([await app.states(), app.newAlerts()]).toEqual([{ a: 'running' }, []]);
  await tab.say(complete({ ids: ['last'] }));
  expect(app.newAlerts()).toEqual(['Finished · Claude']);
});

it('100 answered asks are not raised again by a second tab, nor is an older one that is still open', async () => {
  const { app, tab } = await withTab();
  await tab.say(BEGUN, ask({ id: 'first' }));
  for (const speaker of [tab, await app.open(2, 'a')]) {
    for (let n = 0; n < 100; n++) for (const each of [ask, answer]) await speaker.say(each({ id: `ask${n}` }));
  }
  expect([await app.states(), app.titles.length]).toEqual([{ a: 'waiting_for_user: permission' }, 101]);
});
