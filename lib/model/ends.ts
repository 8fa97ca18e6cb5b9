/** How ends and breaks change the turn that they belong to. Each keeps the first of its kind, so a repeat changes nothing. */
import { closeAsks } from './asks';
import type { BreakCause, ObservationOf } from './observation';
import { isOpen, stampOf, stopOrFailure, type Turn, without } from './thread';

/** A reload first looks like a broken connection, and a closing tab like a reload. The true cause follows this soon. */
const TRUE_CAUSE_WITHIN_MS: Record<BreakCause, number> = {
  closed: 10_000,
  network: 10_000,
  left: 2000,
  over_limit: 0,
  tab_asleep: Number.POSITIVE_INFINITY,
  tab_crashed: Number.POSITIVE_INFINITY,
  tab_closed: 0,
};

export function complete(turn: Turn, observation: ObservationOf<'complete'>): Turn {
  // An end from before the last answer was the pause for that ask.
  if (stopOrFailure(turn, observation.at) || observation.at < (turn.answeredAt ?? 0)) return turn;
  const completion = { ...stampOf(observation), holdMs: observation.holdMs ?? 0 };
  const isFirst = turn.completion === null || turn.completion.source === 'page';
  const settles = turn.contradiction !== null && turn.contradiction.at <= observation.at;
  return {
    ...turn,
    wired: true,
    completion: isFirst ? completion : turn.completion,
    contradiction: settles ? null : turn.contradiction,
    // Only a live end shows that the page's retry worked; the same end, repeated, shows nothing.
    failure: isFirst ? null : turn.failure,
    break: null,
  };
}

export function fail(turn: Turn, observation: ObservationOf<'fail'>): Turn {
  const { reason, resetAt = null, graceMs = 0, source } = observation;
  const earlier = turn.failure;
  if (earlier && stopOrFailure(turn, observation.at)) {
    const saysMore = source !== 'page' && (earlier.source === 'page' || (earlier.resetAt === null && resetAt !== null));
    return saysMore ? { ...turn, failure: { ...earlier, reason, resetAt, source } } : turn;
  }
  if (earlier && graceMs > 0) return turn;
  const failed = {
    ...turn,
    wired: turn.wired || source !== 'page',
    failure: { ...stampOf(observation), reason, resetAt, graceMs },
  };
  return graceMs > 0 ? failed : closeAsks(failed, observation.at, () => true);
}

export function stop(turn: Turn, observation: ObservationOf<'stop'>): Turn {
  // A stale stop button can be clicked after the end, and history says "stopped" of turns that failed.
  const isSecondHand = observation.source !== 'wire' && !isOpen(turn, observation.at) && turn.asks.length === 0;
  if (turn.stop || (isSecondHand && turn.seenRunning)) return turn;
  return closeAsks({ ...turn, stop: stampOf(observation) }, observation.at, () => true);
}

export function idle(turn: Turn, observation: ObservationOf<'idle'>): Turn {
  const isStale = (observation.requestedAt ?? observation.at) < turn.activity.at;
  if (isStale || turn.break || !isOpen(turn, observation.at)) return turn;
  return { ...turn, break: { ...stampOf(observation), cause: 'closed', graceMs: null } };
}

export function breakOff(turn: Turn, observation: ObservationOf<'break'>): Turn {
  const { cause, at, carrier } = observation;
  if (!isOpen(turn, at) || (observation.source === 'page' && turn.wired)) return turn;
  // Unrecognised traffic closing says nothing while the page shows the turn running.
  if (cause === 'closed' && !turn.wired && turn.marked) return turn;
  const carriers = without(turn.carriers, carrier);
  if (carriers.length > 0) return { ...turn, carriers };
  const earlier = turn.break;
  const explainsEarlier =
    earlier !== null &&
    observation.source === 'lifecycle' &&
    cause !== earlier.cause &&
    at >= earlier.at &&
    at - earlier.at < TRUE_CAUSE_WITHIN_MS[earlier.cause];
  if (earlier && !explainsEarlier) return { ...turn, carriers };
  return { ...turn, carriers, break: { ...stampOf(observation), cause, graceMs: observation.graceMs ?? null } };
}
