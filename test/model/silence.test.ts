import { describe, expect, it } from 'vitest';
import { awakeFor, backOnlineAfter, shiftTimes, silenceEnds } from '../../lib/model/clocks';
import {
  BEGUN,
  broke,
  busy,
  fail,
  GRACE,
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
  stories,
  TAB,
} from './story';

const LOST = { attention: 'informational', event: 'one lost 1', alert: { kind: 'lost_track' }, confidence: 'inferred' };
const STILL_OFFLINE = { offline: Number.POSITIVE_INFINITY };

stories('an outage with no break', {
  'shows on a silent turn after the grace': [BEGUN, STILL_OFFLINE, GRACE, { says: 'unknown: offline', alert: null }],
  'raises no stall while it lasts': [BEGUN, STILL_OFFLINE, HOUR, { says: 'unknown: offline', attention: 'none' }],
  'leaves a turn that still works running': [BEGUN, STILL_OFFLINE, MINUTE, progress(), 'running'],
  'leaves an earlier stall as it was': [BEGUN, 3 * MINUTE, STILL_OFFLINE, MINUTE, 'stalled: silence_timeout'],
  'holds back the notice for work with no tab': [
    BEGUN,
    handOff(),
    broke('tab_closed', TAB),
    STILL_OFFLINE,
    HOUR,
    { says: 'unknown: detached', alert: null },
  ],
  'restarts the silence when it ends': [BEGUN, { offline: HOUR }, MINUTE, 'running'],
});

stories('attention that a turn already has', {
  'stays through a break in a later outage': [
    BEGUN,
    3 * MINUTE,
    STILL_OFFLINE,
    broke('network'),
    HOUR,
    'stalled: silence_timeout',
  ],
  'stays when a frozen tab unloads and then closes': [
    BEGUN,
    ['tab_asleep', 'left', 'tab_closed'].map((cause) => broke(cause, { ...TAB, at: 3000 })),
    { says: 'unknown: tab_closed', attention: 'informational' },
  ],
});

stories('a page that says again what it carries', {
  'undoes a freeze': [BEGUN, broke('tab_asleep', TAB), busy(TAB), 'running'],
  'mends no closed connection': [BEGUN, broke('closed'), busy(TAB), GRACE, 'unknown: no_result'],
  'withdraws no failure': [BEGUN, fail({ graceMs: 5000 }), busy(TAB), GRACE, 'blocked: provider'],
});

stories('silence', {
  'is allowed two minutes in a stream': [BEGUN, 2 * MINUTE - 1, { says: 'running', deadline: 122_000 }],
  'then stalls': [
    [BEGUN, 2 * MINUTE],
    {
      says: 'stalled: silence_timeout',
      source: 'heuristic',
      confidence: 'inferred',
      stallAfterMs: 2 * MINUTE,
      activityAt: 2000,
      since: 122_000,
      event: 'one stalled 1',
      alert: { kind: 'stalled' },
    },
  ],
  'is allowed longer in thought': [send(), progress({ phase: 'thinking' }), 14 * MINUTE, 'running'],
  'is ended by work': [BEGUN, HOUR, progress(), 'running'],
  'is a new event after more work': [BEGUN, HOUR, progress(), HOUR, { event: 'one stalled 2' }],
  'is the same event after work in the same instant': [
    BEGUN,
    progress({ at: 2000, phase: 'thinking' }),
    14 * MINUTE,
    { says: 'running', turn: { activityCount: 1 } },
  ],
  'is not ended by a status': [BEGUN, 2 * MINUTE, busy(), 'stalled: silence_timeout'],
  'is not ended by a replay': [
    send(),
    progress({ position: 5 }),
    2 * MINUTE,
    progress({ position: 5 }),
    'stalled: silence_timeout',
  ],
  'is ended by a later position': [send(), progress({ position: 0 }), 2 * MINUTE, progress({ position: 1 }), 'running'],
  'is ended by work with no position': [
    send(),
    progress({ position: 5 }),
    2 * MINUTE,
    progress(),
    { says: 'running', turn: { position: 5 } },
  ],
  'is ended by a first position of zero': [BEGUN, 2 * MINUTE, progress({ position: 0 }), 'running'],
  'is not ended by a hand-off that is known': [BEGUN, handOff(), 15 * MINUTE, handOff(), 'stalled: silence_timeout'],
  'is not moved back by late work': [BEGUN, progress({ at: 1500 }), { activityAt: 2000 }],
  'is lengthened by a status': [BEGUN, busy({ phase: 'thinking' }), { stallAfterMs: 15 * MINUTE }],
  'is lengthened by word of a job': [BEGUN, handOff(), busy({ phase: 'background' }), { stallAfterMs: HOUR }],
  'is never cut by a status': [
    BEGUN,
    handOff({ phase: 'background' }),
    busy({ phase: 'thinking' }),
    { stallAfterMs: HOUR },
  ],
  'stays a stall during a later break’s grace': [BEGUN, 119 * SECOND, broke('closed'), 'stalled: silence_timeout'],
  'is no stall during an earlier break’s grace': [BEGUN, 118 * SECOND, broke('closed'), 5000, 'running'],
  expires: [BEGUN, 2 * MINUTE + 2 * HOUR, 'unknown: expired'],
  'starts afresh after sleep': [BEGUN, MINUTE, { sleep: HOUR }, 2 * MINUTE - 1, 'running'],
});

stories('a break', {
  'has a grace': [BEGUN, broke('closed'), { says: 'running', deadline: 13_000 }],
  'may have a longer one': [BEGUN, broke('closed', { graceMs: 30_000 }), { deadline: 33_000 }],
  'is no result': [
    BEGUN,
    broke('closed'),
    GRACE,
    { says: 'unknown: no_result', ...LOST, since: 13_000, activityAt: 2000 },
  ],
  'before any traffic is no result': [send(), broke('closed'), GRACE, 'unknown: no_result'],
  'lasts a day': [BEGUN, broke('closed'), GRACE, { deadline: 13_000 + 24 * HOUR }],
  expires: [BEGUN, broke('closed'), GRACE + 24 * HOUR, 'unknown: expired'],
  'by a network error blocks': [
    BEGUN,
    broke('network'),
    GRACE,
    { says: 'blocked: network', event: 'one network 1', alert: { kind: 'blocked', at: 13_000 } },
  ],
  'by a network error expires': [BEGUN, broke('network'), GRACE + 12 * HOUR, 'unknown: expired'],
  'is mended by a poll': [BEGUN, broke('network'), busy(RECORD), MINUTE, { says: 'running', activityAt: 2000 }],
  'is mended by a replay': [
    BEGUN,
    progress({ position: 1 }),
    broke('closed'),
    progress({ position: 1 }),
    MINUTE,
    'running',
  ],
  'is mended by a hand-off that is known': [BEGUN, handOff(), broke('closed'), handOff(), MINUTE, 'running'],
  'does not count while another tab carries the turn': [
    BEGUN,
    progress({ carrier: 'other' }),
    broke('network'),
    MINUTE,
    { says: 'running', turn: { carriers: ['other'] } },
  ],
  'counts although another tab has loaded a record': [
    BEGUN,
    busy({ ...RECORD, carrier: 'other' }),
    broke('network'),
    GRACE,
    'blocked: network',
  ],
  'leaves the turn to a tab that polls for it': [
    BEGUN,
    broke('network'),
    busy({ ...RECORD, carrier: 'other' }),
    { turn: { carriers: ['other'] } },
  ],
  'counts in the instant of the send': [send(), broke('network', { at: 1000 }), GRACE, 'blocked: network'],
  'by leaving has a grace': [BEGUN, broke('left'), 'running'],
  'by leaving is quiet': [
    BEGUN,
    broke('left'),
    GRACE,
    { says: 'unknown: detached', attention: 'none', deadline: null },
  ],
  'by leaving work that outlives its tab is announced at the silence threshold': [
    [send('one', { outlivesTab: true }), progress(), broke('left'), 2 * MINUTE],
    { says: 'unknown: detached', ...LOST },
  ],
  'by closing the tab of research leaves it not watched': [
    [BEGUN, handOff({ phase: 'background' }), broke('tab_closed', TAB)],
    { says: 'unknown: detached', attention: 'none', deadline: 3000 + HOUR },
  ],
  'by closing the tab of a hand-off is announced at the silence threshold': [
    [BEGUN, handOff(), broke('tab_closed', TAB), 15 * MINUTE],
    { says: 'unknown: detached', alert: { kind: 'lost_track' } },
  ],
  'by quitting leaves a stalled turn its attention': [
    [BEGUN, 3 * MINUTE, broke('left', TAB), broke('tab_closed', TAB), MINUTE],
    { says: 'stalled: silence_timeout', attention: 'informational', event: 'one stalled 1' },
  ],
  'by closing the tab is quiet, at once': [
    BEGUN,
    broke('tab_closed', TAB),
    { says: 'unknown: tab_closed', attention: 'none' },
  ],
  'by a frozen tab is announced at once': [BEGUN, broke('tab_asleep', TAB), { says: 'unknown: tab_asleep', ...LOST }],
  'by a crash is announced at once': [BEGUN, broke('tab_crashed', TAB), { says: 'unknown: tab_crashed', ...LOST }],
  'by a limit of ours is announced at once': [BEGUN, broke('over_limit'), { says: 'unknown: over_limit', ...LOST }],
  'that looked like a network error was a reload': [
    BEGUN,
    broke('network'),
    broke('left', { ...TAB, at: 3000 }),
    GRACE,
    'unknown: detached',
  ],
  'that looked like a reload was a closing tab': [
    BEGUN,
    broke('left', TAB),
    broke('tab_closed', TAB),
    'unknown: tab_closed',
  ],
  'by a frozen tab keeps its event when that closes': [
    BEGUN,
    broke('tab_asleep', TAB),
    HOUR,
    broke('tab_closed', TAB),
    { says: 'unknown: tab_closed', ...LOST },
  ],
  'follows word that nothing runs': [BEGUN, idle({ requestedAt: 2000 }), GRACE, 'unknown: no_result'],
  'around sleep has a minute after waking': [
    BEGUN,
    { sleep: HOUR },
    broke('network'),
    { says: 'running', deadline: 3000 + HOUR + MINUTE },
  ],
  'just before an outage has a minute after it': [
    BEGUN,
    broke('network'),
    { offline: 30_000 },
    MINUTE,
    { says: 'unknown: offline', ...LOST, since: 93_000 },
  ],
  'in an outage that lasts says offline, and its notice waits': [
    BEGUN,
    STILL_OFFLINE,
    broke('network'),
    HOUR,
    { says: 'unknown: offline', since: 13_000, alert: null },
  ],
});

ignored('breaks', {
  'the same break': [BEGUN, broke('left', TAB), broke('left', TAB)],
  'a second connection’s': [BEGUN, broke('closed'), broke('network')],
  'a reload long after the error': [BEGUN, broke('network'), 9 * SECOND, broke('left', TAB)],
  'a reload from before the error': [BEGUN, broke('network'), broke('left', { ...TAB, at: 2500 })],
  'another turn’s': [BEGUN, broke('network', { ids: ['z'] })],
  'one from before the send': [send(), broke('network', { at: 500 })],
  'the page’s, where the wire speaks': [BEGUN, broke('left', PAGE)],
  'word from before the last work that nothing runs': [BEGUN, idle({ requestedAt: 1500 })],
  'word that nothing runs, after a break': [BEGUN, broke('network'), idle()],
});

describe('clocks', () => {
  const sleep = (startedAt, endedAt) => ({ kind: 'sleep', startedAt, endedAt });
  const outage = (startedAt, endedAt) => ({ kind: 'offline', startedAt, endedAt });

  it.each([
    ['sleep within it', [sleep(150, 500)], 600, 550],
    ['sleep that began before it', [sleep(50, 500)], 600, 600],
    ['sleep that ended before it', [sleep(10, 50)], 200, 200],
    ['sleep from its last instant', [sleep(200, 500)], 200, 200],
    ['two sleeps', [sleep(150, 500), sleep(520, 900)], 1000, 930],
    ['an outage', [outage(150, 500)], 600, 200],
    ['the browser closed', [{ ...sleep(150, 500), kind: 'closed' }], 600, 550],
    ['sleep with the browser closed', [{ ...sleep(150, 500), kind: 'closed' }, sleep(160, 400)], 600, 550],
  ])('a span of 100 from 100, with %s', (_, gaps, silence, expiry) => {
    expect([silenceEnds(100, 100, gaps), awakeFor(100, 100, gaps)]).toEqual([silence, expiry]);
  });

  it.each([
    [39_999, null],
    [40_000, 200_000],
    [210_000, 210_000],
    [210_001, null],
  ])('a break at %i around sleep and then an outage is back at %s', (at, back) => {
    expect(backOnlineAfter(at, [sleep(50_000, 100_000), outage(105_000, 200_000)])).toBe(back);
  });

  it('shifts our own times and nothing else', () => {
    const facts = { at: 5, asks: [{ expiresAt: 6, askedAt: null }], resetAt: 7, holdMs: 8, key: 'At', turn: null };
    expect(shiftTimes(facts, -2)).toEqual({ ...facts, at: 3, asks: [{ expiresAt: 4, askedAt: null }] });
  });
});
