import { ask, BEGUN, broke, complete, fail, handOff, ignored, RECORD, stories, TAB } from './story';

const LISTED = { ...RECORD, ifUnwatched: true, carrier: 'other' };
const closed = broke('tab_closed', TAB);
const HANDED_OFF = [...BEGUN, handOff({ id: 'topic' })];

stories('an end that another tab hears', {
  'announces a turn that lost its tab': [HANDED_OFF, closed, complete(LISTED), { alert: { kind: 'finished' } }],
  'may be a failure': [HANDED_OFF, closed, fail(LISTED), 'blocked: provider'],
  'closes the asks that were answered meanwhile': [HANDED_OFF, ask({ id: 'a' }), closed, complete(LISTED), 'completed'],
  'counts for the hand-off that it names': [
    HANDED_OFF,
    closed,
    complete({ ...LISTED, afterHandOff: 'topic' }),
    'completed',
  ],
});

ignored('ends that another tab hears', {
  'on a thread with no turn': [complete(LISTED)],
  'on a turn that a tab carries': [HANDED_OFF, complete(LISTED)],
  'from a list older than the last work': [HANDED_OFF, closed, complete({ ...LISTED, requestedAt: 3000 })],
  'for a hand-off before the last': [HANDED_OFF, handOff(), closed, complete({ ...LISTED, afterHandOff: 'topic' })],
});
