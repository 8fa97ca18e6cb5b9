/** Decides whether a thread is in the list, and whether it stays in memory. Pure. */
import { attentionOf, entryFor, isSnoozed } from '../alerts/ledger';
import type { Conclusion } from '../model/conclude';
import { earliest } from '../model/time';
import type { ThreadRecord } from './record';

/** A thread that is over and seen stays listed this long while a reporter merely carries it. */
const CARRIED_LISTING_MS = 15 * 60_000;

export interface ListingInput {
  record: Pick<ThreadRecord, 'ledger' | 'observedAt'>;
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

function isUnfinished({ state, reason }: Conclusion): boolean {
  return state === 'running' || state === 'waiting_for_user' || state === 'stalled' || reason === 'detached';
}

function recentUntil({ record, conclusion, isConnected, now }: ListingInput): number | null {
  const until = Math.max(record.observedAt, conclusion.since ?? 0) + CARRIED_LISTING_MS;
  return isConnected && now < until ? until : null;
}

function reasonToList(input: ListingInput): Listing['listedAs'] {
  const { record, conclusion, isOpen, isConnected, now } = input;
  const { ledger } = record;
  if (isOpen) return 'open';
  if (attentionOf(conclusion, ledger, now) !== 'none') return 'needs_attention';
  if (isUnfinished(conclusion) && (isConnected || !entryFor(ledger, conclusion.event)?.dismissed)) return 'unfinished';
  if (isSnoozed(ledger, conclusion.event, now) && conclusion.attention !== 'none') return 'snoozed';
  return recentUntil(input) === null ? null : 'recent';
}

export function listingOf(input: ListingInput): Listing {
  const { record, conclusion, alertDueAt, announcesLimitReset, now } = input;
  const listedAs = reasonToList(input);
  const awaitsReset = announcesLimitReset && (conclusion.resetAt ?? 0) > now;
  const wakeAt = earliest(alertDueAt, listedAs || awaitsReset ? conclusion.deadline : null, recentUntil(input));
  return { listedAs, wakeAt, isLive: listedAs !== null || wakeAt !== null || record.ledger.notice !== null };
}
