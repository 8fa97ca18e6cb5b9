/** The whole watcher, on the real clock and the system's own notices of changes. */
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { recordHook, recordReport } from '../../../companion/watch/events';
import { Scanner } from '../../../companion/watch/scanner';
import { ReconnectingSocket } from '../../../companion/watch/socket';
import { watchAgents } from '../../../companion/watch/watch';
import { SECRET } from '../../support/scenario';
import { temporaryFolder } from './folder';
import { Receiver } from './receiver';

const PATIENTLY = { timeout: 30_000 };

async function watch(home: string, openThreads = []) {
  const receiver = new Receiver();
  const times = { connectedAt: 0, since: 0 };
  const { onUpdate } = receiver;
  const watcher = watchAgents({ home, env: {}, eventsFolder: join(home, 'events'), openThreads, onUpdate, ...times });
  onTestFinished(() => watcher.close());
  await watcher.ready;
  return receiver;
}

it('gives two watchers every event, from folders that did not exist at the start', async () => {
  const home = temporaryFolder();
  const receivers = [await watch(home), await watch(home)];
  const steps = { send: 'running', ask: 'waiting_for_user', complete: 'completed' };
  for (const [event, state] of Object.entries(steps)) {
    recordReport(join(home, 'events'), { provider: 'tool', session: 'a/b', event, title: 'One\n\u001b line' });
    for (const receiver of receivers) await expect.poll(() => receiver.row('a/b')?.state, PATIENTLY).toBe(state);
  }
  for (const receiver of receivers) {
    expect(receiver.alerts).toEqual(['needs_you', 'finished']);
    expect(receiver.row('a/b').title).toBe('One line');
  }
});

it("is ready with what waited in files, which holds none of a hook's text", async () => {
  const home = temporaryFolder();
  const input = { session_id: 'a', hook_event_name: 'BeforeAgent', prompt: SECRET, cwd: '/work/shop' };
  for (const text of ['not JSON', JSON.stringify(input)]) recordHook(join(home, 'events'), 'gemini-cli', text);
  expect((await watch(home)).row('a')).toMatchObject({ state: 'running', project: 'shop' });
  expect(readFileSync(join(home, 'events/gemini-cli/a.jsonl'), 'utf8')).not.toContain(SECRET);
});

it('answers for every open thread, also one that has left no file', async () => {
  const providers = ['claude-code', 'codex', 'copilot-cli', 'gemini-cli', 'opencode', 'tool'];
  const openThreads = providers.map((provider) => ({ provider, thread: provider }));
  const { entries } = await watch(temporaryFolder(), openThreads);
  expect([...entries.keys()].sort()).toEqual(providers);
});

it('lets a fault in reading one session harm no other', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const receiver = new Receiver();
  const sessions = [
    { id: 'bad', read: () => JSON.parse('{') },
    { id: 'good', read: () => ({ life: 'alive' }) },
  ];
  const times = { connectedAt: 0, since: 0, historyBefore: 0 };
  const scanner = new Scanner({ read: () => sessions, openSessions: [], onUpdate: receiver.onUpdate, ...times });
  onTestFinished(() => scanner.close());
  await scanner.ready;
  expect(receiver.row('bad')).toMatchObject({ state: 'unknown', reason: 'unsupported' });
  expect(receiver.row('good')).toMatchObject({ state: 'inactive' });
});

it('connects to a socket once it is there, whatever its path holds', async () => {
  const folder = join(temporaryFolder(), 'a: b?');
  mkdirSync(folder);
  const received = [];
  const client = { opened: (send) => send({ hello: 1 }), received: (message) => received.push(message) };
  const socket = new ReconnectingSocket(join(folder, 's'), () => client, vi.fn());
  onTestFinished(() => socket.close());
  await expect.poll(() => socket.state, PATIENTLY).toBe('closed');
  const server = createServer().listen(join(folder, 's'));
  onTestFinished(() => void server.close());
  new WebSocketServer({ server }).on('connection', async (peer) => peer.send((await once(peer, 'message'))[0]));
  await expect.poll(() => received, PATIENTLY).toEqual([{ hello: 1 }]);
});
