import { Readable } from 'node:stream';
import { describe, expect, it, vi } from 'vitest';
import { frame, readMessages } from '../../companion/host/framing';
import { Outbox } from '../../companion/host/outbox';
import { Presence } from '../../companion/host/presence';
import { parseHostMessage } from '../../lib/messages/companion-schema';

async function read(chunks: Buffer[]) {
  const messages: unknown[] = [];
  for await (const message of readMessages(Readable.from(chunks))) messages.push(message);
  return messages;
}

const signal = (kind, thread = 's') => ({ kind, thread, source: 'hook', ids: ['t'], at: 1, phase: 'thinking' });
const update = (thread, ...signals) => ({ provider: 'acme', thread, live: true, signals });
const turn = () => new Promise((resolve) => setImmediate(() => setImmediate(resolve)));

describe('framing', () => {
  it('reads messages wherever the stream is split', async () => {
    const bytes = Buffer.concat([frame({ title: '작업' }), frame(2)]);
    for (let at = 1; at < bytes.length; at += 1) {
      expect(await read([bytes.subarray(0, at), bytes.subarray(at)])).toEqual([{ title: '작업' }, 2]);
    }
  });

  it('refuses text that a person typed', async () => {
    await expect(read([Buffer.from('hello\n')])).rejects.toThrow('not a native message');
  });
});

describe('the outbox', () => {
  function outbox() {
    const sent: ReturnType<typeof parseHostMessage>[] = [];
    const box = new Outbox(
      (message) => sent.push(parseHostMessage(message)),
      async () => [],
    );
    const take = async () => {
      await turn();
      return sent
        .splice(0)
        .map((each) => (each?.type === 'update' ? `${each.thread}:${each.signals.length}` : each?.type));
    };
    return { box, take };
  }

  it('holds the catch-up until it is whole, and news until the last transaction is acknowledged', async () => {
    const { box, take } = outbox();
    box.add(update('a'));
    expect(await take()).toEqual([]);
    box.open();
    expect(await take()).toEqual(['a:0', 'commit']);
    box.add(update('b'));
    box.acknowledge(7);
    expect(await take()).toEqual([]);
    box.acknowledge(1);
    expect(await take()).toEqual(['b:0', 'commit']);
    box.acknowledge(2);
    expect(await take()).toEqual([]);
  });

  it('sends a long turn in parts, within one transaction', async () => {
    const { box, take } = outbox();
    box.add(update('s', ...Array(120).fill(signal('progress'))));
    box.open();
    expect(await take()).toEqual(['s:50', 's:50', 's:20', 'commit']);
  });
});

it('drops from an update what is no signal of that session', () => {
  const signals = [
    { ...signal('complete'), answer: 'text' },
    signal('complete', 'other'),
    { kind: 'rename', thread: 's', to: 'x' },
    5,
  ];
  const parsed = parseHostMessage({ type: 'update', ...update('s', ...signals), cwd: '/home/me' });
  expect(parsed).toEqual({
    type: 'update',
    ...update('s', { kind: 'complete', thread: 's', source: 'hook', ids: ['t'], at: 1 }),
  });
});

describe('presence', () => {
  const terminalOf = async () => ({ tty: null, pid: null, env: {} });

  it('looks at news, and not at mere progress', async () => {
    const presence = new Presence({ terminalOf, thereAt: async (all) => all.map(() => 5) }, () => {});
    expect(await presence.inFront([update('s', signal('progress'))])).toEqual([]);
    expect(await presence.inFront([update('s', signal('complete'))])).toEqual([
      { provider: 'acme', thread: 's', thereAt: 5 },
    ]);
  });

  it('does not let a stuck terminal hold up news', async () => {
    const presence = new Presence({ terminalOf, thereAt: () => new Promise(() => {}) }, () => {});
    expect(await presence.inFront([update('s', signal('ask'))])).toEqual([]);
  });

  it('tells when the user leaves a pane that has attention', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    let thereAt: number | null = 5;
    const onChange = vi.fn();
    const presence = new Presence({ terminalOf, thereAt: async (all) => all.map(() => thereAt) }, onChange);
    presence.attend([{ provider: 'acme', thread: 's' }]);
    await turn();
    thereAt = null;
    vi.advanceTimersToNextTimer();
    await turn();
    vi.useRealTimers();
    expect(onChange).toHaveBeenCalledTimes(2);
    expect(await presence.inFront([])).toEqual([]);
  });
});
