/** How signs of life change the turn that they belong to. */
import { closeAsks } from './asks';
import type { Observation, ObservationOf } from './observation';
import { isOpen, remember, stampOf, stopOrFailure, type Turn } from './thread';
import { isExplicitSource, isLiveSource, type Phase } from './vocabulary';

/** How long a record may lag behind the wire before the two contradict each other. */
export const RECORD_LAG_MS = 60_000;

/** The turn is open and this document has its traffic, which cancels any grace. */
export function carry(turn: Turn, { carrier, source }: Observation): Turn {
  return {
    ...turn,
    seenRunning: true,
    wired: turn.wired || isExplicitSource(source),
    // A tab that has only loaded a record must not hide a break in the tab that has the stream.
    carriers: source === 'record' && turn.carriers.length > 0 ? turn.carriers : remember(turn.carriers, carrier),
    behind: source === 'page' || source === 'heuristic' ? turn.behind : remember(turn.behind, carrier),
    failure: null,
    break: null,
  };
}

export function moveActivity(turn: Turn, observation: Observation, phase: Phase): Turn {
  const activityCount = turn.activityCount + (observation.at > turn.activity.at ? 1 : 0);
  const { detail: earlier, ...rest } = turn;
  const detail = 'detail' in observation ? observation.detail : undefined;
  return { ...rest, phase, activity: stampOf(observation), activityCount, ...(detail && { detail }) };
}

function work(turn: Turn, observation: ObservationOf<'progress' | 'hand_off'>): Turn {
  const carried = { ...carry(turn, observation), completion: null, contradiction: null };
  if (observation.at < turn.activity.at) return carried;
  const moved = moveActivity(carried, observation, observation.phase);
  return closeAsks(moved, observation.at, (ask) => ask.closesOnWork && ask.at <= observation.at);
}

/** Work after an end is a trailing chunk, unless the end was only a marker's or a late ask has since been answered. */
function trailsEnd(turn: Turn, at: number): boolean {
  if (turn.stop) return true;
  const end = stopOrFailure(turn, at) ?? turn.completion;
  if (end === null) return false;
  if (end.source === 'page') return at < end.at;
  return end !== turn.completion || turn.answeredAt === null || turn.answeredAt <= end.at || at < turn.answeredAt;
}

export function progress(turn: Turn, observation: ObservationOf<'progress'>): Turn {
  if (trailsEnd(turn, observation.at)) return turn;
  const position = observation.position ?? null;
  if (position === null) return work(turn, observation);
  const isReplay = turn.position !== null && position <= turn.position;
  return isReplay ? carry(turn, observation) : { ...work(turn, observation), position };
}

/** Bytes that could not be read, or a file that changed. They keep an open turn alive, and answer no ask. */
export function unreadProgress(turn: Turn, observation: ObservationOf<'progress'>): Turn {
  const isOutranked = observation.source === 'heuristic' && turn.wired;
  if (isOutranked || !isOpen(turn, observation.at) || observation.at < turn.activity.at) return turn;
  const { quiet: revoked, ...resumed } = carry(turn, observation);
  return moveActivity(resumed, observation, observation.phase);
}

export function quiet(turn: Turn, observation: ObservationOf<'quiet'>): Turn {
  const isStale = turn.activity.source !== 'page' && observation.at < turn.activity.at;
  if (turn.wired || turn.quiet || isStale || !isOpen(turn, observation.at)) return turn;
  return { ...turn, quiet: stampOf(observation) };
}

export function handOff(turn: Turn, observation: ObservationOf<'hand_off'>): Turn {
  if (stopOrFailure(turn, observation.at)) return turn;
  if (turn.handOffs.includes(observation.id)) return turn.completion ? turn : carry(turn, observation);
  return { ...work(turn, observation), handOffs: remember(turn.handOffs, observation.id) };
}

export function busy(turn: Turn, observation: ObservationOf<'busy'>): Turn {
  if (stopOrFailure(turn, observation.at)) return turn;
  const asOf = observation.requestedAt ?? observation.at;
  if (turn.completion) {
    const contradicts = observation.source === 'record' && isLiveSource(turn.completion.source);
    const isPastLag = asOf >= turn.completion.at + RECORD_LAG_MS;
    return contradicts && isPastLag ? { ...turn, contradiction: turn.contradiction ?? stampOf(observation) } : turn;
  }
  if (turn.failure && asOf < turn.failure.at) return turn;
  // A page that is back after a freeze or an update undoes only what its absence caused, and mends no connection.
  if (observation.source === 'lifecycle' && (turn.failure || (turn.break && isExplicitSource(turn.break.source))))
    return turn;
  // A status knows less than the work it reports on, so it may lengthen the silence allowed but never cut it.
  const lengthens = observation.phase === 'background' || turn.phase === 'streaming';
  const phase = lengthens ? (observation.phase ?? turn.phase) : turn.phase;
  const { detail } = observation;
  return { ...carry(turn, observation), phase, ...(detail && { detail }) };
}
