import { describe, expect, it, vi } from 'vitest';
import { answer, ask, BEGUN, busy, complete, DONE, progress, RECORD } from '../model/story';
import { Background, withFakeClock } from '../support/background';

withFakeClock();

async function watched(...evidence) {
  const app = new Background();
  const tab = await app.open(1, 'a');
  await tab.say(...evidence);
  const [{ key }] = await app.rows();
  const logged = async () => JSON.parse((await app.ask({ type: 'thread.report', key })).report).observations;
  return { app, tab, key, logged };
}

it('stays short through a long tool loop, in which each call adds an id', async () => {
  const { tab, logged } = await watched(BEGUN);
  const ids = Array.from({ length: 200 }, (_, n) => `call${n}`);
  for (let n = 1; n <= ids.length; n++) {
    const named = { ids: ['one', 'reply', ...ids.slice(Math.max(0, n - 22), n)] };
    await tab.say(progress(named), busy({ ...named, detail: 'thinking' }));
  }
  const counted = (await logged()).filter(({ ignored }) => !ignored);
  expect(counted.map(({ kind, ids }) => `${kind} ${ids.length}`)).toEqual([
    'send 1',
    'progress 0',
    'progress 3',
    'progress 8',
    'busy 2',
  ]);
});

it('keeps a small record of a turn that asks before each of 200 tool calls', async () => {
  const { app, tab, key, logged } = await watched(BEGUN, ask({ id: 'open' }));
  for (let n = 0; n < 200; n++) {
    await tab.say(ask({ id: `x${n}`, holdMs: 1000 }));
    await tab.say(answer({ id: `x${n}` }), progress());
  }
  const round = ['ask', 'answer', 'progress'];
  expect((await logged()).map(({ kind }) => kind)).toEqual(['send', 'progress', 'ask', ...round, ...round, ...round]);
  expect(JSON.stringify(app.monitor.threads.get(key)).length).toBeLessThan(5000);
  expect([await app.states(), app.titles]).toEqual([
    { a: 'waiting_for_user: permission' },
    [expect.stringMatching(/^Needs you/)],
  ]);
});

describe('ignored evidence', () => {
  it('is in the report with its reason, also after a restart, and not in "Why?"', async () => {
    const { app, tab, key, logged } = await watched(BEGUN);
    const [before] = await app.rows();
    await tab.say(complete({ ids: ['other'] }));
    app.restartWorker();
    expect((await logged()).map(({ kind, ignored }) => [kind, ignored])).toEqual([
      ['send', undefined],
      ['progress', undefined],
      ['complete', 'unknown_id'],
    ]);
    const { timeline } = await app.ask({ type: 'thread.explain', key });
    expect([timeline.map(({ kind }) => kind), await app.rows()]).toEqual([['send', 'progress'], [before]]);
  });

  it('pushes out neither what counted, nor an ignored end of another kind', async () => {
    const { tab, logged } = await watched(BEGUN, complete({ ids: ['other'] }));
    for (let n = 0; n < 25; n++) {
      await tab.say(ask({ id: `x${n}` }), answer(), complete({ ...RECORD, ids: [`old${n}`] }));
    }
    const log = await logged();
    expect(log.filter(({ ignored }) => !ignored)).toHaveLength(52);
    expect(log.filter(({ ignored }) => ignored).map(({ source }) => source)).toEqual([
      'wire',
      'record',
      'record',
      'record',
    ]);
  });

  it('soon stops causing writes', async () => {
    const { app, tab } = await watched(DONE);
    const commit = vi.spyOn(app.browser.store, 'commit');
    for (let n = 0; n < 50; n++) await tab.say(progress(), busy(RECORD), complete({ ...RECORD, ids: [`old${n}`] }));
    expect(commit.mock.calls.filter(([changes]) => changes.put.length > 0)).toHaveLength(3);
  });
});
