import { describe, expect, it } from 'vitest';
import { merge } from '../../lib/model/merge';
import { EMPTY_THREAD } from '../../lib/model/thread';
import { ask, busy, complete, DONE, fail, idle, MINUTE, progress, RECORD, send, stop, tell } from './story';

// Made inside each test: Stryker takes a file that fails to load for one that passes.
const provisional = () => tell(5000, send('early'), send('new', { ids: ['new', 'x'], carrier: 'mine' })).thread;
const keys = ({ turn, past }) => [turn, ...past].map(({ key }) => key);

describe('a provisional thread merging into its real one', () => {
  it('leaves it as it was when it has no turn', () => {
    expect(merge(tell(DONE).thread, EMPTY_THREAD)).toEqual(tell(DONE).thread);
  });

  it('brings its turns to an empty one', () => expect(merge(EMPTY_THREAD, provisional())).toEqual(provisional()));

  it('replaces an earlier turn', () => {
    expect(keys(merge(tell(send('zero'), DONE).thread, provisional()))).toEqual(['new', 'one', 'early', 'zero']);
  });

  it('replaces a baseline, however late', () => {
    expect(merge(tell(MINUTE, idle()).thread, provisional()).turn).toEqual(provisional().turn);
  });

  it('is one turn with what was heard under the real id since', () => {
    const { turn } = merge(tell(6000, progress({ ids: ['a'] }), complete()).thread, provisional());
    const carriers = ['tab', 'mine'];
    expect(turn).toMatchObject({
      key: 'a',
      sent: true,
      ids: ['a', 'new', 'x'],
      carriers,
      behind: carriers,
      completion: { at: 8000 },
    });
  });

  it.each([
    ['asks', ask()],
    ['completion', complete()],
    ['failure', fail()],
    ['stop', stop()],
  ])('keeps either side’s %s, under the key that may have been announced', (fact, news) => {
    const [ours, theirs] = [tell(send(), news).thread, tell(progress({ ids: ['a'] }), news).thread];
    expect(merge(tell(busy(RECORD)).thread, ours).turn).toMatchObject({ key: 'one', [fact]: ours.turn[fact] });
    const other = tell(send(), fact === 'stop' ? complete() : stop()).thread;
    expect(merge(theirs, other).turn).toMatchObject({ key: 'one', [fact]: theirs.turn[fact] });
  });

  it('is one turn with an earlier one that shares an id', () => {
    const merged = merge(tell(progress({ ids: ['a', 'x'] })).thread, provisional());
    expect([keys(merged), merged.turn.startedAt]).toEqual([['a', 'early'], 1000]);
  });
});
