/** Each adapter's table of running turns keeps what is live, and says so when it cannot. */
import { afterEach, describe, expect, it, vi } from 'vitest';
import { MAX_LIVE_TURNS } from '../../../lib/providers/shared/bounded';
import { PROVIDERS } from '../../support/providers';
import type { Step } from '../../support/scenario';
import { answered, more, streamed } from '../../support/story';
import * as aistudio from '../aistudio/wire';
import { signalsOf } from '../conformance/traffic';
import * as copilotTasks from '../copilot/tasks';
import * as copilot from '../copilot/wire';
import { channel, final, INPUT, says, setup } from '../gemini/channel-wire';
import * as grok from '../grok/wire';
import * as qwen from '../qwen/wire';

interface Table {
  /** Starts turn `n`. */
  start(n: number): Step[];
  finish(n: number): Step[];
}

const session = (n: number) => channel('JSON', `session-${n}`);

const TABLES: [string, string, Table][] = [
  [
    'gemini',
    'channel sessions',
    {
      start: (n) => [session(n).post(0, [setup(), INPUT])],
      finish: (n) => [session(n).poll(session(n).items(1, final(says(2))), 'close')],
    },
  ],
  [
    'copilot',
    'StreamHub requests',
    {
      start: (n) => [
        copilot.streamHub.sends(copilot.item('chat_request', { chatStreamRequest: { requestId: `r${n}` } })),
      ],
      finish: (n) => [copilot.streamHub.receives(copilot.end('Success', `r${n}`))],
    },
  ],
  [
    'copilot',
    'replies on the older socket',
    {
      start: (n) => [
        copilot.legacy.receives(copilot.event('startMessage', { conversationId: copilot.CHAT, messageId: `m${n}` })),
      ],
      finish: (n) => [copilot.legacy.receives(copilot.event('done', { messageId: `m${n}` }))],
    },
  ],
  [
    'copilot',
    'tasks',
    {
      start: (n) => [copilotTasks.sendTo(`code-${n}`)],
      finish: (n) => [copilotTasks.subscribeTo(`code-${n}`, copilotTasks.wholeTurn('m1')), more('', 'close')],
    },
  ],
  [
    'grok',
    'chats',
    {
      start: (n) => [grok.prompt(`chat-${n}`)],
      finish: (n) => [grok.receives(grok.done('completed', `r${n}`, `chat-${n}`))],
    },
  ],
  [
    'qwen',
    'videos',
    {
      start: (n) => [
        answered(qwen.prompt('t2v'), { data: { messages: [{ extra: { wanx: { task_id: `task-${n}` } } }] } }),
      ],
      finish: (n) => [qwen.videoPoll('success', `task-${n}`)],
    },
  ],
  [
    'aistudio',
    'jobs',
    {
      start: (n) => [aistudio.rpc('GenerateVideo', `["op-${n}"]`)],
      finish: (n) => [aistudio.rpc('GetGenerateVideoOperation', '[true,[[["file"]]]]', 'close', [`op-${n}`])],
    },
  ],
];

const LATER_TURNS = Array.from({ length: MAX_LIVE_TURNS }, (_, index) => index + 1);

function signalsOn(id: string, steps: Step[]) {
  const { adapter, fixtures } = PROVIDERS.find((provider) => provider.id === id);
  return signalsOf(adapter, { name: id, page: fixtures.plainTurns[0].page, steps });
}

afterEach(() => void vi.useRealTimers());

describe.each(TABLES)('%s: %s', (id, _name, { start, finish }) => {
  it('still finishes the oldest turn after a full table of others have ended', async () => {
    const others = LATER_TURNS.flatMap((n) => [...start(n), ...finish(n)]);
    const signals = await signalsOn(id, [...start(0), ...others, ...finish(0)]);
    const oldest = signals.find(({ kind }) => kind === 'send' || kind === 'busy');
    expect(signals.findLast(({ kind }) => kind === 'complete').ids).toContain(oldest.ids[0]);
    expect(signals.filter(({ cause }) => cause === 'over_limit')).toEqual([]);
  });

  it('gives the oldest turn up when all are running', async () => {
    const signals = await signalsOn(id, [0, ...LATER_TURNS].flatMap(start));
    const oldest = signals.find(({ kind }) => kind === 'send' || kind === 'busy');
    expect(signals.find(({ cause }) => cause === 'over_limit').ids).toContain(oldest.ids[0]);
  });
});

it('qwen gives up a turn with more replies than it can follow', async () => {
  const replies = Array.from({ length: 9 }, (_, n) => qwen.created(`r${n}`));
  const signals = await signalsOn('qwen', [streamed(qwen.prompt(), replies)]);
  expect(signals.findLast(({ kind }) => kind === 'break').cause).toBe('over_limit');
});
