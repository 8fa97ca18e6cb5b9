/** The set of a turn's open asks. */
import { hasFingerprint, withFingerprints } from './fingerprints';
import type { ObservationOf } from './observation';
import { type Ask, stampOf, type Turn } from './thread';
import { isLiveSource } from './vocabulary';

const MAX_OPEN_ASKS = 50;
const MAX_CLOSED_IDS = 4;

export function openAsks(turn: Turn, now: number): Ask[] {
  return turn.asks.filter((ask) => ask.expiresAt === null || now < ask.expiresAt);
}

export function knowsAsk(turn: Turn, id: string): boolean {
  return turn.closedAsks.includes(id) || hasFingerprint(turn.evictedAsks, id) || turn.asks.some((ask) => ask.id === id);
}

function withClosedIds(turn: Turn, ids: string[]): Turn {
  const isFresh = (id: string): boolean => !turn.closedAsks.includes(id) && !hasFingerprint(turn.evictedAsks, id);
  const closedAsks = [...turn.closedAsks, ...ids.filter(isFresh)];
  const evicted = closedAsks.splice(0, closedAsks.length - MAX_CLOSED_IDS);
  return {
    ...turn,
    closedAsks,
    ...(evicted.length > 0 && { evictedAsks: withFingerprints(turn.evictedAsks, evicted) }),
  };
}

/** When the turn last stopped waiting, by an answer or by a deadline. */
export function releasedAt(turn: Turn): number {
  return Math.max(turn.answeredAt ?? turn.startedAt, ...turn.asks.map((ask) => ask.expiresAt ?? turn.startedAt));
}

export function closeAsks(turn: Turn, at: number, closes: (ask: Ask) => boolean): Turn {
  const closed = turn.asks.filter(closes);
  if (closed.length === 0) return turn;
  const asks = turn.asks.filter((ask) => !closes(ask));
  const next = withClosedIds(
    { ...turn, asks },
    closed.flatMap((ask) => ask.id ?? []),
  );
  if (asks.length > 0) return next;
  const answeredAt = Math.max(...closed.map((ask) => Math.min(at, ask.expiresAt ?? at)));
  const waitedMs = turn.waitedMs + Math.max(0, answeredAt - (turn.askedAt ?? answeredAt));
  return { ...next, answeredAt, askedAt: null, waitedMs };
}

function isRepeat(turn: Turn, observation: ObservationOf<'ask'>): boolean {
  if (observation.id !== undefined) return knowsAsk(turn, observation.id);
  // On the page, one card may take another's place in the same instant.
  const sinceAnswer = observation.at - (turn.answeredAt ?? Number.NEGATIVE_INFINITY);
  if (sinceAnswer < 0 || (sinceAnswer === 0 && observation.source !== 'page')) return true;
  const open = openAsks(turn, observation.at);
  // A marker or a status says only that something is asked, which any open ask accounts for.
  return isLiveSource(observation.source)
    ? open.some((ask) => ask.id === null && ask.source !== 'page')
    : open.length > 0;
}

export function addAsk(turn: Turn, observation: ObservationOf<'ask'>): Turn {
  if (isRepeat(turn, observation)) return turn;
  const isFull = turn.asks.length >= MAX_OPEN_ASKS;
  if (isFull && turn.asks.some((open) => open.id === null)) return turn;
  // Past the limit one ask with no id stands for all the rest, so that answering the others hides none.
  const id = isFull ? null : (observation.id ?? null);
  const ask: Ask = {
    ...stampOf(observation),
    id,
    serial: turn.askCount,
    reason: observation.reason,
    closesOnWork: observation.closesOnWork === true || id === null,
    expiresAt: observation.expiresAt ?? null,
    holdMs: observation.holdMs ?? 0,
    baseline: !turn.seenRunning && observation.atLoad !== false,
  };
  const marker = turn.asks.find((open) => open.source === 'page');
  if (marker) {
    const merged = { ...ask, serial: marker.serial, at: marker.at, baseline: marker.baseline };
    return { ...turn, asks: turn.asks.map((open) => (open === marker ? merged : open)) };
  }
  return { ...turn, asks: [...turn.asks, ask], askCount: turn.askCount + 1, askedAt: turn.askedAt ?? observation.at };
}

export function answerAsks(turn: Turn, observation: ObservationOf<'answer'>): Turn {
  const { id, at, source } = observation;
  if (source === 'page') return closeAsks(turn, at, (ask) => ask.source === 'page');
  if (id === undefined) return closeAsks(turn, at, (ask) => ask.at <= (observation.requestedAt ?? at));
  // Remembered even if its ask was never seen, so that a lagging tab cannot open it afterwards.
  return withClosedIds(
    closeAsks(turn, at, (ask) => ask.id === id),
    [id],
  );
}

/** A snapshot cannot omit what was asked after it was requested, nor an ask that exists only on the page. */
export function keepListedAsks(turn: Turn, { open, at, requestedAt }: ObservationOf<'asks_listed'>): Turn {
  const isOmitted = (ask: Ask): boolean => (ask.id === null ? open.length === 0 : !open.includes(ask.id));
  return closeAsks(turn, at, (ask) => ask.source !== 'page' && ask.at <= (requestedAt ?? at) && isOmitted(ask));
}
