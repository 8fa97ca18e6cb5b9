import {
  answer,
  ask,
  BEGUN,
  broke,
  busy,
  complete,
  DONE,
  fail,
  HOUR,
  handOff,
  idle,
  ignored,
  MINUTE,
  PAGE,
  progress,
  RECORD,
  SECOND,
  send,
  stop,
  stories,
} from './story';

const RETRYING = fail({ graceMs: 30 * SECOND });
const DOUBTED = [DONE, 59 * SECOND, busy(RECORD)];

stories('a completion', {
  'is news': [
    DONE,
    { says: 'completed', attention: 'informational', event: 'one completed 1', alert: { kind: 'finished', at: 3000 } },
  ],
  'may be held': [BEGUN, complete({ holdMs: 500 }), { says: 'completed', alert: { at: 3500 } }],
  'lasts twelve hours': [DONE, 12 * HOUR - 1, { says: 'completed', deadline: 3000 + 12 * HOUR }],
  'then expires': [
    [DONE, 12 * HOUR],
    {
      says: 'inactive: expired',
      confidence: 'inferred',
      source: 'wire',
      activityAt: 3000,
      event: null,
      deadline: null,
    },
  ],
  'holds when the clock reads earlier': [DONE, -2 * SECOND, 'completed'],
  'mends a break': [BEGUN, broke('closed'), complete(), { says: 'completed', turn: { break: null } }],
  'shows that the wire is understood': [send(), complete(), { turn: { wired: true } }],
  'gives way to a hand-off': [DONE, handOff(), { says: 'running', stallAfterMs: 15 * MINUTE }],
  'after more work is a new event': [DONE, handOff(), complete(), { event: 'one completed 2' }],
  'gives way to a failure': [DONE, fail(), 'blocked: provider'],
  'gives way to a Stop': [DONE, stop(), 'inactive: stopped'],
  'is contradicted by a record a minute later': [
    DOUBTED,
    {
      says: 'unknown: contradictory',
      event: 'one completed 1',
      attention: 'informational',
      alert: null,
      since: 63_000,
    },
  ],
  'is doubted from the first such record': [DOUBTED, busy(RECORD), { since: 63_000 }],
  'in doubt expires as unknown': [DOUBTED, 12 * HOUR, 'unknown: expired'],
  'in doubt is settled by a later end': [DOUBTED, complete(RECORD), { says: 'completed', since: 3000 }],
  'in doubt is settled by an end in the same instant': [DOUBTED, complete({ at: 63_000 }), 'completed'],
  'in doubt is not settled by its own replay': [DOUBTED, complete({ at: 3000 }), 'unknown: contradictory'],
  'repeated does not withdraw a later failure': [DONE, RETRYING, complete(), 30 * SECOND, 'blocked: provider'],
});

stories('a failure', {
  'is urgent': [
    [BEGUN, fail({ reason: 'auth' })],
    {
      says: 'blocked: auth',
      attention: 'urgent_recovery',
      event: 'one failed 1',
      alert: { kind: 'blocked', at: 3000 },
      resetAt: null,
    },
  ],
  'holds when the clock reads earlier': [BEGUN, fail(), -2 * SECOND, 'blocked: provider'],
  'is not undone by work that the clock dates earlier': [
    BEGUN,
    fail(),
    progress({ ids: ['one'], at: 2500 }),
    'blocked: provider',
  ],
  'shows that the wire is understood': [send(), fail(), { turn: { wired: true } }],
  expires: [BEGUN, fail(), 12 * HOUR, 'unknown: expired'],
  'lasts until its limit resets': [
    BEGUN,
    fail({ resetAt: HOUR }),
    { says: 'blocked: provider', resetAt: HOUR, deadline: HOUR },
  ],
  'is over once the limit has reset': [
    BEGUN,
    fail({ resetAt: 4000 }),
    SECOND,
    { says: 'inactive: expired', resetAt: 4000 },
  ],
  'is not hidden by a reset time that has passed': [
    BEGUN,
    fail({ resetAt: 3000 }),
    { says: 'blocked: provider', resetAt: null },
  ],
  'learns its reset time later': [
    BEGUN,
    fail(),
    fail({ reason: 'rate_limit', resetAt: HOUR }),
    { reason: 'rate_limit', resetAt: HOUR, since: 3000 },
  ],
  'on the page is corrected by the wire': [
    BEGUN,
    fail(PAGE),
    fail({ reason: 'auth' }),
    { reason: 'auth', source: 'wire' },
  ],
  'gives way to a Stop': [BEGUN, fail(), stop(), { says: 'inactive: stopped', alert: null }],
  'waits while the page may retry': [BEGUN, RETRYING, { says: 'running', deadline: 33_000 }],
  'holds once the retry is overdue': [BEGUN, RETRYING, 30 * SECOND, { says: 'blocked: provider', since: 33_000 }],
  'is final in the instant that the retry is overdue': [BEGUN, RETRYING, 29 * SECOND, progress(), 'blocked: provider'],
  'is withdrawn by work': [BEGUN, RETRYING, progress(), MINUTE, 'running'],
  'is withdrawn by a status': [BEGUN, RETRYING, busy({ requestedAt: 3000 }), MINUTE, 'running'],
  'is withdrawn by an end': [BEGUN, RETRYING, complete(), MINUTE, 'completed'],
  'that is final cuts the wait short': [BEGUN, RETRYING, fail({ reason: 'auth' }), 'blocked: auth'],
  'about to hold is not called a stall': [BEGUN, 110 * SECOND, RETRYING, 20 * SECOND, 'running'],
});

stories('a Stop', {
  'is silent and final': [BEGUN, stop(), 48 * HOUR, { says: 'inactive: stopped', attention: 'none', deadline: null }],
  'on the page ends a running turn': [BEGUN, stop(PAGE), 'inactive: stopped'],
  'on the page ends a late ask': [DONE, ask(), stop(PAGE), 'inactive: stopped'],
});

ignored('events after an end', {
  'the same completion': [DONE, complete()],
  'a trailing chunk': [DONE, progress()],
  'a chunk that trails an answer from before the end': [BEGUN, ask(), answer(), complete({ at: 4000 }), progress()],
  'a hand-off that is known': [BEGUN, handOff(), complete(), handOff({ carrier: 'other' })],
  'a late live status of the same turn': [DONE, 2 * MINUTE, busy({ ids: ['one'] })],
  'a late record, after an end that was a record’s': [
    BEGUN,
    complete(RECORD),
    2 * MINUTE,
    busy({ ...RECORD, ids: ['one'] }),
  ],
  'a completion after a failure': [BEGUN, fail(), complete()],
  'work after a failure': [BEGUN, fail(), progress()],
  'work after a failure and an answer': [BEGUN, ask({ id: 'a' }), fail({ at: 2500 }), progress()],
  'work after a failure that followed an answer': [DONE, ask(PAGE), answer(PAGE), fail({ at: 4500 }), progress()],
  'a hand-off after a failure': [BEGUN, fail(), handOff()],
  'a second failure': [BEGUN, fail(), fail({ reason: 'auth' })],
  'a second reset time': [BEGUN, fail({ resetAt: HOUR }), fail({ resetAt: 2 * HOUR })],
  'the page’s word on a failure': [BEGUN, fail(PAGE), fail({ ...PAGE, reason: 'auth' })],
  'a second failure while the page retries': [BEGUN, RETRYING, RETRYING],
  'a status from before the failure': [BEGUN, RETRYING, busy({ ...RECORD, requestedAt: 2500 })],
  'a second Stop': [BEGUN, stop(), stop()],
  'a completion after a Stop': [BEGUN, stop(), complete()],
  'work after a Stop on the page': [BEGUN, stop(PAGE), progress()],
  'a stale stop button': [DONE, stop(PAGE)],
  'history that calls a failure a Stop': [BEGUN, fail(), stop(RECORD)],
  'a break': [DONE, broke('network')],
  'word that nothing runs': [DONE, idle()],
});

const RETRIED = [send('one', { ids: ['one', 'prompt'] }), complete(), send('two', { ids: ['two', 'prompt'] })];

stories('a record that names a retry by the prompt that it shares', {
  'is the old answer if it was requested before the retry': [
    RETRIED,
    complete({ ...RECORD, ids: ['prompt'], requestedAt: 2500 }),
    'running',
  ],
  'ends it if it was requested after': [
    RETRIED,
    complete({ ...RECORD, ids: ['prompt'], requestedAt: 3500 }),
    'completed',
  ],
});
