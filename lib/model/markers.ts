/** What page markers may do: decide a turn that the wire says nothing about, and otherwise only be noted. */
import type { ObservationOf } from './observation';
import { isOpen, stampOf, type Turn, without } from './thread';
import { carry, moveActivity } from './work';

/** A running marker is a new turn unless it may be this turn's, drawn late by a tab that was hidden. */
export function markerStartsTurn(turn: Turn, { at, prompted, carrier }: ObservationOf<'marker_on'>): boolean {
  if (isOpen(turn, at) || (turn.asks.length > 0 && !prompted)) return false;
  return prompted || !turn.behind.includes(carrier);
}

/** A page that still draws a turn does not undo a network error, nor a stream that we gave up on. */
function markersDecide(turn: Turn, at: number): boolean {
  const cause = turn.break?.cause;
  return isOpen(turn, at) && !turn.wired && cause !== 'network' && cause !== 'over_limit';
}

export function markerOn(turn: Turn, observation: ObservationOf<'marker_on' | 'progress'>): Turn {
  if (!markersDecide(turn, observation.at) || observation.at < turn.activity.at) return turn;
  // A marker cannot tell streaming from thinking, so it gets the longer silence.
  return moveActivity({ ...carry(turn, observation), marked: true }, observation, 'thinking');
}

export function markerOff(turn: Turn, observation: ObservationOf<'marker_off'>): Turn {
  const { at, ended, carrier } = observation;
  const caughtUp = ended || !isOpen(turn, at);
  const noted = { ...turn, marked: false, behind: caughtUp ? without(turn.behind, carrier) : turn.behind };
  // The end marker may come some time after the running one went.
  const wasMarked = turn.marked || (turn.break?.source === 'page' && turn.break.cause === 'closed');
  if (!wasMarked || !markersDecide(turn, at)) return noted;
  if (ended) return { ...noted, completion: { ...stampOf(observation), holdMs: 0 }, break: null };
  return { ...noted, break: turn.break ?? { ...stampOf(observation), cause: 'closed', graceMs: null } };
}
