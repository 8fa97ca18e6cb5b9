import { expect, it } from 'vitest';
import {
  answer,
  ask,
  BEGUN,
  broke,
  busy,
  complete,
  DONE,
  fail,
  GRACE,
  HOUR,
  ignored,
  listed,
  MINUTE,
  PAGE,
  progress,
  RECORD,
  SECOND,
  send,
  stop,
  stories,
  tell,
} from './story';

const A = { id: 'a' };
const B = { id: 'b', reason: 'question' };
const ASKED = [BEGUN, ask(A)];
const WAITING = 'waiting_for_user: permission';

stories('an ask', {
  'wants the user': [
    ASKED,
    { says: WAITING, attention: 'user_action', event: 'one ask 0', alert: { kind: 'needs_you', at: 3000 } },
  ],
  'may be held': [BEGUN, ask({ holdMs: 500 }), { says: WAITING, alert: { at: 3500 } }],
  'is an event of its own beside another': [ASKED, ask(B), { reason: 'question', event: 'one ask 1' }],
  'with no id is one beside an ask with an id': [ASKED, ask(), { event: 'one ask 1' }],
  'stays when another is answered': [ASKED, ask(B), answer(B), { says: WAITING, turn: { answeredAt: null } }],
  'closes on its answer': [ASKED, answer(A), 'running'],
  'closes with all others': [ASKED, ask(B), answer(), { says: 'running', turn: { closedAsks: ['a', 'b'] } }],
  'closes on an answer in the same instant': [ASKED, answer({ at: 3000 }), 'running'],
  'closes on a snapshot that omits it': [ASKED, ask(B), listed(['a']), WAITING],
  'closes on a snapshot asked for in the same instant': [ASKED, listed([], { requestedAt: 3000 }), 'running'],
  'closes on a new turn': [ASKED, send('two'), 'running'],
  'closes on a failure': [ASKED, fail(), { says: 'blocked: provider', turn: { asks: [] } }],
  'closes on a Stop': [ASKED, stop(), { says: 'inactive: stopped', turn: { asks: [] } }],
  'outlasts a failure that may be retried': [ASKED, fail({ graceMs: MINUTE }), WAITING],
  'outlasts a successful end': [ASKED, complete(), WAITING],
  'outlasts work, if it has an id': [ASKED, progress(), WAITING],
  'outlasts silence and a break': [ASKED, broke('network'), HOUR, WAITING],
  expires: [ASKED, 24 * HOUR, 'unknown: expired'],
  'waits until its deadline': [BEGUN, ask({ ...A, expiresAt: 9000 }), { says: WAITING, deadline: 9000 }],
  'closes at its deadline': [
    BEGUN,
    ask({ ...A, expiresAt: 9000 }),
    6000,
    { says: 'running', deadline: 9000 + 2 * MINUTE },
  ],
  'past its deadline uncovers an older one': [ASKED, ask({ ...B, expiresAt: 5000 }), SECOND, WAITING],
  'with no id closes on work': [BEGUN, ask(), progress({ at: 3000 }), { says: 'running', turn: { closedAsks: [] } }],
  'with no id outlasts earlier work': [BEGUN, ask(), progress({ at: 2500 }), WAITING],
  'with no id closes on an empty snapshot': [BEGUN, ask(), listed([]), 'running'],
  'with no id can come again': [BEGUN, ask(), answer(), ask(), { event: 'one ask 1' }],
  'closes on work where the site cannot go on': [BEGUN, ask({ ...A, closesOnWork: true }), progress(), 'running'],
  'once answered, starts the silence afresh': [
    ASKED,
    HOUR,
    answer(A),
    { says: 'running', deadline: 4000 + HOUR + 2 * MINUTE },
  ],
  'once answered, mends a break': [ASKED, broke('closed'), answer(A), MINUTE, 'running'],
  'answered by a record leaves the break its grace': [
    ASKED,
    broke('closed'),
    MINUTE,
    answer({ ...A, ...RECORD }),
    { says: 'running', deadline: 75_000 },
  ],
  'answered by a stranger’s id leaves the break': [BEGUN, broke('closed'), answer(A), GRACE, 'unknown: no_result'],
  'that a turn ended on lets it run again once answered': [
    ASKED,
    complete(),
    answer({ ...A, at: 4050 }),
    { says: 'running', alert: null },
  ],
  'that a turn ended on is followed by its real end': [
    ASKED,
    complete(),
    answer(A),
    complete({ at: 5000 }),
    'completed',
  ],
  'that a turn ended on is not ended by that pause, told late': [
    ASKED,
    complete(),
    answer(A),
    complete({ at: 4001 }),
    'running',
  ],
  'that a turn ended on, answered elsewhere, leaves it unwatched': [
    ASKED,
    complete(),
    4000,
    listed([], RECORD),
    { says: 'unknown: detached', alert: null, turn: { carriers: [] } },
  ],
  'withdrawn together with the end leaves it finished': [ASKED, complete(), answer({ ...A, at: 4049 }), 'completed'],
  'closed by the same load as the end leaves it finished': [
    ASKED,
    complete(RECORD),
    3000,
    listed([], RECORD),
    'completed',
  ],
  'in history, answered, leaves it history': [complete(RECORD), ask({ ...A, ...RECORD }), answer(A), 'inactive'],
  'that is live opens a turn over history': [complete(RECORD), ask(A), { says: WAITING, alert: { kind: 'needs_you' } }],
  'in a record joins the history': [complete(RECORD), ask({ ...A, ...RECORD }), { says: WAITING, turnId: 'turn-1000' }],
  'with no id in a record is the one that is open': [ASKED, ask(RECORD), { event: 'one ask 0' }],
  'after the end adds no carrier': [DONE, ask({ carrier: 'other' }), { says: WAITING, turn: { carriers: ['tab'] } }],
  'mends a break': [BEGUN, broke('closed'), ask(A), { turn: { break: null } }],
  'is not reopened by a lagging tab': [BEGUN, answer(A), ask(A), 'running'],
  'opens a turn': [ask(A), { says: WAITING, alert: { kind: 'needs_you' } }],
  'in history waits, unannounced': [ask({ ...A, ...RECORD }), { says: WAITING, attention: 'user_action', alert: null }],
  'in history keeps its turn when that is said to run': [
    ask({ ...A, ...RECORD }),
    busy(RECORD),
    { says: WAITING, turnId: 'turn-1000' },
  ],
  'in history that is over gives way to work': [ask({ ...A, ...RECORD }), complete(RECORD), progress(), 'running'],
  'in a record is announced on a turn seen running': [
    BEGUN,
    ask({ ...A, ...RECORD, requestedAt: 1000 }),
    { alert: { kind: 'needs_you' } },
  ],
  'joins a turn that was not sent here, however early': [progress(), ask({ ...A, at: 500 }), WAITING],
  'under new ids joins the open turn': [BEGUN, ask({ ...A, ids: ['z'] }), { says: WAITING, turnId: 'one' }],
  'under new ids opens a turn after an end': [DONE, ask({ ...A, ids: ['z'] }), { says: WAITING, turnId: 'z' }],
  'joins a completed turn': [DONE, ask(A), { says: WAITING, turnId: 'one' }],
  'with an id proves a new turn after a Stop': [BEGUN, stop(), ask(A), { says: WAITING, turnId: 'turn-4000' }],
  'lends no ids to the turn by its answer or a snapshot': [
    ASKED,
    listed(['a'], { ids: ['y'] }),
    answer({ ...A, ids: ['z'] }),
    { turn: { ids: ['one'] } },
  ],
  'counts the time waited': [
    ASKED,
    ask(B),
    answer(),
    ask(),
    2000,
    answer(),
    { turn: { waitedMs: 5000, askedAt: null } },
  ],
  'counts no wait past its deadline': [
    BEGUN,
    ask({ ...A, expiresAt: 4000 }),
    ask({ ...B, expiresAt: 6000 }),
    MINUTE,
    answer(),
    { turn: { waitedMs: 3000 } },
  ],
});

stories('an ask on the page', {
  'is inferred': [BEGUN, ask(PAGE), { says: WAITING, confidence: 'inferred' }],
  'merges with the wire’s': [
    BEGUN,
    ask(PAGE),
    ask(B),
    { reason: 'question', confidence: 'explicit', event: 'one ask 0', since: 3000, turn: { asks: [B] } },
  ],
  'merges with a wire’s that has no id': [BEGUN, ask(PAGE), ask(), { confidence: 'explicit', event: 'one ask 0' }],
  'going after the end leaves it finished': [DONE, ask(PAGE), answer(PAGE), 'completed'],
  'going long after the end leaves it finished too': [DONE, ask(PAGE), MINUTE, answer(PAGE), 'completed'],
  'going after the end may be followed by more work': [
    DONE,
    ask(PAGE),
    answer(PAGE),
    progress({ at: 5000 }),
    'running',
  ],
  'going after the end is not followed by earlier work': [
    DONE,
    ask(PAGE),
    answer(PAGE),
    progress({ at: 4500 }),
    'completed',
  ],
  'may replace another in the same instant': [
    BEGUN,
    ask(PAGE),
    answer(PAGE),
    ask({ ...PAGE, at: 4000 }),
    { event: 'one ask 1' },
  ],
  'closes when its marker goes': [BEGUN, ask(PAGE), answer(PAGE), 'running'],
  'does not make the wire understood': [send(), ask(PAGE), { turn: { wired: false } }],
});

ignored('events about asks', {
  'the same ask': [ASKED, ask(B), ask(A)],
  'the same ask, with no id': [ASKED, ask(), ask()],
  'an ask with no id from before the answer': [BEGUN, ask(), answer(), ask({ at: 4000 })],
  'a marker from before the answer': [BEGUN, ask(), answer(), ask({ ...PAGE, at: 3500 })],
  'an ask that a Stop closed': [ASKED, stop(), ask(A)],
  'an ask with no id after a Stop': [BEGUN, stop(), ask()],
  'an ask from before the send': [send(), ask({ ...A, ...RECORD, requestedAt: 500 })],
  'the marker of the wire’s ask': [ASKED, ask(PAGE)],
  'a marker going, for the wire’s ask': [ASKED, answer(PAGE)],
  'an answer from before the ask': [ASKED, answer({ ...RECORD, requestedAt: 2500 })],
  'a snapshot from before the ask': [ASKED, listed([], { requestedAt: 2500 })],
  'a snapshot, for an ask on the page': [BEGUN, ask(PAGE), listed([])],
  'a snapshot that lists others, for an ask with no id': [BEGUN, ask(), listed(['z'])],
});

const numbered = (count, step) => Array.from({ length: count }, (_, id) => step(`a${id}`));

it('keeps 50 open asks by id, and still waits for the rest once those are answered', () => {
  const asks = numbered(60, (id) => ask({ id }));
  expect(tell(BEGUN, asks).turn.asks).toHaveLength(51);
  expect(
    tell(
      BEGUN,
      asks,
      numbered(50, (id) => answer({ id })),
    ).state,
  ).toBe('waiting_for_user');
});

it('opens none of 1,000 answered asks again when a second tab catches up', () => {
  const answered = numbered(1000, (id) => [ask({ id }), answer({ id })]);
  expect(
    tell(
      BEGUN,
      answered,
      numbered(1000, (id) => ask({ id, carrier: 'second' })),
    ).turn.asks,
  ).toEqual([]);
});

stories('an ask on a turn never seen running', {
  'is history when the page drew it as it loaded': [
    ask({ ...PAGE, atLoad: true }),
    { state: 'waiting_for_user', alert: null },
  ],
  'is news when it appeared later': [ask({ ...PAGE, atLoad: false }), { alert: { kind: 'needs_you' } }],
  'is news when a later poll brings it': [ask({ ...RECORD, id: 'a', atLoad: false }), { alert: { kind: 'needs_you' } }],
});
