/** How ends and breaks change the turn that they belong to. Each keeps the first of its kind, so a repeat changes nothing. */
import { closeAsks } from './asks';
import type { BreakCause, ObservationOf } from './observation';
import { isOpen, quietOf, stampOf, stopOrFailure, type Turn, without } from './thread';
import { isExplicitSource, isLiveSource } from './vocabulary';

/** A reload first looks like a broken connection, and a closing tab like a reload. The true cause follows this soon. */
const TRUE_CAUSE_WITHIN_MS: Record<BreakCause, number> = {
  closed: 10_000,
  network: 10_000,
  left: 2000,
  over_limit: 0,
  tab_asleep: Number.POSITIVE_INFINITY,
  tab_crashed: Number.POSITIVE_INFINITY,
  tab_closed: 0,
  unsupported: 0,
  process_exit: 0,
  quit: 0,
};

export function complete(turn: Turn, observation: ObservationOf<'complete'>): Turn {
  // An end from before the last answer was the pause for that ask.
  if (stopOrFailure(turn, observation.at) || observation.at < (turn.answeredAt ?? 0)) return turn;
  const { holdMs = 0, truncated } = observation;
  const completion = { ...stampOf(observation), holdMs, ...(truncated && { truncated }) };
  const isFirst = turn.completion === null || turn.completion.source === 'page';
  const settles = turn.contradiction !== null && turn.contradiction.at <= observation.at;
  // No tab was there to hear its asks answered, and a list that calls it finished shows that they were.
  const ended = observation.ifUnwatched ? closeAsks(turn, observation.at, () => true) : turn;
  return {
    ...ended,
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
    wired: turn.wired || isExplicitSource(source),
    failure: { ...stampOf(observation), reason, resetAt, graceMs },
  };
  return graceMs > 0 ? failed : closeAsks(failed, observation.at, () => true);
}

export function stop(turn: Turn, observation: ObservationOf<'stop'>): Turn {
  // A stale stop button can be clicked after the end, and history says "stopped" of turns that failed.
  const isSecondHand = !isLiveSource(observation.source) && !isOpen(turn, observation.at) && turn.asks.length === 0;
  if (turn.stop || (isSecondHand && turn.seenRunning)) return turn;
  return closeAsks({ ...turn, stop: stampOf(observation) }, observation.at, () => true);
}

export function idle(turn: Turn, observation: ObservationOf<'idle'>): Turn {
  const isStale = (observation.requestedAt ?? observation.at) < turn.activity.at;
  if (isStale || turn.break || !isOpen(turn, observation.at)) return turn;
  return { ...turn, break: { ...stampOf(observation), cause: 'closed', graceMs: null } };
}

/** Nobody can answer a process that is gone, whichever reporter still names its turn. */
function exit(turn: Turn, observation: ObservationOf<'break'>): Turn {
  const { cause, at } = observation;
  if (turn.break?.cause === 'process_exit' || turn.break?.cause === 'quit') return turn;
  const wasWaiting = turn.asks.length > 0;
  if (!isOpen(turn, at) && !wasWaiting) return turn;
  // An end that it asked on was only a pause, and a retry that it planned will not come.
  const unfinished = { ...closeAsks(turn, at, () => true), completion: null, failure: null, carriers: [] };
  return { ...unfinished, break: { ...stampOf(observation), cause, graceMs: 0 } };
}

export function breakOff(turn: Turn, observation: ObservationOf<'break'>): Turn {
  const { cause, at, carrier } = observation;
  if (cause === 'process_exit' || cause === 'quit') return exit(turn, observation);
  if (cause === 'unsupported' && !turn.seenRunning) {
    return turn.break ? turn : { ...turn, break: { ...stampOf(observation), cause, graceMs: 0 } };
  }
  // After a reply has stopped arriving there is no connection left to lose.
  if (!isOpen(turn, at) || quietOf(turn) || (observation.source === 'page' && turn.wired)) return turn;
  // Unrecognised traffic closing says nothing while the page shows the turn running.
  if ((cause === 'closed' || cause === 'unsupported') && !turn.wired && turn.marked) return turn;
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
  if (earlier?.cause === 'tab_asleep' || earlier?.cause === 'tab_crashed' || earlier?.wasLost) {
    return { ...turn, carriers, break: { ...earlier, cause, wasLost: true } };
  }
  return { ...turn, carriers, break: { ...stampOf(observation), cause, graceMs: observation.graceMs ?? null } };
}
