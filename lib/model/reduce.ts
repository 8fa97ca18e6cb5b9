/**
 * Updates a thread's facts with one observation. It holds that:
 * - a turn gets a completion only from a terminal event or a settled end marker of its own;
 * - an observation repeated changes nothing;
 * - an event of an older turn never touches a newer one.
 */
import { addAsk, answerAsks, keepListedAsks } from './asks';
import { attribute } from './attribution';
import { breakOff, complete, fail, idle, stop } from './ends';
import { markerOff, markerOn } from './markers';
import type { Observation, ObservationOf } from './observation';
import {
  blankTurn,
  endOf,
  remember,
  stampOf,
  stopOrFailure,
  type Thread,
  type Turn,
  withNewTurn,
  withPastTurn,
} from './thread';
import { type IgnoreReason, isLiveSource } from './vocabulary';
import { busy, carry, handOff, progress, quiet, unreadProgress } from './work';

/** An end and an answer this close together came in one event, or one load, whose order means nothing. */
const TOGETHER_MS = { live: 50, loaded: 5000 };

function send(turn: Turn, observation: ObservationOf<'send'>): Turn {
  // A send is made before the site has said anything, so it does not show that the wire is understood.
  const carried = endOf(turn, observation.at) ? turn : { ...carry(turn, observation), wired: turn.wired };
  // A key press leaves room for the request that it causes, if that is recognised, to join the same turn.
  const sent = turn.sent || observation.source !== 'heuristic';
  return { ...carried, sent, phase: turn.wired ? turn.phase : observation.phase };
}

function ask(turn: Turn, observation: ObservationOf<'ask'>): Turn {
  if (stopOrFailure(turn, observation.at)) return turn;
  const isLive = isLiveSource(observation.source) && turn.completion === null;
  return addAsk(isLive ? carry(turn, observation) : turn, observation);
}

/** An answer lets the turn go on. So if the turn had ended on that ask, its end was only a pause. */
function afterAnswer(before: Turn, turn: Turn, observation: Observation): Turn {
  const { source, at } = observation;
  const { completion, seenRunning } = turn;
  const together = isLiveSource(source) ? TOGETHER_MS.live : TOGETHER_MS.loaded;
  const stillEnded = completion !== null && (!seenRunning || at - completion.at < together);
  if (turn.asks.length === before.asks.length || stillEnded || (completion && source === 'page')) return turn;
  // An end, a silence or a break after the answer is another event than one before the ask.
  const resumed = { ...turn, completion: null, contradiction: null, activityCount: turn.activityCount + 1 };
  if (isLiveSource(source)) return carry(resumed, observation);
  if (!completion) return resumed;
  // It was answered elsewhere, and what followed there is not known.
  const unwatched = { ...stampOf(observation), cause: 'left', graceMs: 0 } as const;
  return { ...resumed, carriers: [], break: unwatched };
}

function progressBySource(turn: Turn, observation: ObservationOf<'progress'>): Turn {
  const { source } = observation;
  if (source === 'page') return markerOn(turn, observation);
  return source === 'heuristic' || source === 'file' ? unreadProgress(turn, observation) : progress(turn, observation);
}

function apply(before: Turn, observation: Observation): Turn {
  const turn = observation.outlivesTab ? { ...before, outlivesTab: true } : before;
  switch (observation.kind) {
    case 'send':
      return send(turn, observation);
    case 'busy':
      return busy(turn, observation);
    case 'progress':
      return progressBySource(turn, observation);
    case 'quiet':
      return quiet(turn, observation);
    case 'hand_off':
      return handOff(turn, observation);
    case 'ask':
      return ask(turn, observation);
    case 'answer':
      return afterAnswer(turn, answerAsks(turn, observation), observation);
    case 'asks_listed':
      return afterAnswer(turn, keepListedAsks(turn, observation), observation);
    case 'complete':
      return complete(turn, observation);
    case 'fail':
      return fail(turn, observation);
    case 'stop':
      return stop(turn, observation);
    case 'idle':
      return idle(turn, observation);
    case 'break':
      return breakOff(turn, observation);
    case 'marker_on':
      return markerOn(turn, observation);
    case 'marker_off':
      return markerOff(turn, observation);
  }
}

function baselineTurn(observation: Observation): Turn {
  const at = Math.min(observation.occurredAt ?? observation.at, observation.at);
  return blankTurn({ ...observation, at });
}

function applyToCurrent(turn: Turn, observation: Observation): Turn {
  // These name an ask, not a turn, so ids that come with them may belong to a turn that is yet to be heard of.
  const claimsIds = observation.kind !== 'answer' && observation.kind !== 'asks_listed';
  return apply(claimsIds ? { ...turn, ids: remember(turn.ids, ...observation.ids) } : turn, observation);
}

function whyUnchanged(turn: Turn, { at, source }: Observation): IgnoreReason {
  if (endOf(turn, at)) return 'turn_ended';
  return (source === 'page' || source === 'heuristic') && turn.wired ? 'traffic_decides' : 'duplicate';
}

/** `reduce`, with the reason when the observation changed nothing. The same thread then comes back. */
export function applyObservation(
  thread: Thread,
  observation: Observation,
): { thread: Thread; ignored: IgnoreReason | null } {
  const target = attribute(thread, observation);
  if (typeof target === 'object') return { thread, ignored: target.ignored };
  if (target === 'overtaken') return { thread: withPastTurn(thread, blankTurn(observation)), ignored: null };
  if (target === 'current' && thread.turn) {
    const turn = applyToCurrent(thread.turn, observation);
    const isUnchanged = JSON.stringify(turn) === JSON.stringify(thread.turn);
    return isUnchanged
      ? { thread, ignored: whyUnchanged(turn, observation) }
      : { thread: { ...thread, turn }, ignored: null };
  }
  const blank = target === 'baseline' ? baselineTurn(observation) : { ...blankTurn(observation), seenRunning: true };
  return { thread: withNewTurn(thread, apply(blank, observation)), ignored: null };
}

export function reduce(thread: Thread, observation: Observation): Thread {
  return applyObservation(thread, observation).thread;
}
