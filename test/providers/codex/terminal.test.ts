import { expect, it } from 'vitest';
import { findClient } from '../../../lib/providers/codex/terminal';

const client = (pid, title, fields = {}) => ({
  ...{ pid, title, startedAt: pid * 1000, args: ['codex'], cwd: '/shop', tty: `/dev/pts/${pid}` },
  ...fields,
});

const thread = (number, name, fields = {}) => ({
  ...{ id: `${number}`.repeat(36), name, cwd: '/shop', createdAt: number * 1000 + 500 },
  ...fields,
});

it.each([
  [
    'by name',
    [client(1, 'Fix tests | shop'), client(2, '⠋ Fix | shop')],
    [thread(3, 'Fix'), thread(4, 'Fix tests')],
    [2, 1],
  ],
  ['at an ask', [client(1, '[ . ] Action Required | a | b | shop')], [thread(1, 'a | b')], [1]],
  ['by a name that is cut short', [client(1, 'Fix the... | shop')], [thread(1, 'Fix the cart')], [1]],
  ['by id', [client(1, '2'.repeat(29))], [thread(1, 'a'), thread(2, 'b')], [undefined, 1]],
  ['namesakes, in order', [client(2, 'a | shop'), client(1, 'a | shop')], [thread(1, 'a'), thread(2, 'a')], [1, 2]],
  [
    'none of namesakes in doubt',
    [client(1, 'a | shop'), client(2, 'a | shop')],
    [thread(3, 'a'), thread(4, 'a')],
    [undefined, undefined],
  ],
  [
    'namesakes, by folder',
    [client(1, 'a | x', { cwd: '/x' }), client(2, 'a | shop')],
    [thread(3, 'a'), thread(4, 'a', { cwd: '/x' })],
    [2, 1],
  ],
  ['the only one in the folder, outside tmux', [client(1, undefined)], [thread(1, 'a')], [1]],
  [
    'none for a thread that its client has left',
    [client(1, 'b | shop')],
    [thread(1, 'a'), thread(2, 'b')],
    [undefined, 1],
  ],
  ['none that runs its own turns', [client(1, 'a | shop', { args: ['--no-daemon'] })], [thread(1, 'a')], [undefined]],
])('finds the client: %s', (_name, clients, threads, expected) => {
  const processes = { named: () => clients, paneTitle: (pid) => clients.find((each) => each.pid === pid).title };
  expect(threads.map((each) => findClient({ processes }, each, threads)?.pid)).toEqual(expected);
});
