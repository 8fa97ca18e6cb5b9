/** Decides which turn an observation is about, or why it is about none. In each function the first rule wins. */
import { knowsAsk } from './asks';
import { hasFingerprint } from './fingerprints';
import { markerStartsTurn } from './markers';
import type { Observation, ObservationOf } from './observation';
import { endOf, isOpen, stopOrFailure, type Thread, type Turn } from './thread';
import { type IgnoreReason, isExplicitSource, isLiveSource } from './vocabulary';
import { RECORD_LAG_MS } from './work';

/** `baseline`: a turn known from history alone. `overtaken`: a send that arrived after a later one. */
export type Attribution = 'current' | 'new' | 'baseline' | 'overtaken' | { ignored: IgnoreReason };

/** Which turn an observation's ids name. */
type IdMatch = 'current' | 'past' | 'unknown' | 'no_ids';

function matchIds({ turn, past, evictedTurns }: Thread, ids: string[]): IdMatch {
  if (ids.length === 0) return 'no_ids';
  if (turn && ids.includes(turn.key)) return 'current';
  const unclaimed = ids.filter((id) => !turn?.ids.includes(id));
  // Sites reuse ids, so an older turn's own key outweighs an id that it shares with the current one.
  if (past.some((older) => unclaimed.includes(older.key))) return 'past';
  if (unclaimed.length < ids.length) return 'current';
  const isPast = (id: string): boolean =>
    past.some((older) => older.ids.includes(id)) || hasFingerprint(evictedTurns, id);
  return ids.some(isPast) ? 'past' : 'unknown';
}

/** A record says nothing of what happened after it was requested. */
function asOf({ requestedAt, at }: Observation): number {
  return requestedAt ?? at;
}

function predatesSend(turn: Turn, observation: Observation): boolean {
  return turn.sent && asOf(observation) < turn.startedAt;
}

/** A retry takes over ids of the turn before it, which is all that a record requested earlier can be about. */
function isRecordFromBeforeRetry({ turn, past }: Thread, observation: Observation): boolean {
  if (!turn || observation.source !== 'record' || !predatesSend(turn, observation)) return false;
  return observation.ids.every((id) => past.some((older) => older.ids.includes(id)));
}

function isDuplicateSend({ turn, past, evictedTurns }: Thread, { ids, at }: ObservationOf<'send'>): boolean {
  const [key = `turn-${at}`] = ids;
  return (
    [turn, ...past].some((known) => known?.key === key || known?.ids.includes(key)) || hasFingerprint(evictedTurns, key)
  );
}

/** A key press, the page's marker or another tab's stream may tell of a turn before its send does. */
function wasSeenBeforeItsSend(turn: Turn, { at }: Observation): boolean {
  const isUnread = !turn.wired && turn.break === null && !turn.quiet && isOpen(turn, at);
  return isUnread || at < turn.startedAt;
}

function attributeSend(thread: Thread, send: ObservationOf<'send'>): Attribution {
  const { turn } = thread;
  if (isDuplicateSend(thread, send)) return { ignored: 'duplicate' };
  if (!turn?.seenRunning) return 'new';
  if (turn.sent) return send.at < turn.startedAt ? 'overtaken' : 'new';
  return wasSeenBeforeItsSend(turn, send) ? 'current' : 'new';
}

/** History lags, so a turn that we do not know replaces ours only if it is dated later and ours is over or lost. */
function isLaterTurnInHistory(turn: Turn, { source, at, occurredAt = 0 }: Observation): boolean {
  const isOver = !isOpen(turn, at) || turn.break !== null;
  const knownUntil = (endOf(turn, at) ?? turn.activity).at + RECORD_LAG_MS;
  return source === 'record' && isOver && occurredAt > knownUntil;
}

/** A turn that only markers or a key press opened has none of the site's ids, so it cannot be named by one. */
function endsUnnamedTurn(turn: Turn, { kind, source, at }: Observation): boolean {
  return (
    (kind === 'stop' || kind === 'fail') &&
    isLiveSource(source) &&
    !turn.wired &&
    !turn.sent &&
    turn.seenRunning &&
    at >= turn.startedAt
  );
}

function attributeEnd(turn: Turn | null, match: IdMatch, end: Observation): Attribution {
  const isHistory = end.source === 'record' || end.kind === 'idle';
  if (!turn) return isHistory ? 'baseline' : { ignored: 'no_turn' };
  if (match === 'no_ids') return asOf(end) < turn.startedAt ? { ignored: 'before_turn' } : 'current';
  if (endsUnnamedTurn(turn, end)) return 'current';
  return isLaterTurnInHistory(turn, end) ? 'baseline' : { ignored: 'unknown_id' };
}

/** History may show an open ask before anything shows its turn at work. */
function isWaitingInHistory(turn: Turn, { at }: Observation): boolean {
  return endOf(turn, at) === null && turn.asks.length > 0;
}

/** Progress with unknown ids, 60 s after a break, starts a new turn. */
function isLongAfterBreak({ break: broken, asks }: Turn, { kind, at }: Observation): boolean {
  return kind === 'progress' && asks.length === 0 && broken !== null && at - broken.at >= RECORD_LAG_MS;
}

/** A record that says "busy" after a live end may be lagging behind it, or contradicting a completion. */
function mayLagBehindEnd(turn: Turn, status: Observation): boolean {
  const end = endOf(turn, status.at);
  if (!end || isLiveSource(status.source) || end.source === 'record') return false;
  return end === turn.completion || asOf(status) < end.at + RECORD_LAG_MS;
}

function attributeWork(turn: Turn | null, match: IdMatch, work: Observation): Attribution {
  const canStartTurn = isExplicitSource(work.source);
  if (!turn) return canStartTurn ? 'new' : { ignored: 'no_turn' };
  if (!canStartTurn) return 'current';
  if (predatesSend(turn, work)) return { ignored: 'before_turn' };
  if (!turn.seenRunning) return isWaitingInHistory(turn, work) ? 'current' : 'new';
  const end = endOf(turn, work.at);
  if (!end) return match === 'unknown' && isLongAfterBreak(turn, work) ? 'new' : 'current';
  if (asOf(work) < end.at) return { ignored: 'before_end' };
  if (match === 'unknown') return 'new';
  const isTrailing = work.kind !== 'busy' || asOf(work) === end.at;
  return isTrailing || mayLagBehindEnd(turn, work) ? 'current' : 'new';
}

/** An ask with an id of its own proves that something runs, and a stop or a failure would hide it. */
function provesWorkAfterStopOrFailure(turn: Turn, { id, at }: ObservationOf<'ask'>): boolean {
  return id !== undefined && stopOrFailure(turn, at) !== null;
}

function attributeAsk(turn: Turn | null, match: IdMatch, ask: ObservationOf<'ask'>): Attribution {
  const opening = isLiveSource(ask.source) ? 'new' : 'baseline';
  if (!turn) return opening;
  if (ask.id !== undefined && knowsAsk(turn, ask.id)) return 'current';
  if (predatesSend(turn, ask)) return { ignored: 'before_turn' };
  if (!endOf(turn, ask.at)) return 'current';
  const isLiveAfterHistory = !turn.seenRunning && opening === 'new';
  return match === 'unknown' || isLiveAfterHistory || provesWorkAfterStopOrFailure(turn, ask) ? opening : 'current';
}

function attributeMarker(turn: Turn | null, marker: ObservationOf<'marker_on'>): Attribution {
  if (!turn) return 'new';
  const end = endOf(turn, marker.at);
  if (end && marker.at <= end.at) return { ignored: 'before_end' };
  if (!end && marker.at < turn.startedAt) return { ignored: 'before_turn' };
  if (end && marker.atLoad && !marker.prompted) return { ignored: 'drawn_at_load' };
  return markerStartsTurn(turn, marker) ? 'new' : 'current';
}

function attributeBreak(turn: Turn | null, match: IdMatch, observation: Observation): Attribution {
  const isUnreadableHistory = observation.kind === 'break' && observation.cause === 'unsupported';
  if (!turn) return isUnreadableHistory ? 'baseline' : { ignored: 'no_turn' };
  if (match === 'unknown') return { ignored: 'unknown_id' };
  return observation.at < turn.startedAt ? { ignored: 'before_turn' } : 'current';
}

/** A tab that has a turn's own traffic knows better than a list, which may be stale. */
function isAwaitedWithoutTab(turn: Turn | null, observation: Observation): boolean {
  if (!turn?.break || !isOpen(turn, observation.at) || asOf(observation) <= turn.activity.at) return false;
  return observation.afterHandOff === undefined || observation.afterHandOff === turn.handOffs.at(-1);
}

export function attribute(thread: Thread, observation: Observation): Attribution {
  if (observation.ifUnwatched)
    return isAwaitedWithoutTab(thread.turn, observation) ? 'current' : { ignored: 'not_awaited' };
  if (observation.kind === 'send') return attributeSend(thread, observation);
  const { turn } = thread;
  const match = matchIds(thread, observation.ids);
  if (match === 'past') return { ignored: 'older_turn' };
  if (match === 'current') return isRecordFromBeforeRetry(thread, observation) ? { ignored: 'before_turn' } : 'current';
  switch (observation.kind) {
    case 'progress':
    case 'busy':
    case 'hand_off':
      return attributeWork(turn, match, observation);
    case 'ask':
      return attributeAsk(turn, match, observation);
    case 'complete':
    case 'fail':
    case 'stop':
    case 'idle':
      return attributeEnd(turn, match, observation);
    case 'marker_on':
      return attributeMarker(turn, observation);
    case 'break':
    case 'quiet':
    case 'marker_off':
      return attributeBreak(turn, match, observation);
    case 'answer':
    case 'asks_listed':
      return turn ? 'current' : { ignored: 'no_turn' };
  }
}
