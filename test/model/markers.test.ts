import {
  ask,
  BEGUN,
  broke,
  complete,
  DONE,
  fail,
  GRACE,
  ignored,
  MINUTE,
  markerOff,
  markerOn,
  PAGE,
  progress,
  send,
  stop,
  stories,
} from './story';

const ENDED = markerOff({ ended: true });
const PROMPTED = markerOn({ prompted: true });

stories('markers, where the wire says nothing', {
  'start a turn': [
    markerOn(),
    { says: 'running', confidence: 'inferred', stallAfterMs: 15 * MINUTE, turn: { wired: false, behind: [] } },
  ],
  'complete it': [
    markerOn(),
    ENDED,
    { says: 'completed', confidence: 'inferred', alert: { at: 2000 }, turn: { marked: false } },
  ],
  'give no result when the stop button merely goes': [
    markerOn(),
    markerOff(),
    GRACE,
    { says: 'unknown: no_result', source: 'page' },
  ],
  'date that by its first going': [markerOn(), markerOff(), markerOff(), { deadline: 12_000 }],
  'complete it when the end marker comes late': [markerOn(), markerOff(), MINUTE, ENDED, 'completed'],
  'go on after a gap': [markerOn(), markerOff(), PROMPTED, MINUTE, { says: 'running', turnId: 'turn-1000' }],
  'keep it alive as the page changes': [
    markerOn(),
    14 * MINUTE,
    progress(PAGE),
    14 * MINUTE,
    { says: 'running', turn: { wired: false } },
  ],
  'join the send that follows them': [
    markerOn(),
    send(),
    { turnId: 'turn-1000', turn: { sent: true, wired: false, phase: 'streaming' } },
  ],
  'give way to a send after their end': [markerOn(), ENDED, send(), { turnId: 'one' }],
  'give way to a send after a break': [markerOn(), markerOff(), send(), { turnId: 'one' }],
  'decide a turn whose answer is not understood': [
    send(),
    markerOn({ at: 1000 }),
    broke('closed'),
    MINUTE,
    ENDED,
    'completed',
  ],
  'keep such a turn running when its request closes': [send(), markerOn(), broke('closed'), MINUTE, 'running'],
  'take over after its request closed': [send(), broke('closed'), markerOn(), MINUTE, 'running'],
  'do not undo a network error': [send(), markerOn(), broke('network'), ENDED, GRACE, 'blocked: network'],
  'do not undo a limit of ours': [send(), broke('over_limit'), markerOn(), 'unknown: over_limit'],
  'complete nothing that they never showed running': [send(), ENDED, 'running'],
  'complete nothing after an unmarked close': [send(), broke('closed'), ENDED, GRACE, 'unknown: no_result'],
  'complete nothing after the user left': [
    markerOn(),
    markerOff(),
    markerOn(),
    broke('left', PAGE),
    markerOff(),
    ENDED,
    GRACE,
    'unknown: detached',
  ],
  'do not make the wire understood by a failure': [
    markerOn(),
    fail(PAGE),
    { says: 'blocked: provider', turn: { wired: false } },
  ],
  'start the next turn': [markerOn(), ENDED, markerOn(), { says: 'running', turnId: 'turn-3000' }],
  'give way to the wire’s end': [markerOn(), ENDED, complete(), { confidence: 'explicit' }],
  'give way to the wire’s work': [
    markerOn(),
    ENDED,
    progress({ at: 2000 }),
    { says: 'running', confidence: 'explicit' },
  ],
  'hold against work from before their end': [
    send(),
    markerOn(),
    ENDED,
    progress({ ids: ['one'], at: 2500 }),
    'completed',
  ],
});

stories('markers, where the wire accounts for the turn', {
  'do not end it': [send(), markerOn(), progress(), ENDED, MINUTE, 'running'],
  'do not end it after a break': [send(), markerOn(), progress(), broke('closed'), ENDED, GRACE, 'unknown: no_result'],
  'do not hide a break by showing it running': [
    send(),
    markerOn(),
    progress(),
    broke('closed'),
    GRACE,
    'unknown: no_result',
  ],
  'may add a failure': [DONE, fail(PAGE), { says: 'blocked: provider', turn: { wired: true } }],
  'start a turn that the user prompted': [DONE, PROMPTED, { says: 'running', turnId: 'turn-4000' }],
  'start a prompted turn over a late ask': [DONE, ask(), PROMPTED, 'running'],
  'start a turn once the page has caught up': [DONE, markerOff(), markerOn(), 'running'],
  'start a turn once the page has drawn the end': [BEGUN, ENDED, complete(), markerOn(), 'running'],
  'start a turn in a tab that never had the traffic': [DONE, markerOn({ carrier: 'other' }), 'running'],
});

ignored('markers', {
  'a hidden tab catching up': [DONE, markerOn()],
  'a tab catching up after a pause in the turn': [BEGUN, markerOff(), complete(), markerOn()],
  'a prompted marker on an open turn': [BEGUN, PROMPTED],
  'a marker on coming back to a broken turn': [BEGUN, broke('closed'), PROMPTED],
  'an unprompted marker beside a late ask': [DONE, ask(), markerOn({ carrier: 'other' })],
  'a marker from the instant of the end': [DONE, markerOn({ prompted: true, at: 3000 })],
  'a marker from before the turn': [progress(), broke('closed'), markerOn({ prompted: true, at: 999 })],
  'page changes on a wired turn': [BEGUN, progress(PAGE)],
  'page changes after the end': [markerOn(), ENDED, progress(PAGE)],
  'page changes from earlier': [markerOn(), progress(PAGE), progress({ ...PAGE, at: 1500 })],
  'an end marker on a cold load': [ENDED],
});

stories('a turn that only markers opened', {
  'is stopped by a Stop under any id': [
    markerOn(),
    stop({ ids: ['reply'] }),
    markerOff({ ended: true }),
    'inactive: stopped',
  ],
  'is blocked by a failure under any id': [markerOn(), fail({ ids: ['reply'] }), 'blocked: provider'],
  'is not finished by an end under an unknown id': [markerOn(), complete({ ids: ['reply'] }), 'running'],
});

stories('a running marker that a page draws as it loads', {
  'leaves a known failure standing': [
    BEGUN,
    fail(),
    markerOn({ carrier: 'reloaded', atLoad: true }),
    'blocked: provider',
  ],
  'opens a turn where no end is known': [markerOn({ atLoad: true }), 'running'],
  'opens a turn that the user prompted': [BEGUN, fail(), markerOn({ atLoad: true, prompted: true }), 'running'],
});
