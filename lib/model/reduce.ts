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
import { abortionOf, blankTurn, endOf, remember, type Thread, type Turn, withNewTurn, withPastTurn } from './thread';
import { busy, carry, handOff, progress } from './work';

function send(turn: Turn, observation: ObservationOf<'send'>): Turn {
  // A send is made before the site has said anything, so it does not show that the wire is understood.
  const carried = endOf(turn, observation.at) ? turn : { ...carry(turn, observation), wired: turn.wired };
  return { ...carried, sent: true, phase: turn.wired ? turn.phase : observation.phase };
}

function ask(turn: Turn, observation: ObservationOf<'ask'>): Turn {
  if (abortionOf(turn, observation.at)) return turn;
  const isLive = observation.source === 'wire' && turn.completion === null;
  return addAsk(isLive ? carry(turn, observation) : turn, observation);
}

function answer(turn: Turn, observation: ObservationOf<'answer'>): Turn {
  const answered = answerAsks(turn, observation);
  const resumes = observation.source === 'wire' && answered.asks.length < turn.asks.length && !turn.completion;
  return resumes ? carry(answered, observation) : answered;
}

function apply(turn: Turn, observation: Observation): Turn {
  switch (observation.kind) {
    case 'send':
      return send(turn, observation);
    case 'busy':
      return busy(turn, observation);
    case 'progress':
      return observation.source === 'page' ? markerOn(turn, observation) : progress(turn, observation);
    case 'hand_off':
      return handOff(turn, observation);
    case 'ask':
      return ask(turn, observation);
    case 'answer':
      return answer(turn, observation);
    case 'asks_listed':
      return keepListedAsks(turn, observation);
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

export function reduce(thread: Thread, observation: Observation): Thread {
  const target = attribute(thread, observation);
  if (target === 'new')
    return withNewTurn(thread, apply({ ...blankTurn(observation), seenRunning: true }, observation));
  if (target === 'baseline') return withNewTurn(thread, apply(baselineTurn(observation), observation));
  if (target === 'older') return { ...thread, past: withPastTurn(thread.past, blankTurn(observation)) };
  if (target === 'none' || !thread.turn) return thread;
  // These name an ask, not a turn, so ids that come with them may belong to a turn that is yet to be heard of.
  const claims = observation.kind !== 'answer' && observation.kind !== 'asks_listed';
  const ids = claims ? remember(thread.turn.ids, ...observation.ids) : thread.turn.ids;
  return { ...thread, turn: apply({ ...thread.turn, ids }, observation) };
}

/** Folds a provisional thread into the real one that it turned out to be. */
export function merge(real: Thread, provisional: Thread): Thread {
  const ours = provisional.turn;
  const theirs = real.turn;
  const past = [...provisional.past, ...real.past];
  if (!ours) return real;
  const isSameTurn =
    theirs?.seenRunning && (theirs.startedAt >= ours.startedAt || theirs.ids.some((id) => ours.ids.includes(id)));
  if (!theirs || !isSameTurn) return withNewTurn({ turn: theirs, past }, ours);
  const turn = {
    ...theirs,
    sent: ours.sent,
    startedAt: Math.min(ours.startedAt, theirs.startedAt),
    ids: remember(theirs.ids, ...ours.ids),
    carriers: remember(theirs.carriers, ...ours.carriers),
    behind: remember(theirs.behind, ...ours.behind),
  };
  return { turn, past };
}
