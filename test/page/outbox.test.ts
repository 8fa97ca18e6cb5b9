import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Outbox } from '../../lib/page/outbox';
import { ask, complete, listed, progress, RECORD, send } from '../model/story';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Reports each in turn, that far apart, and returns the kinds in each batch that has left by then. */
async function batches(evidence, interval = 10) {
  const left = [];
  const outbox = new Outbox({
    emit: (signals) => left.push(signals.flatMap(({ kind }) => (kind === 'describe' ? [] : kind)).join()),
    description: (thread) => ({ kind: 'describe', thread }),
    reported() {},
  });
  for (const each of evidence) {
    outbox.report({ ...each, thread: 'a', at: Date.now() });
    await vi.advanceTimersByTimeAsync(interval);
  }
  return left;
}

it('lets a stream’s progress out once a second, and its end at once', async () => {
  expect(await batches([send(), ...Array(250).fill(progress()), complete()])).toEqual([
    'send',
    'progress',
    'progress',
    'progress,complete',
  ]);
});

it('lets work out at once where it may revoke an ask', async () => {
  expect(await batches([send(), ask(), progress()])).toEqual(['send', 'ask', 'progress']);
});

it('does not send the same history twice, unless something has happened since', async () => {
  const history = complete(RECORD);
  expect(await batches([history, history, send(), history], 2000)).toEqual(['complete', 'send', 'complete']);
  expect(await batches([listed([]), listed([]), ask(), listed([])])).toEqual(['asks_listed', 'ask', 'asks_listed']);
});

it('sends a list again if the first was requested before an ask, which it could not close', async () => {
  const early = { ...listed([]), requestedAt: Date.now() + 5 };
  expect(await batches([send(), ask(), early, listed([]), listed([])])).toEqual([
    'send',
    'ask',
    'asks_listed',
    'asks_listed',
  ]);
});
