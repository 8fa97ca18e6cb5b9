import { describe, expect, it } from 'vitest';
import { blankEntry, EMPTY_LEDGER, withEntry } from '../../lib/alerts/ledger';
import {
  answer,
  ask,
  broke,
  busy,
  complete,
  fail,
  HOUR,
  handOff,
  MINUTE,
  progress,
  RECORD,
  send,
  stop,
} from '../model/story';
import { Desk, T } from './desk';

const A = { id: 'a' };
const B = { id: 'b' };
const inFront = (settings?) => new Desk(settings).look({ ago: 1 });

/** Each case does something at a desk, and gives the parts of the desk to expect. */
function cases(subject, all) {
  describe(subject, () => {
    for (const [name, [act, expected]] of Object.entries(all)) it(name, () => expect(act()).toMatchObject(expected));
  });
}

cases('an alert', {
  'is not raised by a running turn': [
    () => new Desk(),
    { raised: [], attention: 'none', plan: { withheld: null, wakeAt: null, push: null } },
  ],
  'goes out at once, as pending': [
    () => new Desk().see(fail({ reason: 'auth' })),
    {
      notice: {
        event: 'one failed 0',
        kind: 'blocked',
        reason: 'auth',
        at: T,
        notification: true,
        sound: true,
        id: 'key',
        pending: true,
      },
      attention: 'urgent_recovery',
      plan: { withheld: null, wakeAt: null },
    },
  ],
  'goes out once': [
    () => new Desk().see(complete()).wait(HOUR).see(complete()),
    { raised: ['finished 0'], notice: { id: 'key' } },
  ],
  'of an ask has a sound': [() => new Desk().see(ask(A)), { notice: { sound: true } }],
  'waits out a hold': [
    () => new Desk().see(complete({ holdMs: 900 })),
    { raised: [], plan: { withheld: 'held', wakeAt: T + 900 } },
  ],
  'fires after a hold': [() => new Desk().see(complete({ holdMs: 900 })).wait(MINUTE), { raised: ['finished 900'] }],
  'is dropped if taken back within the hold': [
    () =>
      new Desk()
        .see(complete({ holdMs: 900 }))
        .wait(500)
        .see(stop())
        .wait(MINUTE),
    { raised: [] },
  ],
  'is withdrawn by a new turn': [() => new Desk().see(complete()).see(send('two')), { notice: null }],
  'is withdrawn by doubt': [
    () => new Desk().see(complete()).wait(MINUTE).see(busy(RECORD)),
    { notice: null, attention: 'informational' },
  ],
  'is withdrawn by a held event of the same kind': [
    () => new Desk().see(complete()).see(send('two'), complete({ holdMs: 900 })),
    { notice: null },
  ],
  'is replaced by the next': [() => new Desk().see(complete()).see(fail()), { raised: ['finished 0', 'blocked 0'] }],
  'is raised for each ask': [
    () => new Desk().see(ask(A)).wait(5).see(ask(B)),
    { raised: ['needs_you 0', 'needs_you 5'] },
  ],
  'stays, unrepeated, while an older ask is open': [
    () => new Desk().see(ask(A)).see(ask(B)).see(answer(B)),
    { raised: { length: 2 }, notice: { id: 'key' } },
  ],
  'of an ask is withdrawn when the turn completes': [
    () => new Desk().see(ask(A)).see(answer(A), complete({ holdMs: 900 })),
    { notice: null },
  ],
  'is not raised for an ask found in history': [
    () =>
      Object.assign(new Desk(), { thread: { turn: null, past: [] } })
        .see(ask({ ...A, ...RECORD }))
        .wait(HOUR),
    { raised: [], attention: 'user_action', plan: { withheld: 'history' } },
  ],
});

cases('a thread in front', {
  'wants attention at once, and waits to notify': [
    () => inFront().see(complete()),
    { raised: [], attention: 'informational', plan: { withheld: 'in_front' } },
  ],
  'notifies after a minute with no input': [() => inFront().see(complete()).wait(HOUR), { raised: ['finished 60000'] }],
  'keeps to a longer hold': [
    () =>
      inFront()
        .see(complete({ holdMs: 90_000 }))
        .wait(HOUR),
    { raised: ['finished 90000'] },
  ],
  'notifies at once when the user is away': [
    () => new Desk().look({ away: true }).see(complete()),
    { raised: ['finished 0'], attention: 'informational' },
  ],
  'notifies as soon as they are': [
    () => inFront().see(complete()).wait(50).look({ ago: MINUTE, away: true }),
    { raised: ['finished 50'] },
  ],
  'still waits after the tab has gone behind': [
    () => inFront().see(complete()).leave().wait(HOUR),
    { raised: ['finished 60000'] },
  ],
  'is seen on input': [
    () => inFront().see(complete()).look().leave().wait(HOUR),
    { raised: [], attention: 'none', plan: { withheld: 'seen', wakeAt: null } },
  ],
  'loses its notification when brought forward': [
    () => new Desk().see(complete()).look(),
    { notice: null, attention: 'none' },
  ],
  'keeps it when merely found there': [() => new Desk().see(complete()).look({ ago: 1 }), { notice: { id: 'key' } }],
  'with an ask that was seen still wants an answer': [
    () => inFront().see(ask(A)).look().wait(HOUR),
    { raised: [], attention: 'user_action', plan: { withheld: 'seen' } },
  ],
  'notifies of that ask 30 s after the user leaves': [
    () => inFront().see(ask(A)).look().wait(1000).leave().wait(HOUR),
    { raised: ['needs_you 31000'], notice: { id: 'key' } },
  ],
  'finds out that they have left, with no event to say so': [
    () => Object.assign(inFront().see(ask(A)).look(), { front: null }).wait(HOUR),
    { raised: ['needs_you 60000'] },
  ],
  'or after they go away': [
    () => inFront().see(ask(A)).look().look({ away: true }).wait(HOUR),
    { raised: ['needs_you 30000'] },
  ],
  'but not if they come back': [
    () => inFront().see(ask(A)).look().leave().wait(1000).look({ ago: 1000 }).wait(HOUR),
    { raised: [] },
  ],
  'loses that notification when they do': [
    () => inFront().see(ask(A)).look().leave().wait(MINUTE).look(),
    { notice: null },
  ],
});

cases('marks, mutes and snoozes', {
  'seen clears attention and the notification': [
    () => new Desk().see(complete()).mark('seen'),
    { attention: 'none', notice: null, plan: { withheld: null } },
  ],
  'seen leaves an ask needAttention an answer': [
    () => inFront().see(ask(A)).leave().mark('seen').wait(HOUR),
    { attention: 'user_action', raised: [], plan: { withheld: 'seen' } },
  ],
  'dismissed does not': [
    () => new Desk().see(ask(A)).mark('dismissed').mark('seen'),
    { attention: 'none', notice: null },
  ],
  'on a running turn is nothing': [() => new Desk().mark('seen'), { ledger: EMPTY_LEDGER }],
  'unread brings attention back, and no alert': [
    () => inFront().see(complete()).look().mark('unread').wait(HOUR),
    { attention: 'informational', raised: [] },
  ],
  'unread undoes a dismissal and a snooze': [
    () => new Desk().see(ask(A)).mark('dismissed').snooze(HOUR).mark('unread'),
    { attention: 'user_action' },
  ],
  'unread lasts until the next look': [
    () => new Desk().see(complete()).mark('unread').wait(1).look(),
    { attention: 'none' },
  ],
  'mute keeps attention and withdraws the notification': [
    () => new Desk().see(complete()).mute(),
    { attention: 'informational', notice: null },
  ],
  'dismissing a detached turn forestalls its alert': [
    () =>
      new Desk()
        .see(handOff({ phase: 'streaming' }), broke('left'))
        .wait(MINUTE)
        .mark('dismissed')
        .wait(HOUR),
    { raised: [], attention: 'none' },
  ],
  'looking at a detached turn does not': [
    () =>
      new Desk()
        .see(handOff({ phase: 'streaming' }), broke('left'))
        .wait(MINUTE)
        .look()
        .leave()
        .wait(HOUR),
    { raised: ['lost_track 120000'] },
  ],
  'mute withholds for good': [
    () => new Desk().mute().see(complete()).mute(false).wait(HOUR),
    { raised: [], plan: { withheld: 'muted' } },
  ],
  'snooze hides both': [
    () => new Desk().see(ask(A)).snooze(MINUTE),
    { attention: 'none', notice: null, plan: { withheld: 'snoozed' } },
  ],
  'snooze announces afresh when it ends': [
    () => new Desk().see(ask(A)).snooze(MINUTE).wait(HOUR),
    { attention: 'user_action', raised: ['needs_you 0', 'needs_you 60000'] },
  ],
  'snooze does not wait on a tab that was in front': [
    () => inFront().see(complete()).leave().snooze(1000).wait(HOUR),
    { raised: ['finished 1000'] },
  ],
  'snooze is over at its end': [
    () => new Desk().see(complete()).snooze(MINUTE).wait(MINUTE),
    { attention: 'informational' },
  ],
  'snooze does not cover a later event': [
    () => new Desk().snooze(MINUTE).see(complete()).wait(HOUR),
    { raised: ['finished 0'] },
  ],
  'snooze does not bring back a dismissed ask': [
    () => new Desk().see(ask(A)).mark('dismissed').snooze(MINUTE).wait(HOUR),
    { raised: ['needs_you 0'] },
  ],
  'snooze ends with a wake, for the badge': [
    () => new Desk().mute().see(complete()).snooze(MINUTE).mark('seen'),
    { plan: { wakeAt: T + MINUTE } },
  ],
  'ending a snooze that was not on repeats nothing': [
    () => new Desk().see(complete()).snooze(null),
    { raised: ['finished 0'] },
  ],
});

const REMINDING = { alerts: { remindAfterMs: 5 * MINUTE } };

cases('a reminder', {
  'is off by default': [() => new Desk().see(ask(A)).wait(HOUR), { raised: ['needs_you 0'] }],
  'comes once': [() => new Desk(REMINDING).see(ask(A)).wait(HOUR), { raised: ['needs_you 0', 'needs_you 300000'] }],
  'is for asks alone': [() => new Desk(REMINDING).see(complete()).wait(HOUR), { raised: ['finished 0'] }],
  'waits while the ask is being read': [
    () => new Desk(REMINDING).see(ask(A)).look().wait(HOUR).leave().wait(HOUR),
    { raised: ['needs_you 0', 'needs_you 3900000'] },
  ],
  'comes when the reader has gone away': [
    () => new Desk(REMINDING).see(ask(A)).look().look({ away: true }).wait(HOUR),
    { raised: { length: 2 } },
  ],
  'comes when the tab is in front, unseen': [
    () => inFront(REMINDING).see(ask(A)).wait(HOUR),
    { raised: ['needs_you 60000', 'needs_you 360000'] },
  ],
  'comes for an ask marked seen': [
    () => inFront(REMINDING).see(ask(A)).leave().mark('seen').wait(HOUR),
    { raised: ['needs_you 300000'] },
  ],
  'does not for a dismissed one': [
    () => new Desk(REMINDING).see(ask(A)).mark('dismissed').wait(HOUR),
    { raised: ['needs_you 0'] },
  ],
  'does not for one that was withheld': [
    () => new Desk(REMINDING).mute().see(ask(A)).mute(false).wait(HOUR),
    { raised: [] },
  ],
  'does not while snoozed': [
    () =>
      new Desk(REMINDING)
        .see(ask(A))
        .snooze(HOUR)
        .mark('seen')
        .wait(30 * MINUTE),
    { raised: ['needs_you 0'] },
  ],
});

const LIMITED = fail({ reason: 'rate_limit', resetAt: T + HOUR });
const TELLS_RESET = { alerts: { limitReset: true } };

cases('a limit’s reset', {
  'is not announced by default': [
    () => new Desk().see(LIMITED).wait(2 * HOUR),
    { raised: ['blocked 0'], notice: null },
  ],
  'is announced once, without a sound': [
    () => new Desk(TELLS_RESET).see(LIMITED).wait(1.5 * HOUR),
    {
      raised: ['blocked 0', 'limit_reset 3600000'],
      notice: { event: 'one reset', notification: true, sound: false },
      attention: 'none',
    },
  ],
  'is no news an hour later': [() => new Desk(TELLS_RESET).see(LIMITED).wait(2 * HOUR), { notice: null }],
  'is not made of a Stop': [() => new Desk(TELLS_RESET).see(stop()), { raised: [] }],
  'is not made of an expiry before it': [
    () => new Desk(TELLS_RESET).see(fail({ resetAt: T + 20 * HOUR })).wait(13 * HOUR),
    { notice: null, plan: { wakeAt: null } },
  ],
});

const PUSHING = { push: { channel: 'webhook' } };

cases('a push', {
  'is off by default, and for what came before it was on': [
    () => new Desk().see(complete()).set(PUSHING).wait(HOUR),
    { pushed: [] },
  ],
  'goes after a minute unseen': [
    () => new Desk(PUSHING).see(ask(A)).wait(MINUTE),
    { pushed: ['needs_you 60000'], plan: { push: { event: 'one ask 0' } } },
  ],
  'goes while the alert still waits in front': [
    () =>
      inFront({ push: { ...PUSHING.push, afterMs: 1000 } })
        .see(ask(A))
        .wait(1000),
    { pushed: ['needs_you 1000'] },
  ],
  'that nobody confirms is tried five times': [
    () => new Desk(PUSHING).see(complete()).wait(HOUR),
    { pushed: [60, 90, 120, 150, 180].map((seconds) => `finished ${seconds * 1000}`), plan: { wakeAt: null } },
  ],
  'is cancelled if seen first': [
    () => new Desk(PUSHING).see(complete()).look(),
    { plan: { wakeAt: null, push: null } },
  ],
  'is cancelled if revoked first': [() => new Desk(PUSHING).see(ask()).see(progress()).wait(MINUTE), { pushed: [] }],
  'is not sent for a withheld alert': [
    () => new Desk(PUSHING).mute().see(complete()).mute(false).wait(HOUR),
    { pushed: [] },
  ],
  'is not sent once muted': [() => new Desk(PUSHING).see(complete()).mute().wait(HOUR), { pushed: [] }],
  'is not sent while snoozed': [
    () =>
      new Desk(PUSHING)
        .see(complete())
        .snooze(HOUR)
        .wait(30 * MINUTE),
    { pushed: [] },
  ],
  'is not sent once switched off': [
    () =>
      new Desk(PUSHING)
        .see(complete())
        .set({ push: { channel: 'off' } })
        .wait(HOUR),
    { pushed: [] },
  ],
  'is never sent from an incognito window': [
    () => Object.assign(new Desk(PUSHING), { incognito: true }).see(complete()).wait(HOUR),
    { pushed: [] },
  ],
  'is not sent for history': [
    () =>
      Object.assign(new Desk(PUSHING), { thread: { turn: null, past: [] } })
        .see(ask({ ...A, ...RECORD }))
        .wait(HOUR),
    { pushed: [] },
  ],
});

it('keeps one entry an event, and the newest 64', () => {
  const events = Array.from({ length: 70 }, (_, index) => `event ${index}`);
  const { notes } = [...events, 'event 69'].map(blankEntry).reduce(withEntry, EMPTY_LEDGER);
  expect(notes.map(({ event }) => event)).toEqual(events.slice(6));
});

it.each([
  ['with nothing to tell', () => new Desk()],
  ['after an alert', () => new Desk().see(complete())],
  ['while an ask is being read', () => inFront().see(ask(A)).look()],
])('leaves the ledger untouched, so that nothing is written, %s', (_, act) => {
  const desk = act();
  const { ledger } = desk;
  expect(desk.wait(1000).ledger).toBe(ledger);
});
