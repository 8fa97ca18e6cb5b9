import { expect, it } from 'vitest';
import { summarise } from '../../lib/model/summary';
import { answer, ask, BEGUN, broke, CLOCKS, complete, DONE, fail, HOUR, MINUTE, TAB, tell } from './story';

it.each([
  ['a finished turn, long expired', [DONE, 13 * HOUR], false, ['completed', null, 2000, 0]],
  ['a finished turn that was replaced', [DONE], true, ['completed', null, 2000, 0]],
  ['a running turn', [BEGUN, MINUTE], false, ['running', null, 61_000, 0]],
  ['a running turn that was replaced', [BEGUN], true, ['unknown', 'no_result', 1000, 0]],
  ['a turn that waited', [BEGUN, ask(), MINUTE, answer(), fail()], false, ['blocked', 'provider', 3000, 61_000]],
  ['a turn that waits', [BEGUN, ask(), MINUTE], false, ['waiting_for_user', 'permission', 2000, MINUTE]],
  [
    'an ask that the next turn answered',
    [BEGUN, ask(), complete(), MINUTE],
    true,
    ['inactive', 'answered', 2000, 61_000],
  ],
  ['an ask that expired', [BEGUN, ask(), 30 * HOUR], false, ['waiting_for_user', 'permission', 2000, 24 * HOUR]],
  ['an ask past its deadline', [BEGUN, ask({ expiresAt: 8000 }), MINUTE], false, ['running', null, 57_000, 5000]],
  [
    'a turn whose tab closed',
    [BEGUN, MINUTE, broke('tab_closed', TAB), HOUR],
    false,
    ['unknown', 'tab_closed', 62_000, 0],
  ],
  ['a stalled turn', [BEGUN, HOUR], false, ['stalled', 'silence_timeout', 1000, 0]],
  [
    'a turn that stalled after an answer',
    [BEGUN, ask(), answer(), HOUR],
    false,
    ['stalled', 'silence_timeout', 2000, 1000],
  ],
])('summarises %s', (_, steps, replaced, [state, reason, ranMs, waitedMs]) => {
  const { turn, now } = tell(steps);
  expect(summarise(turn, now, CLOCKS, replaced)).toEqual({ state, reason, startedAt: 1000, ranMs, waitedMs });
});

it('stops counting the wait when the ask is dismissed', () => {
  const { turn, now } = tell(BEGUN, ask(), HOUR);
  expect(summarise(turn, now, CLOCKS, false, 10_000).waitedMs).toBe(7000);
});
