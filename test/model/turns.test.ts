import { describe, expect, it } from 'vitest';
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
  TAB,
  tell,
} from './story';

stories('a turn', {
  'is unknown with no evidence': [
    { says: 'unknown: no_evidence', confidence: 'fallback', source: 'heuristic', attention: 'none', deadline: null },
  ],
  'runs from its send': [
    send(),
    {
      says: 'running',
      confidence: 'explicit',
      turnId: 'one',
      since: 1000,
      event: null,
      turn: { sent: true, wired: false },
    },
  ],
  'takes its phase from the send': [send('one', { phase: 'background' }), { stallAfterMs: HOUR }],
  'starts from nothing': [send(), { thread: { past: [] }, turn: { handOffs: [] } }],
  'is dated by its newest work': [BEGUN, progress(), { since: 1000, activityAt: 3000, source: 'wire' }],
  'is opened by work alone': [progress(), { says: 'running', turnId: 'turn-1000', turn: { sent: false, ids: [] } }],
  'is opened by a status': [busy(RECORD), { says: 'running', confidence: 'explicit', stallAfterMs: 2 * MINUTE }],
  'is opened by a hand-off': [handOff(), 'running'],
  'gathers aliases': [
    send(),
    progress({ ids: ['a'] }),
    progress({ ids: ['a', 'b'] }),
    complete({ ids: ['b'] }),
    'completed',
  ],
  'has the confidence `fallback` with a bad time': [send(), complete({ undated: true }), { confidence: 'fallback' }],
  'is replaced by a send': [BEGUN, send('two'), { turnId: 'two', thread: { past: [{ key: 'one', ids: ['one'] }] } }],
  'is replaced by a send in the same instant': [send(), send('two', { at: 1000 }), { turnId: 'two' }],
  'is replaced by a send with no id': [DONE, send('', { ids: [] }), { says: 'running', turnId: 'turn-4000' }],
  'is not replaced by a send that it overtook': [
    [send('two'), send('one', { at: 500 }), complete({ ids: ['one'] })],
    { says: 'running', turnId: 'two', thread: { past: [{ key: 'one' }] } },
  ],
  'adopts the send that another tab’s stream outran': [
    [progress({ ids: ['a'], phase: 'thinking' }), send('one', { at: 500, carrier: 'other' })],
    { turnId: 'a', turn: { sent: true, wired: true, phase: 'thinking', carriers: ['tab', 'other'] } },
  ],
  'stays failed when its send comes late': [progress(), fail(), send('one', { at: 500 }), 'blocked: provider'],
  'that was never sent here gives way to a later send': [progress(), send(), { turnId: 'one' }],
  'that was never sent here gives way to a send in its first instant': [
    progress(),
    send('one', { at: 1000 }),
    { turnId: 'one' },
  ],
  'takes a reused id from an older one': [
    [send('one', { ids: ['one', 'x'] }), complete(), send('two', { ids: ['two', 'x'] }), complete({ ids: ['x'] })],
    { says: 'completed', turnId: 'two' },
  ],
  'is the one whose key is named, beside an older key': [
    DONE,
    send('two'),
    complete({ ids: ['one', 'two'] }),
    'completed',
  ],
  'is opened by work under new ids after an end': [DONE, progress({ ids: ['b'] }), { says: 'running', turnId: 'b' }],
  'is opened by new ids in the instant of the end': [DONE, progress({ ids: ['b'], at: 3000 }), { turnId: 'b' }],
  'takes work that was asked for in the instant of its send': [
    send(),
    busy({ ...RECORD, requestedAt: 1000 }),
    { turn: { wired: true } },
  ],
  'that was not sent here takes earlier work': [
    progress(),
    progress({ ids: ['a'], at: 500 }),
    { turn: { ids: ['a'] } },
  ],
  'is opened by a live status after an end': [DONE, busy(), { says: 'running', turnId: 'turn-4000' }],
  'is opened by a status after an end that was a record’s': [BEGUN, complete(RECORD), busy(RECORD), 'running'],
  'is opened by a status a minute after a failure': [BEGUN, fail(), 59 * SECOND, busy(RECORD), 'running'],
  'that was lost a minute ago gives way to strange work': [
    BEGUN,
    broke('closed'),
    59 * SECOND,
    progress({ ids: ['z'] }),
    { turnId: 'z' },
  ],
  'that was lost just now takes strange work': [
    BEGUN,
    broke('closed'),
    58 * SECOND,
    progress({ ids: ['z'] }),
    { turnId: 'one' },
  ],
  'that was lost long ago takes work with no ids': [BEGUN, broke('closed'), 2 * MINUTE, progress(), { turnId: 'one' }],
  'that was lost long ago takes a strange status': [
    BEGUN,
    broke('closed'),
    2 * MINUTE,
    busy({ ids: ['z'] }),
    { turnId: 'one' },
  ],
  'that was lost with an ask open keeps it': [
    BEGUN,
    ask({ id: 'a' }),
    broke('closed'),
    2 * MINUTE,
    progress({ ids: ['z'] }),
    { turnId: 'one' },
  ],
  'is carried again after an update': [BEGUN, broke('tab_closed', TAB), busy({ ...TAB, carrier: 'new' }), 'running'],
});

const TWO_TURNS = [send(), progress({ ids: ['a', 'b'] }), complete(), send('two'), progress({ ids: ['c'] })];

ignored('events about turns', {
  'the same send': [DONE, send()],
  'the same send with no id': [send('', { ids: [] }), complete(), send('', { ids: [], at: 1000 })],
  'an older send with no id': [send('', { ids: [] }), send('two'), send('', { ids: [], at: 1000 })],
  'a send that is an alias already': [progress({ ids: ['a', 'one'] }), complete(), send()],
  'an older turn’s send': [TWO_TURNS, send('three'), send()],
  'a send that is an older turn’s alias': [TWO_TURNS, send('a')],
  'an older turn’s end': [TWO_TURNS, complete({ ids: ['one'] })],
  'an older turn’s work, by one of its aliases': [TWO_TURNS, send('three'), progress({ ids: ['a', 'z'] })],
  'an older turn’s end, beside an id that was reused': [
    TWO_TURNS,
    send('three', { ids: ['three', 'x'] }),
    complete({ ids: ['one', 'x'] }),
  ],
  'an older turn’s work, beside an id that was reused': [
    TWO_TURNS,
    send('three', { ids: ['three', 'x'] }),
    progress({ ids: ['one', 'x'] }),
  ],
  'an end under unknown ids': [BEGUN, complete({ ids: ['z'] })],
  'an end with no turn': [complete()],
  'a failure with no turn': [fail()],
  'an answer with no turn': [answer()],
  'a break with no turn': [broke('network')],
  'a tab’s word with no turn': [busy(TAB)],
  'page changes with no turn': [progress(PAGE)],
  'work from before the send': [send(), progress({ at: 500, phase: 'thinking' })],
  'new ids from before the end': [DONE, progress({ ids: ['z'], at: 2500 })],
  'a status in the instant of the end': [DONE, busy({ at: 3000 })],
  'a status that lags behind a completion': [DONE, 58 * SECOND, busy(RECORD)],
  'a status that lags behind a failure': [BEGUN, fail(), 58 * SECOND, busy(RECORD)],
  'a tab’s word after the end': [DONE, 2 * MINUTE, busy(TAB)],
});

stories('history', {
  'is a baseline': [
    complete(RECORD),
    { says: 'inactive', event: null, attention: 'none', turn: { seenRunning: false } },
  ],
  'announces no old failure': [fail(RECORD), { says: 'inactive', alert: null }],
  'tells of an old Stop': [stop(RECORD), 'inactive: stopped'],
  'may be a live word that nothing runs': [idle(), 'inactive'],
  'is dated by the provider': [complete({ ...RECORD, occurredAt: 200 }), { since: 200 }],
  'is never dated in the future': [complete({ ...RECORD, occurredAt: 9000 }), { since: 1000 }],
  'ends a turn seen running, at the time seen': [
    BEGUN,
    complete({ ...RECORD, occurredAt: 1 }),
    { says: 'completed', since: 3000 },
  ],
  'ends a turn if asked for in the instant of its send': [
    send(),
    complete({ ...RECORD, requestedAt: 1000 }),
    'completed',
  ],
  'gives way to a send': [complete(RECORD), send(), { says: 'running', turnId: 'one' }],
  'gives way to a send that came first': [idle(), send('one', { at: 500 }), { turnId: 'one' }],
  'gives way to work': [idle(), progress(), { says: 'running', since: 2000 }],
  'replaces a finished turn with a much later one': [
    [DONE, 2 * MINUTE, complete({ ...RECORD, ids: ['z'], occurredAt: 63_001 })],
    { says: 'inactive', turnId: 'z' },
  ],
  'replaces a lost turn with a much later one': [
    BEGUN,
    broke('left'),
    2 * MINUTE,
    complete({ ...RECORD, ids: ['z'], occurredAt: 62_001 }),
    'inactive',
  ],
});

ignored('records', {
  'one asked for before the send': [send(), complete({ ...RECORD, requestedAt: 999 })],
  'another turn’s, while ours runs': [BEGUN, 90 * SECOND, complete({ ...RECORD, ids: ['z'], occurredAt: 80_000 })],
  'another turn’s, within the lag': [DONE, 2 * MINUTE, complete({ ...RECORD, ids: ['z'], occurredAt: 63_000 })],
  'another turn’s, undated': [DONE, complete({ ...RECORD, ids: ['z'] })],
  'a live end of another turn, however dated': [DONE, 2 * MINUTE, complete({ ids: ['z'], occurredAt: 100_000 })],
});

describe('what a thread remembers is bounded', () => {
  it('keeps the newest 24 earlier turns', () => {
    const { past } = tell(Array.from({ length: 30 }, (_, turn) => send(`t${turn}`))).thread;
    expect([past.length, past[0].key, past.at(-1).key]).toEqual([24, 't28', 't5']);
  });

  it('keeps a turn’s first and last 32 ids', () => {
    const names = Array.from({ length: 100 }, (_, id) => `id${id}`);
    const { ids } = tell(names.map((id) => progress({ ids: [id] }))).turn;
    expect(ids).toEqual([...names.slice(0, 32), ...names.slice(-32)]);
  });
});

it('keeps its running turn when a second tab catches up on 300 earlier ones', () => {
  const turns = (step) => Array.from({ length: 300 }, (_, index) => step([`m${index}`]));
  const lived = turns((ids) => [send(`send-${ids}`), progress({ ids }), complete({ ids })]);
  const replayed = turns((ids) => [progress({ ids, carrier: 'second' }), complete({ ids, carrier: 'second' })]);
  expect(tell(lived, send('last'), progress(), replayed, progress())).toMatchObject({
    says: 'running',
    turnId: 'last',
  });
});
