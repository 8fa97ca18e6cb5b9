/** What is remembered about telling the user of a thread. It is committed with the thread's facts. */
import type { Conclusion } from '../model/conclude';
import type { AlertKind, Attention, Reason, WithheldReason } from '../model/vocabulary';

export type NoticeKind = AlertKind | 'limit_reset';

/** About one event of the current turn. */
export interface Note {
  event: string;
  /** When the user was last there to see it. */
  seenAt: number | null;
  /** Marked unread then: being there earlier no longer counts. */
  unreadAt: number | null;
  dismissed: boolean;
  /** It happened in front of a user who was not away, so its alert waits to see whether they are still there. */
  inFront: boolean;
  /** When the user left an ask that they had seen. */
  leftAt: number | null;
  /** Null until the alert has been raised, or withheld for good. */
  verdict: { at: number; withheld: WithheldReason | null } | null;
  reminded: boolean;
  push: { dueAt: number; attempts: number } | null;
}

/** The thread's one notification. It is committed as pending before it is shown, so that a crash loses nothing. */
export interface Notice {
  event: string;
  kind: NoticeKind;
  reason: Reason | null;
  at: number;
  notification: boolean;
  sound: boolean;
  /** The browser's id for it: the thread's key at the time, or that of the group it is folded into. */
  id: string;
  pending: boolean;
}

export interface Ledger {
  notes: Note[];
  notice: Notice | null;
  muted: boolean;
  snoozedUntil: number | null;
}

export const EMPTY_LEDGER: Ledger = { notes: [], notice: null, muted: false, snoozedUntil: null };

const MAX_NOTES = 64;

export function noteOf(ledger: Ledger, event: string | null): Note | undefined {
  return ledger.notes.find((note) => note.event === event);
}

export function blankNote(event: string): Note {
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

export function withNote(ledger: Ledger, note: Note): Ledger {
  if (ledger.notes.includes(note)) return ledger;
  const others = ledger.notes.filter((other) => other.event !== note.event);
  return { ...ledger, notes: [...others, note].slice(-MAX_NOTES) };
}

export function isSnoozed({ snoozedUntil }: Ledger, now: number): boolean {
  return snoozedUntil !== null && now < snoozedUntil;
}

/** An ask wants attention until it is answered or dismissed; anything else, until it is seen. */
export function attentionOf(conclusion: Conclusion, ledger: Ledger, now: number): Attention {
  const note = noteOf(ledger, conclusion.event);
  const isSeen = note !== undefined && note.seenAt !== null && conclusion.state !== 'waiting_for_user';
  return isSeen || note?.dismissed || isSnoozed(ledger, now) ? 'none' : conclusion.attention;
}

export type Mark = 'seen' | 'dismissed' | 'unread';

/** The user's own word on an event, which also settles its alert. */
export function mark(ledger: Ledger, event: string | null, as: Mark, now: number): Ledger {
  if (event === null) return ledger;
  const note = noteOf(ledger, event) ?? blankNote(event);
  const verdict = note.verdict ?? { at: now, withheld: 'seen' };
  if (as === 'unread') {
    return withNote(
      { ...ledger, snoozedUntil: null },
      { ...note, verdict, seenAt: null, unreadAt: now, dismissed: false },
    );
  }
  return withNote(ledger, { ...note, verdict, seenAt: now, dismissed: note.dismissed || as === 'dismissed' });
}

/** What is still unseen or unanswered when the snooze ends is announced afresh. */
export function snooze(ledger: Ledger, event: string | null, until: number | null): Ledger {
  const note = noteOf(ledger, event);
  const snoozed = { ...ledger, snoozedUntil: until };
  if (!note || until === null) return snoozed;
  return withNote(snoozed, { ...note, verdict: null, inFront: false });
}
