/** Decides which turn an observation is about. */
import { knowsAsk } from './asks';
import { markerStartsTurn } from './markers';
import type { Observation, ObservationOf } from './observation';
import { endOf, isOpen, stopOrFailure, type Thread, type Turn } from './thread';
import { RECORD_LAG_MS } from './work';

/** `baseline`: a turn known from history alone. `older`: a send that a later one has overtaken. */
export type Target = 'current' | 'new' | 'baseline' | 'older' | 'none';

type Named = 'current' | 'past' | 'unknown' | 'unnamed';

function named({ turn, past }: Thread, ids: string[]): Named {
  if (ids.length === 0) return 'unnamed';
  if (turn && ids.includes(turn.key)) return 'current';
  const unclaimed = ids.filter((id) => !turn?.ids.includes(id));
  // Sites reuse ids, so an older turn's own key outweighs an id that it shares with the current one.
  if (past.some((older) => unclaimed.includes(older.key))) return 'past';
  if (unclaimed.length < ids.length) return 'current';
  return past.some((older) => older.ids.some((id) => ids.includes(id))) ? 'past' : 'unknown';
}

function targetOfSend({ turn, past }: Thread, { ids, at }: ObservationOf<'send'>): Target {
  const [key = `turn-${at}`] = ids;
  if (
    turn?.key === key ||
    turn?.ids.includes(key) ||
    past.some((older) => older.key === key || older.ids.includes(key))
  ) {
    return 'none';
  }
  if (!turn?.seenRunning) return 'new';
  if (turn.sent) return at < turn.startedAt ? 'older' : 'new';
  // The page's marker, or another tab's stream, may tell of this turn before its send does.
  const onlyMarked = !turn.wired && turn.break === null && isOpen(turn, at);
  return onlyMarked || at < turn.startedAt ? 'current' : 'new';
}

function targetOfEnd(turn: Turn | null, name: Named, observation: Observation): Target {
  const isRecord = observation.source === 'record';
  if (!turn) return isRecord || observation.kind === 'idle' ? 'baseline' : 'none';
  if (name === 'unnamed') return (observation.requestedAt ?? observation.at) < turn.startedAt ? 'none' : 'current';
  // History lags, so a turn that we do not know replaces ours only if it is dated later and ours is over or lost.
  const isOver = !isOpen(turn, observation.at) || turn.break !== null;
  const knownUntil = (endOf(turn, observation.at) ?? turn.activity).at + RECORD_LAG_MS;
  return isRecord && isOver && (observation.occurredAt ?? 0) > knownUntil ? 'baseline' : 'none';
}

/** Strange work, long after a turn was lost, is more likely the next turn's than its own. */
function isLongLost({ break: broken, asks }: Turn, { kind, at }: Observation): boolean {
  return kind === 'progress' && asks.length === 0 && broken !== null && at - broken.at >= RECORD_LAG_MS;
}

function targetOfWork(turn: Turn, name: Named, observation: Observation): Target {
  const asOf = observation.requestedAt ?? observation.at;
  if (turn.sent && asOf < turn.startedAt) return 'none';
  const end = endOf(turn, observation.at);
  if (!turn.seenRunning) return end === null && turn.asks.length > 0 ? 'current' : 'new';
  if (end === null) return name === 'unknown' && isLongLost(turn, observation) ? 'new' : 'current';
  if (asOf < end.at) return 'none';
  if (name === 'unknown') return 'new';
  if (observation.kind !== 'busy' || asOf === end.at) return 'current';
  // A status with no ids is new work, unless it is a record that may be lagging behind, or contradicting, the wire.
  if (observation.source === 'wire' || end.source === 'record') return 'new';
  return end !== turn.completion && asOf >= end.at + RECORD_LAG_MS ? 'new' : 'current';
}

function targetOfAsk(turn: Turn | null, name: Named, observation: ObservationOf<'ask'>): Target {
  const opening = observation.source === 'wire' ? 'new' : 'baseline';
  if (!turn) return opening;
  if (observation.id !== undefined && knowsAsk(turn, observation.id)) return 'current';
  if (turn.sent && (observation.requestedAt ?? observation.at) < turn.startedAt) return 'none';
  if (endOf(turn, observation.at) === null) return 'current';
  if (name === 'unknown' || (!turn.seenRunning && opening === 'new')) return opening;
  // A stop or a failure would hide it, and an ask with an id of its own proves that something runs.
  return observation.id !== undefined && stopOrFailure(turn, observation.at) ? opening : 'current';
}

export function attribute(thread: Thread, observation: Observation): Target {
  if (observation.kind === 'send') return targetOfSend(thread, observation);
  const { turn } = thread;
  const name = named(thread, observation.ids);
  if (name === 'past') return 'none';
  if (name === 'current') return 'current';
  const ifAny = turn ? 'current' : 'none';
  switch (observation.kind) {
    case 'progress':
    case 'busy':
    case 'hand_off':
      if (observation.source === 'page' || observation.source === 'lifecycle') return ifAny;
      return turn ? targetOfWork(turn, name, observation) : 'new';
    case 'ask':
      return targetOfAsk(turn, name, observation);
    case 'complete':
    case 'fail':
    case 'stop':
    case 'idle':
      return targetOfEnd(turn, name, observation);
    case 'marker_on':
      if (turn && observation.at <= (endOf(turn, observation.at)?.at ?? turn.startedAt - 1)) return 'none';
      return !turn || markerStartsTurn(turn, observation) ? 'new' : 'current';
    case 'break':
    case 'marker_off':
      return name === 'unnamed' && turn && observation.at >= turn.startedAt ? 'current' : 'none';
    case 'answer':
    case 'asks_listed':
      return ifAny;
  }
}
