import { expect, it } from 'vitest';
import { SECRET } from '../support/scenario';
import { answered, finished, get, running } from '../support/story';
import { chat, ORIGIN, onExample } from './example';

const ID = 'a1b2c3d4e5';
const turn = [chat(ID, [['progress'], ['complete']], 'close'), finished];
const shownBy = ({ signals }) => signals.findLast(({ kind }) => kind === 'view').view.thread;

it.each([
  [`/project/9/chat/${ID}`, `/project/9/chat/${ID}`],
  [`/t/tide-tables-${ID}`, `/t/tide-tables-${ID}`],
  [`/project/9?token=${SECRET}&chat=${ID}`, `/project/9?chat=${ID}`],
  [`/app#/chat/${ID}?token=${SECRET}`, `/app#/chat/${ID}`],
  [`/app#token=${SECRET}&chat=${ID}`, `/app#chat=${ID}`],
  [`/agent/${ID}?user=2&token=${SECRET}#${SECRET}`, `/agent/${ID}?user=2`],
])('%s shows the thread, and is its link', async (address, link) => {
  const outcome = await onExample(address, turn);
  expect(shownBy(outcome)).toBe(ID);
  expect(outcome.rows).toMatchObject([{ url: ORIGIN + link, tabIds: [1] }]);
  expect(JSON.stringify(outcome.signals)).not.toContain(SECRET);
});

it.each([`/t/${ID}9`, `/login?next=/c/${ID}`, '/settings'])('%s is not its link', async (address) => {
  const outcome = await onExample(address, turn);
  expect(outcome.rows).toMatchObject([{ url: `${ORIGIN}/c/${ID}` }]);
});

it('follows a thread to an unknown address, and keeps that link after the user has left', async () => {
  const outcome = await onExample(`/c/${ID}`, [...turn, { navigate: `/space/${ID}` }, { navigate: '/settings' }]);
  expect(outcome.signals.flatMap(({ view }) => view?.thread ?? [])).toEqual([ID, ID]);
  expect(shownBy(outcome)).toBeNull();
  expect(outcome.rows).toMatchObject([{ url: `${ORIGIN}/space/${ID}` }]);
});

it('gives a send with no id to the thread that history showed the address to hold', async () => {
  const history = answered(get('/api/list'), [
    ['parent-123', 'complete'],
    [ID, 'complete'],
  ]);
  const { rows } = await onExample(`/p/parent-123/${ID}`, [history, chat(undefined, [['progress']])]);
  expect(rows.filter(({ state }) => state === 'running')).toMatchObject([{ threadId: ID }]);
});

it('shows a thread at the path that its traffic gave', async () => {
  const described = chat(ID, [['describe', { path: '/dots/7' }], ['progress']]);
  const outcome = await onExample('/c/other', [described, running, { navigate: '/dots/7' }]);
  expect(shownBy(outcome)).toBe(ID);
});
