/**
 * Decides whether a true state is worth an interruption. It is pure, and changes no state. It holds that:
 * - an event raises one alert; only the user's own snooze or reminder repeats it;
 * - an alert withheld by a setting is withheld for good, so that no burst follows a quiet time;
 * - a raised alert lasts only while its event is true and unseen.
 */
import type { Conclusion } from '../model/conclude';
import { earliest } from '../model/time';
import type { WithheldReason } from '../model/vocabulary';
import type { Settings } from '../settings/settings';
import { channelsFor, reasonToWithhold } from './filters';
import {
  blankEntry,
  entryFor,
  isMarkedUnread,
  isSnoozed,
  type Ledger,
  type LedgerEntry,
  type RaisedAlert,
  type RaisedAlertKind,
  waitsForBatch,
  withEntry,
  withMark,
  withSnoozeUpdated,
} from './ledger';

/** The user at a thread that is in front. */
export interface Presence {
  /** When they last brought it forward or gave it any input. */
  thereAt: number;
  /** The screen is locked, or they have been idle for minutes. */
  away: boolean;
}

export interface AlertContext {
  key: string;
  provider: string;
  incognito: boolean;
  /** Null unless the thread is in front. */
  front: Presence | null;
  /** Its site has already said today that a chat there cannot be followed. */
  toldToday?: boolean;
  /** When the turn's prompt was sent. Absent if that was not seen, or if its end is wanted however soon it comes. */
  sentAt?: number;
  /** Its turn goes on with no tab, so a look does not cancel the Lost track that may follow. */
  outlivesTab?: boolean;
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
  push: { kind: RaisedAlertKind; event: string } | null;
}

interface News {
  event: string;
  since: number;
  /** It is for the user who is still there: it goes out at once, even in front. */
  interrupts?: boolean;
  alert: { kind: RaisedAlertKind; at: number } | null;
}

/** A limit that reset longer ago than this, while the browser was closed, is no longer news. */
const RESET_IS_NEWS_FOR_MS = 60 * 60 * 1000;

/** An attempt at a push that was cut off by the worker's death is made again after this long. */
const PUSH_LEASE_MS = 30_000;
export const MAX_PUSH_ATTEMPTS = 5;

/** A push is this overdue only after sleep or a restart, when the user is back at the computer. */
const MAX_PUSH_LATENESS_MS = 2 * 60_000;

/** An alert that interrupts is not withdrawn by the user's very next key press. */
const TIME_TO_NOTICE_MS = 5000;

export function limitResetEvent({ state, resetAt, turnId }: Conclusion): string | null {
  return state === 'inactive' && resetAt !== null ? `${turnId} reset` : null;
}

function newsOf(conclusion: Conclusion, { settings, now }: AlertContext): News | null {
  const { event, since, alert, reason, resetAt } = conclusion;
  if (event !== null) {
    return conclusion.attention === 'none'
      ? null
      : { event, since: since ?? now, alert, interrupts: reason === 'unsupported' };
  }
  const reset = limitResetEvent(conclusion);
  if (!settings.alerts.limitReset || reset === null || resetAt === null || now - resetAt >= RESET_IS_NEWS_FOR_MS)
    return null;
  return { event: reset, since: resetAt, alert: { kind: 'limit_reset', at: resetAt } };
}

function firstEntry({ event, alert }: News, { settings, incognito, front }: AlertContext): LedgerEntry {
  const pushes = alert !== null && settings.push.channel !== 'off' && !incognito;
  const push = pushes ? { dueAt: alert.at + settings.push.afterMs, attempts: 0 } : null;
  return { ...blankEntry(event), inFront: front !== null, push };
}

function withPresence(entry: LedgerEntry, news: News, { front, now }: AlertContext): LedgerEntry {
  const seenFrom = Math.max(news.since + (news.interrupts ? TIME_TO_NOTICE_MS : 0), (entry.unreadAt ?? 0) + 1);
  if (front && front.thereAt >= seenFrom && !front.away) {
    const seenAt = Math.max(entry.seenAt ?? 0, front.thereAt);
    return seenAt === entry.seenAt && entry.leftAt === null ? entry : { ...entry, seenAt, leftAt: null };
  }
  return entry.seenAt !== null && entry.leftAt === null ? { ...entry, leftAt: now } : entry;
}

/** When an undecided alert is due, and why not before. Infinity if time alone never makes it due. */
function timing(
  entry: LedgerEntry,
  news: News,
  ledger: Ledger,
  context: AlertContext,
): { at: number; why: WithheldReason } {
  const { notifyAfterMs } = context.settings;
  const never = Number.POSITIVE_INFINITY;
  if (!news.alert) return { at: never, why: 'history' };
  if (entry.dismissed || (entry.seenAt !== null && news.alert.kind !== 'needs_you')) return { at: never, why: 'seen' };
  if (isSnoozed(ledger, news.event, context.now)) return { at: never, why: 'snoozed' };
  // Leaving sends no reliable event, so while the user is there each wake checks again and moves this time on.
  if (entry.seenAt !== null) return { at: (entry.leftAt ?? context.now) + notifyAfterMs.askLeft, why: 'seen' };
  if (ledger.batched && waitsForBatch(news.alert.kind) && context.now >= news.alert.at) {
    return { at: never, why: 'batched' };
  }
  if (entry.inFront && !news.interrupts && !context.front?.away) {
    return { at: Math.max(news.alert.at, news.since + notifyAfterMs.inFront), why: 'in_front' };
  }
  return { at: news.alert.at, why: 'held' };
}

function isShortTurn({ alert, since }: News, { sentAt, settings }: AlertContext): boolean {
  const { minTurnMs } = settings.alerts;
  return alert?.kind === 'finished' && minTurnMs !== null && sentAt !== undefined && since - sentAt < minTurnMs;
}

function reminderAt(
  entry: LedgerEntry,
  news: News,
  ledger: Ledger,
  { settings, front, now }: AlertContext,
): number | null {
  const { remindAfterMs } = settings.alerts;
  const wasTold = entry.verdict !== null && (entry.verdict.withheld === null || entry.verdict.withheld === 'seen');
  const isBeingRead = front !== null && !front.away && entry.seenAt !== null;
  const reminds = news.alert?.kind === 'needs_you' && wasTold && !entry.reminded && !entry.dismissed && !isBeingRead;
  if (!reminds || remindAfterMs === null || isSnoozed(ledger, news.event, now)) return null;
  return Math.max(entry.verdict?.at ?? 0, entry.leftAt ?? 0) + remindAfterMs;
}

function stillHolds(notice: RaisedAlert, entry: LedgerEntry, news: News, ledger: Ledger, now: number): boolean {
  // With several asks open, answering the newest leaves the notification for the rest.
  const isTrue =
    notice.event === entry.event || (notice.kind === 'needs_you' && entryFor(ledger, notice.event) !== undefined);
  const isSeen = entry.dismissed || (entry.seenAt !== null && entry.seenAt >= notice.at);
  return isTrue && notice.kind === news.alert?.kind && !isSeen && !ledger.muted && !isSnoozed(ledger, news.event, now);
}

/** Counts an attempt when a push is due. One that was seen, or that the settings forbid, is dropped. */
function withPush(entry: LedgerEntry, forbidden: boolean, now: number): { entry: LedgerEntry; isDue: boolean } {
  const { push } = entry;
  if (!push) return { entry, isDue: false };
  const isOver = entry.seenAt !== null || (entry.verdict !== null && entry.verdict.withheld !== null);
  if (!isOver && now < push.dueAt) return { entry, isDue: false };
  if (isOver || forbidden || now > push.dueAt + MAX_PUSH_LATENESS_MS || push.attempts >= MAX_PUSH_ATTEMPTS)
    return { entry: { ...entry, push: null }, isDue: false };
  return { entry: { ...entry, push: { dueAt: now + PUSH_LEASE_MS, attempts: push.attempts + 1 } }, isDue: true };
}

/** A turn that the user left is listed until they have had a look. */
function isLeftUnseen({ reason, attention, event }: Conclusion, ledger: Ledger): boolean {
  return reason === 'detached' && attention === 'none' && !entryFor(ledger, event)?.seenAt;
}

/** It is no news, but the user's next look at it counts. */
export function awaitsLook(conclusion: Conclusion, ledger: Ledger): boolean {
  return isLeftUnseen(conclusion, ledger) || isMarkedUnread(entryFor(ledger, conclusion.event));
}

function withLook(ledger: Ledger, conclusion: Conclusion, { front, now, outlivesTab }: AlertContext): Ledger {
  const entry = entryFor(ledger, conclusion.event);
  const lookFrom = Math.max(conclusion.since ?? now, (entry?.unreadAt ?? 0) + 1);
  if (front === null || front.away || front.thereAt < lookFrom) return ledger;
  if (!outlivesTab && isLeftUnseen(conclusion, ledger)) return withMark(ledger, conclusion.event, 'seen', now);
  return entry && isMarkedUnread(entry) ? withEntry(ledger, { ...entry, unreadAt: null }) : ledger;
}

function planWithoutNews(ledger: Ledger, conclusion: Conclusion, context: AlertContext): Plan {
  const next = withLook(ledger, conclusion, context);
  const wakeAt = isSnoozed(ledger, conclusion.event, context.now) ? ledger.snoozedUntil : null;
  return { ledger: next.notice ? { ...next, notice: null } : next, withheld: null, wakeAt, push: null };
}

export function plan(stored: Ledger, conclusion: Conclusion, context: AlertContext): Plan {
  const { settings, now } = context;
  const ledger = withSnoozeUpdated(stored, conclusion.event, now);
  const news = newsOf(conclusion, context);
  if (!news) return planWithoutNews(ledger, conclusion, context);
  let entry = withPresence(entryFor(ledger, news.event) ?? firstEntry(news, context), news, context);
  let notice = ledger.notice && stillHolds(ledger.notice, entry, news, ledger, now) ? ledger.notice : null;
  const kind = news.alert?.kind ?? 'lost_track';
  const channels = channelsFor(kind, context.provider, settings.alerts);
  const withheld =
    reasonToWithhold(channels, ledger, settings.alerts, now) ??
    (isShortTurn(news, context) && !entry.verdict ? 'short_turn' : null) ??
    (context.toldToday && !entry.verdict ? 'told_today' : null);

  const due = entry.verdict ? null : timing(entry, news, ledger, context);
  const remindAt = reminderAt(entry, news, ledger, context);
  const isDue = due !== null && now >= due.at;
  if (isDue || (remindAt !== null && now >= remindAt)) {
    entry = isDue ? { ...entry, verdict: { at: now, withheld } } : { ...entry, reminded: true };
    const { reason } = conclusion;
    if (!withheld) notice = { ...channels, event: news.event, kind, reason, at: now, id: context.key, pending: true };
  }

  const isPushForbidden = withheld !== null || isSnoozed(ledger, news.event, now) || settings.push.channel === 'off';
  const pushing = due?.why === 'batched' ? { entry, isDue: false } : withPush(entry, isPushForbidden, now);
  entry = pushing.entry;
  const whyWithheld = entry.verdict ? entry.verdict.withheld : (due?.why ?? null);
  const dueTimes = [due?.at, reminderAt(entry, news, ledger, context), entry.push?.dueAt, ledger.snoozedUntil];
  return {
    ledger: withEntry(notice === ledger.notice ? ledger : { ...ledger, notice }, entry),
    withheld: isSnoozed(ledger, news.event, now) ? 'snoozed' : whyWithheld,
    wakeAt: earliest(...dueTimes.filter((time) => (time ?? 0) > now)),
    push: pushing.isDue ? { kind, event: news.event } : null,
  };
}
