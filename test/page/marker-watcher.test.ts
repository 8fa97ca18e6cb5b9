import { expect, it } from 'vitest';
import { MarkerWatcher } from '../../lib/page/marker-watcher';

const IDLE = { turn: 'one', running: false, ended: false, composer: true };
const RUNNING = { ...IDLE, running: true };
const ENDED = { ...IDLE, ended: true };

/** Shows each reading for that long, and returns what was reported. */
function reported(...spells) {
  const evidence = [];
  const watcher = new MarkerWatcher(({ kind, ended }) => evidence.push(ended ? 'ended' : kind), 0);
  let now = 0;
  for (const [reading, duration] of spells) {
    for (const end = now + duration; now < end; now += 100) watcher.look(reading, now, false);
  }
  return evidence;
}

it.each([
  ['a finished page on a cold load', [[ENDED, 9000]], []],
  ['an old error on a cold load', [[{ ...IDLE, failure: 'provider' }, 9000]], []],
  [
    'a turn',
    [
      [RUNNING, 1000],
      [ENDED, 5000],
    ],
    ['marker_on', 'ended'],
  ],
  [
    'a flicker',
    [
      [ENDED, 1000],
      [RUNNING, 200],
      [ENDED, 9000],
    ],
    [],
  ],
  [
    'buttons that appear before the answer is over',
    [
      [RUNNING, 1000],
      [ENDED, 2000],
      [RUNNING, 1000],
    ],
    ['marker_on'],
  ],
  [
    'a stop button that merely goes',
    [
      [RUNNING, 1000],
      [IDLE, 9000],
    ],
    ['marker_on', 'marker_off'],
  ],
  [
    'the last turn’s end marker',
    [
      [ENDED, 1000],
      [{ ...ENDED, running: true }, 1000],
      [ENDED, 9000],
    ],
    ['marker_on', 'marker_off'],
  ],
  [
    'an error beside the end marker',
    [
      [RUNNING, 1000],
      [{ ...ENDED, failure: 'provider' }, 9000],
    ],
    ['marker_on', 'fail', 'marker_off'],
  ],
  [
    'an ask beside the end marker',
    [
      [RUNNING, 1000],
      [{ ...ENDED, ask: 'question' }, 9000],
    ],
    ['marker_on', 'ask'],
  ],
  [
    'an ask that is answered',
    [
      [{ ...RUNNING, ask: 'permission' }, 1000],
      [RUNNING, 1000],
    ],
    ['marker_on', 'ask', 'answer'],
  ],
  [
    'one card after another',
    [
      [{ ...RUNNING, ask: 'permission' }, 1000],
      [{ ...RUNNING, ask: 'question' }, 1000],
    ],
    ['marker_on', 'ask', 'answer', 'ask'],
  ],
])('%s', (_, spells, expected) => expect(reported(...spells)).toEqual(expected));
