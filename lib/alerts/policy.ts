/**
 * Decides whether a true state is worth an interruption. It is pure, and changes no state. It holds that:
 * - an event raises one alert; only the user's own snooze or reminder repeats it;
 * - an alert withheld by a standing wish is withheld for good, so that no burst follows a quiet time;
 * - a notice lasts only while its event is true and unseen.
 */
import type { Conclusion } from '../model/conclude';
import type { WithheldReason } from '../model/vocabulary';
import type { Settings } from '../settings/settings';
import { meansFor, reasonToWithhold } from './filters';
import { blankNote, isSnoozed, type Ledger, type Note, type Notice, type NoticeKind, noteOf, withNote } from './ledger';

export interface Situation {
  key: string;
  provider: string;
  incognito: boolean;
  /** Null unless the thread is shown in the active tab of the focused window. */
  front: { thereAt: number; away: boolean } | null;
  settings: Settings;
  now: number;
}

export interface Plan {
  ledger: Ledger;
  /** Why there is no notification, for now or for good. */
  withheld: WithheldReason | null;
  /** When to plan again even if nothing happens. */
  wakeAt: number | null;
  /** A push that is due now. Its attempt is counted in the ledger. */
  push: { kind: NoticeKind; event: string } | null;
}

interface News {
  event: string;
  since: number;
  alert: { kind: NoticeKind; at: number } | null;
}

/** A limit that reset longer ago than this, while the browser was closed, is no longer news. */
const RESET_IS_NEWS_FOR_MS = 60 * 60 * 1000;

/** An attempt at a push that was cut off by the worker's death is made again after this long. */
const PUSH_LEASE_MS = 30_000;
export const MAX_PUSH_ATTEMPTS = 5;

function newsOf(conclusion: Conclusion, { settings, now }: Situation): News | null {
  const { event, since, alert, state, resetAt, turnId } = conclusion;
  if (event !== null) return conclusion.attention === 'none' ? null : { event, since: since ?? now, alert };
  const hasReset = state === 'inactive' && resetAt !== null && now - resetAt < RESET_IS_NEWS_FOR_MS;
  if (!hasReset || !settings.alerts.limitReset) return null;
  return { event: `${turnId} reset`, since: resetAt, alert: { kind: 'limit_reset', at: resetAt } };
}

function firstNote({ event, alert }: News, { settings, incognito, front }: Situation): Note {
  const pushes = alert !== null && settings.push.channel !== 'off' && !incognito;
  const push = pushes ? { dueAt: alert.at + settings.push.afterMs, attempts: 0 } : null;
  return { ...blankNote(event), inFront: front !== null, push };
}

function withPresence(note: Note, news: News, { front, now }: Situation): Note {
  if (front && front.thereAt >= Math.max(news.since, (note.unreadAt ?? 0) + 1) && !front.away) {
    const seenAt = Math.max(note.seenAt ?? 0, front.thereAt);
    return seenAt === note.seenAt && note.leftAt === null ? note : { ...note, seenAt, leftAt: null };
  }
  return note.seenAt !== null && note.leftAt === null ? { ...note, leftAt: now } : note;
}

/** When an undecided alert is due, and why not before. Never, for one that waits on the user. */
function timing(note: Note, news: News, ledger: Ledger, situation: Situation): { at: number; why: WithheldReason } {
  const { notifyAfterMs } = situation.settings;
  const never = Number.POSITIVE_INFINITY;
  if (!news.alert) return { at: never, why: 'history' };
  if (note.dismissed || (note.seenAt !== null && news.alert.kind !== 'needs_you')) return { at: never, why: 'seen' };
  if (isSnoozed(ledger, situation.now)) return { at: ledger.snoozedUntil ?? never, why: 'snoozed' };
  // While the user is still there this keeps receding, and each wake checks on them: leaving sends no sure event.
  if (note.seenAt !== null) return { at: (note.leftAt ?? situation.now) + notifyAfterMs.askLeft, why: 'seen' };
  if (note.inFront && !situation.front?.away) {
    return { at: Math.max(news.alert.at, news.since + notifyAfterMs.inFront), why: 'in_front' };
  }
  return { at: news.alert.at, why: 'held' };
}

function reminderAt(note: Note, news: News, ledger: Ledger, { settings, front, now }: Situation): number | null {
  const { remindAfterMs } = settings.alerts;
  const wasTold = note.verdict !== null && (note.verdict.withheld === null || note.verdict.withheld === 'seen');
  const isBeingRead = front !== null && !front.away && note.seenAt !== null;
  const reminds = news.alert?.kind === 'needs_you' && wasTold && !note.reminded && !note.dismissed && !isBeingRead;
  if (!reminds || remindAfterMs === null || isSnoozed(ledger, now)) return null;
  return Math.max(note.verdict?.at ?? 0, note.leftAt ?? 0) + remindAfterMs;
}

function stillHolds(notice: Notice, note: Note, news: News, ledger: Ledger, now: number): boolean {
  // With several asks open, answering the newest leaves the notification for the rest.
  const isTrue =
    notice.event === note.event || (notice.kind === 'needs_you' && noteOf(ledger, notice.event) !== undefined);
  const isSeen = note.dismissed || (note.seenAt !== null && note.seenAt >= notice.at);
  return isTrue && notice.kind === news.alert?.kind && !isSeen && !ledger.muted && !isSnoozed(ledger, now);
}

/** Counts an attempt when a push is due. One that was seen, or that the user's wishes forbid, is dropped. */
function withPush(note: Note, forbidden: boolean, now: number): { note: Note; isDue: boolean } {
  const { push } = note;
  if (!push) return { note, isDue: false };
  const isOver = note.seenAt !== null || (note.verdict !== null && note.verdict.withheld !== null);
  if (!isOver && now < push.dueAt) return { note, isDue: false };
  if (isOver || forbidden || push.attempts >= MAX_PUSH_ATTEMPTS) return { note: { ...note, push: null }, isDue: false };
  return { note: { ...note, push: { dueAt: now + PUSH_LEASE_MS, attempts: push.attempts + 1 } }, isDue: true };
}

function earliest(now: number, ...times: (number | null | undefined)[]): number | null {
  const next = Math.min(
    ...times.map((time) => (typeof time === 'number' && time > now ? time : Number.POSITIVE_INFINITY)),
  );
  return Number.isFinite(next) ? next : null;
}

export function plan(ledger: Ledger, conclusion: Conclusion, situation: Situation): Plan {
  const { settings, now } = situation;
  const news = newsOf(conclusion, situation);
  if (!news) {
    return { ledger: ledger.notice ? { ...ledger, notice: null } : ledger, withheld: null, wakeAt: null, push: null };
  }
  let note = withPresence(noteOf(ledger, news.event) ?? firstNote(news, situation), news, situation);
  let notice = ledger.notice && stillHolds(ledger.notice, note, news, ledger, now) ? ledger.notice : null;
  const kind = news.alert?.kind ?? 'lost_track';
  const means = meansFor(kind, situation.provider, settings.alerts);
  const withheld = reasonToWithhold(means, ledger, settings.alerts, now);

  const due = note.verdict ? null : timing(note, news, ledger, situation);
  const remindAt = reminderAt(note, news, ledger, situation);
  const isDue = due !== null && now >= due.at;
  if (isDue || (remindAt !== null && now >= remindAt)) {
    note = isDue ? { ...note, verdict: { at: now, withheld } } : { ...note, reminded: true };
    const { reason } = conclusion;
    if (!withheld) notice = { ...means, event: news.event, kind, reason, at: now, id: situation.key, pending: true };
  }

  const pushing = withPush(note, withheld !== null || isSnoozed(ledger, now) || settings.push.channel === 'off', now);
  note = pushing.note;
  return {
    ledger: withNote(notice === ledger.notice ? ledger : { ...ledger, notice }, note),
    withheld: note.verdict ? note.verdict.withheld : (due?.why ?? null),
    wakeAt: earliest(now, due?.at, reminderAt(note, news, ledger, situation), note.push?.dueAt, ledger.snoozedUntil),
    push: pushing.isDue ? { kind, event: news.event } : null,
  };
}
