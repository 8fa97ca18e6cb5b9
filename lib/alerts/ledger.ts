/** What the user has seen of a thread and been told about it. It is committed with the thread's facts. */
import type { Conclusion } from '../model/conclude';
import type { AlertKind, Attention, Reason, WithheldReason } from '../model/vocabulary';

export type RaisedAlertKind = AlertKind | 'limit_reset';

/** About one event of the current turn. */
export interface LedgerEntry {
  event: string;
  /** When the user was last there to see it. */
  seenAt: number | null;
  /** When it was marked unread. The user's presence before that does not count as seeing it. */
  unreadAt: number | null;
  dismissed: boolean;
  dismissedAt?: number;
  /** It happened in front of a user who was not away, so its alert waits to see whether they are still there. */
  inFront: boolean;
  /** When the user left an ask that they had seen. */
  leftAt: number | null;
  /** Null until the alert has been raised, or withheld for good. */
  verdict: { at: number; withheld: WithheldReason | null } | null;
  reminded: boolean;
  push: { dueAt: number; attempts: number } | null;
  /** How the last attempt at its push went. */
  pushed?: { at: number; ok: boolean };
}

/** The thread's one notification. It is committed as pending before it is shown, so that a crash loses nothing. */
export interface RaisedAlert {
  event: string;
  kind: RaisedAlertKind;
  reason: Reason | null;
  at: number;
  notification: boolean;
  sound: boolean;
  /** The browser's id for it: the thread's key at the time, or that of the group it is folded into. */
  id: string;
  pending: boolean;
}

export interface Ledger {
  notes: LedgerEntry[];
  /** Null once the alert is withdrawn. */
  notice: RaisedAlert | null;
  muted: boolean;
  snoozedUntil: number | null;
  /** The one event that is snoozed. Absent in format 1, where it is the current one. */
  snoozedEvent?: string | null;
  /** The user asked to be told once, when this thread and others are all done. */
  batched?: boolean;
}

export const EMPTY_LEDGER: Ledger = { notes: [], notice: null, muted: false, snoozedUntil: null };

export const MAX_ENTRIES = 64;

export function entryFor(ledger: Ledger, event: string | null): LedgerEntry | undefined {
  return ledger.notes.find((entry) => entry.event === event);
}

export function blankEntry(event: string): LedgerEntry {
  return {
    event,
    seenAt: null,
    unreadAt: null,
    dismissed: false,
    inFront: false,
    leftAt: null,
    verdict: null,
    reminded: false,
    push: null,
  };
}

export function withEntry(ledger: Ledger, entry: LedgerEntry): Ledger {
  if (ledger.notes.includes(entry)) return ledger;
  const others = ledger.notes.filter((other) => other.event !== entry.event);
  return { ...ledger, notes: [...others, entry].slice(-MAX_ENTRIES) };
}

/** What either has seen or been told stays so. `lead` wins where they differ. */
export function mergeLedgers(lead: Ledger, other: Ledger): Ledger {
  const { notes } = lead.notes.reduce(withEntry, other);
  const base = lead.snoozedUntil === null ? other : lead;
  const batched = (lead.batched || other.batched) && { batched: true };
  return { ...base, ...batched, notes, notice: lead.notice ?? other.notice, muted: lead.muted || other.muted };
}

export function isSnoozed({ snoozedUntil, snoozedEvent }: Ledger, event: string | null, now: number): boolean {
  return snoozedUntil !== null && now < snoozedUntil && (snoozedEvent === undefined || snoozedEvent === event);
}

/** The alerts that a batch holds back. Asks, failures and lost turns come at once. */
export function waitsForBatch(kind: RaisedAlertKind | undefined): boolean {
  return kind === 'finished' || kind === 'went_quiet';
}

export function isMarkedUnread(entry: LedgerEntry | undefined): boolean {
  return entry !== undefined && entry.unreadAt !== null && entry.seenAt === null;
}

/** An ask wants attention until it is answered or dismissed; anything else, until it is seen. */
export function attentionOf(conclusion: Conclusion, ledger: Ledger, now: number): Attention {
  const entry = entryFor(ledger, conclusion.event);
  const isSeen = entry !== undefined && entry.seenAt !== null && conclusion.state !== 'waiting_for_user';
  if (isSeen || entry?.dismissed || isSnoozed(ledger, conclusion.event, now)) return 'none';
  return conclusion.attention === 'none' && isMarkedUnread(entry) ? 'informational' : conclusion.attention;
}

export type UserMark = 'seen' | 'dismissed' | 'unread';

/** Marking an event also cancels an alert that has not been raised yet. */
export function withMark(ledger: Ledger, event: string | null, as: UserMark, now: number): Ledger {
  if (event === null) return ledger;
  const entry = entryFor(ledger, event) ?? blankEntry(event);
  const verdict = entry.verdict ?? { at: now, withheld: 'seen' };
  if (as === 'unread') {
    // An event with no entry has not been news yet, and keeps the alert that it may still be due.
    const unread = { seenAt: null, unreadAt: now, dismissed: false, verdict: entryFor(ledger, event) ? verdict : null };
    return withEntry({ ...ledger, snoozedUntil: null }, { ...entry, ...unread });
  }
  const dismissal = as === 'dismissed' && !entry.dismissed && { dismissed: true, dismissedAt: now };
  return withEntry(ledger, { ...entry, verdict, seenAt: now, ...dismissal });
}

/** Puts back an event's marks and snooze as `before` had them. An alert that was decided is not raised again. */
export function withMarksOf(ledger: Ledger, before: Ledger, event: string | null): Ledger {
  const restored = { ...ledger, snoozedUntil: before.snoozedUntil, snoozedEvent: before.snoozedEvent };
  const [entry, old] = [entryFor(ledger, event), entryFor(before, event)];
  if (!old || !entry) return { ...restored, notes: ledger.notes.filter((other) => other !== entry) };
  const { seenAt, unreadAt, dismissed, dismissedAt } = old;
  return withEntry(restored, { ...entry, seenAt, unreadAt, dismissed, dismissedAt });
}

/** A snooze shows that the user knows of the event, so taking it back raises no alert. */
export function withSnooze(ledger: Ledger, event: string | null, until: number | null, now: number): Ledger {
  const entry = entryFor(ledger, event);
  const snoozed = { ...ledger, snoozedUntil: until, snoozedEvent: event };
  const changesNothing = until === null && !isSnoozed(ledger, event, now);
  if (changesNothing) return ledger;
  return entry ? withEntry(snoozed, { ...entry, verdict: entry.verdict ?? { at: now, withheld: 'seen' } }) : snoozed;
}

/** When a snooze runs out, what is still unseen or unanswered is announced afresh. */
export function withSnoozeUpdated(ledger: Ledger, event: string | null, now: number): Ledger {
  const { snoozedUntil, snoozedEvent = event } = ledger;
  if (snoozedUntil === null) return ledger;
  if (now < snoozedUntil) return ledger.snoozedEvent === undefined ? { ...ledger, snoozedEvent } : ledger;
  const entry = entryFor(ledger, snoozedEvent);
  const over = { ...ledger, snoozedUntil: null };
  return entry ? withEntry(over, { ...entry, verdict: null, inFront: false }) : over;
}
