import { expect, it } from 'vitest';
import { ask, BEGUN, complete, DONE, fail, HOUR, MINUTE, progress, send } from '../model/story';
import { Background, ORIGIN, view, withFakeClock } from '../support/background';

withFakeClock();

async function withTab(thread, ...evidence) {
  const app = new Background();
  const tab = await app.open(1, thread);
  await tab.say(...evidence);
  return { app, tab, turns: async () => (await app.ask({ type: 'history' })).turns };
}

const minutes = (ms) => Math.round(ms / MINUTE);

it('an ask that the next turn answered does not read "Needs you"', async () => {
  const { app, tab, turns } = await withTab('a', BEGUN, ask({ id: 'x' }), complete());
  await app.wait(5 * MINUTE);
  await tab.say(send('two'));
  const [, first] = await turns();
  expect([first.state, first.reason, minutes(first.waitedMs)]).toEqual(['inactive', 'answered', 5]);
});

it.each([
  ['its tab is closed', 5, ({ tab }) => tab.close()],
  ['it is dismissed', 5, ({ app }) => app.ask({ type: 'thread.mark', key: `claude ${ORIGIN} a`, as: 'dismissed' })],
  ['it expires', 24 * 60, () => {}],
])('waiting ends when %s', async (_, waited, end) => {
  const { app, tab, turns } = await withTab('a', BEGUN, ask({ id: 'x' }));
  await app.wait(5 * MINUTE);
  await end({ app, tab });
  await app.wait(30 * HOUR);
  const [current] = await turns();
  const again = await app.open(2, 'a');
  await app.bringForward(2);
  await again.say(send('two'));
  expect([current, (await turns())[1]].map(({ waitedMs }) => minutes(waitedMs))).toEqual([waited, waited]);
});

it('a turn ran until its tab closed', async () => {
  const { app, tab, turns } = await withTab('a', send(), progress({ phase: 'thinking' }));
  await app.wait(4 * MINUTE);
  await tab.close();
  await app.wait(HOUR);
  expect(minutes((await turns())[0].ranMs)).toBe(4);
});

it('a new chat’s failed first turn stays when the retry gets the real id', async () => {
  const { tab, turns } = await withTab('~new', send('failed'), fail());
  await tab.say(DONE);
  await tab.send([{ kind: 'rename', thread: '~new', to: 'a' }, view('a')]);
  expect((await turns()).map(({ threadId, state }) => `${threadId} ${state}`)).toEqual(['a completed', 'a blocked']);
});
