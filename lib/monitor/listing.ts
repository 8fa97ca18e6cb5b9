/** Decides whether a thread is in the list, and whether it stays in memory. Pure. */
import { attentionOf, entryFor, isMarkedUnread, isSnoozed } from '../alerts/ledger';
import { isProvisional } from '../messages/signals';
import type { Conclusion } from '../model/conclude';
import { earliest } from '../model/time';
import { continuesWithoutTab, type ThreadRecord } from './record';

/** A thread that is over and seen stays listed this long while a reporter merely carries it. */
const CARRIED_LISTING_MS = 15 * 60_000;

export interface ListingInput {
  record: Pick<ThreadRecord, 'threadId' | 'facts' | 'ledger' | 'observedAt'>;
  conclusion: Conclusion;
  /** It is open in a tab or a live process. */
  isOpen: boolean;
  /** A reporter that carries it is still there. */
  isConnected: boolean;
  /** When the alert policy next needs to run. */
  alertDueAt: number | null;
  announcesLimitReset: boolean;
  now: number;
}

export interface Listing {
  /** Why it is in the list; null when it has left for the history. */
  listedAs: 'open' | 'needs_attention' | 'unfinished' | 'snoozed' | 'recent' | null;
  wakeAt: number | null;
  /** It stays in memory, and is loaded whenever the worker starts. */
  isLive: boolean;
}

function isUnfinished({ record, conclusion, isConnected, now }: ListingInput): boolean {
  const { state, reason, event } = conclusion;
  const entry = entryFor(record.ledger, event);
  // Only its own page could give a new chat its id. Once that is gone, the chat comes back as another thread.
  if (isProvisional(record.threadId) && !isConnected && record.facts.turn?.break?.cause === 'left') return false;
  if (reason === 'detached') return continuesWithoutTab(record, now) ? !entry?.dismissed : !entry?.seenAt;
  const isUnderWay = state === 'running' || state === 'waiting_for_user' || state === 'stalled';
  return (
    (isUnderWay || (reason === 'offline' && conclusion.attention === 'none')) && (isConnected || !entry?.dismissed)
  );
}

function recentUntil({ record, conclusion, isConnected, now }: ListingInput): number | null {
  const until = Math.max(record.observedAt, conclusion.since ?? 0) + CARRIED_LISTING_MS;
  return isConnected && now < until ? until : null;
}

function reasonToList(input: ListingInput): Listing['listedAs'] {
  const { record, conclusion, isOpen, now } = input;
  const { ledger } = record;
  if (isOpen) return 'open';
  if (attentionOf(conclusion, ledger, now) !== 'none') return 'needs_attention';
  if (isUnfinished(input)) return 'unfinished';
  const mayReturn = conclusion.attention !== 'none' || isMarkedUnread(entryFor(ledger, conclusion.event));
  if (isSnoozed(ledger, conclusion.event, now) && mayReturn) return 'snoozed';
  return recentUntil(input) === null ? null : 'recent';
}

export function listingOf(input: ListingInput): Listing {
  const { record, conclusion, alertDueAt, announcesLimitReset, now } = input;
  const listedAs = reasonToList(input);
  const awaitsReset = announcesLimitReset && (conclusion.resetAt ?? 0) > now;
  const wakeAt = earliest(alertDueAt, listedAs || awaitsReset ? conclusion.deadline : null, recentUntil(input));
  return { listedAs, wakeAt, isLive: listedAs !== null || wakeAt !== null || record.ledger.notice !== null };
}
