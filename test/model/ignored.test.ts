import { expect, it } from 'vitest';
import { applyObservation } from '../../lib/model/reduce';
import { IGNORE_REASONS } from '../../lib/model/vocabulary';
import { ask, BEGUN, broke, complete, DONE, markerOn, progress, RECORD, send, tell } from './story';

const CASES = [
  ['no_turn', 'a live end', [], complete()],
  ['no_turn', 'a break', [], broke('closed')],
  ['older_turn', "the first turn's end", [...BEGUN, send('two')], complete({ ids: ['one'] })],
  ['unknown_id', 'an end', BEGUN, complete({ ids: ['other'] })],
  ['unknown_id', 'a break', BEGUN, broke('closed', { ids: ['other'] })],
  ['before_turn', 'an end requested before the send', BEGUN, complete({ ...RECORD, requestedAt: 1 })],
  ['before_turn', 'an ask requested before the send', BEGUN, ask({ ...RECORD, requestedAt: 1 })],
  ['before_end', 'a late chunk', DONE, progress({ at: 2500 })],
  ['turn_ended', 'a trailing chunk', DONE, progress()],
  ['traffic_decides', 'a running marker', BEGUN, markerOn()],
  ['drawn_at_load', 'a leftover marker', DONE, markerOn({ carrier: 'reloaded', atLoad: true })],
  ['not_awaited', "a list's end for a carried turn", BEGUN, complete({ ...RECORD, ifUnwatched: true })],
  ['duplicate', 'a send', BEGUN, send()],
  ['duplicate', 'an ask', [...BEGUN, ask({ id: 'a' })], ask({ id: 'a' })],
];

it.each(CASES)('gives the reason %s for %s', (reason, _, before, observation) => {
  const { thread, now } = tell(before);
  const result = applyObservation(thread, { at: now + 1000, ...observation });
  expect(result.ignored).toBe(reason);
  expect(result.thread).toBe(thread);
});

it('has a case for every reason', () => {
  expect(new Set(CASES.map(([reason]) => reason))).toEqual(new Set(IGNORE_REASONS));
});

it('gives no reason for evidence that counts', () => {
  const { thread, now } = tell(BEGUN);
  expect(applyObservation(thread, { at: now + 1000, ...complete() }).ignored).toBeNull();
});
