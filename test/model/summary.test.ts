import { expect, it } from 'vitest';
import { summarise } from '../../lib/model/summary';
import { answer, ask, BEGUN, CLOCKS, DONE, fail, HOUR, MINUTE, tell } from './story';

it.each([
  ['a finished turn, long expired', [DONE, 13 * HOUR], false, ['completed', null, 2000, 0]],
  ['a finished turn that was replaced', [DONE], true, ['completed', null, 2000, 0]],
  ['a running turn', [BEGUN, MINUTE], false, ['running', null, 61_000, 0]],
  ['a running turn that was replaced', [BEGUN], true, ['unknown', 'no_result', 1000, 0]],
  ['a turn that waited', [BEGUN, ask(), MINUTE, answer(), fail()], false, ['blocked', 'provider', 3000, 61_000]],
  ['a turn that waits', [BEGUN, ask(), MINUTE], false, ['waiting_for_user', 'permission', 2000, MINUTE]],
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
