import {
  ask,
  BEGUN,
  broke,
  complete,
  fail,
  HOUR,
  ignored,
  MINUTE,
  markerOff,
  markerOn,
  PAGE,
  progress,
  quiet,
  send,
  stop,
  stories,
  TAB,
  UNREAD,
} from './story';

const FLOWING = [send('key', UNREAD), progress(UNREAD)];
const QUIET = [...FLOWING, quiet()];
const WENT_QUIET = {
  says: 'stalled: went_quiet',
  confidence: 'inferred',
  alert: { kind: 'went_quiet' },
  event: 'key quiet 1',
};

stories('traffic that cannot be read', {
  runs: [FLOWING, { says: 'running', confidence: 'inferred' }],
  'goes quiet, and never finishes': [QUIET, HOUR, WENT_QUIET],
  'expires like a stall': [QUIET, 2 * HOUR, 'unknown: expired'],
  'runs again with more activity': [QUIET, progress(UNREAD), 'running'],
  'goes quiet again as a new event': [QUIET, progress(UNREAD), quiet(), { event: 'key quiet 2' }],
  'stays quiet when its tab closes': [QUIET, broke('left', TAB), broke('tab_closed', TAB), MINUTE, WENT_QUIET],
  'is not quiet while a running marker shows': [FLOWING, markerOn(), quiet(), 'running'],
  'is quiet once that marker goes': [
    FLOWING,
    markerOn(),
    quiet(),
    progress(PAGE),
    markerOff(),
    MINUTE,
    'stalled: went_quiet',
  ],
  'is quiet when the marker went first': [FLOWING, markerOn(), markerOff(), quiet(), MINUTE, 'stalled: went_quiet'],
  'is finished by an end marker': [FLOWING, markerOn(), quiet(), markerOff({ ended: true }), 'completed'],
  'answers no ask': [FLOWING, ask(PAGE), progress(UNREAD), quiet(), 'waiting_for_user: permission'],
  'is blocked by an error status': [FLOWING, fail(UNREAD), 'blocked: provider'],
  'is stopped by the user': [FLOWING, stop(UNREAD), 'inactive: stopped'],
});

stories("the user's send", {
  'is one turn with the request that follows it': [
    send('key', UNREAD),
    send('request'),
    complete({ ids: ['request'] }),
    { says: 'completed', turnId: 'key' },
  ],
  'starts a new turn after one went quiet': [QUIET, send('next', UNREAD), { says: 'running', turnId: 'next' }],
  'says at once that nothing followed it': [
    send('key', UNREAD),
    broke('unsupported', UNREAD),
    { says: 'unknown: unsupported', alert: { kind: 'lost_track', at: 2000 } },
  ],
  'recovers when something follows late': [
    send('key', UNREAD),
    broke('unsupported', UNREAD),
    progress(UNREAD),
    'running',
  ],
  'is followed by a running marker': [send('key', UNREAD), markerOn(), broke('unsupported', UNREAD), 'running'],
});

ignored('signs of unread traffic', {
  'quiet on a turn that is understood': [BEGUN, quiet()],
  'bytes on a turn that is understood': [BEGUN, progress(UNREAD)],
  'bytes with no send': [progress(UNREAD)],
  'bytes after an end marker': [FLOWING, markerOn(), markerOff({ ended: true }), progress(UNREAD)],
});
