/** Folds a provisional thread into the real one that it turned out to be. */
import { remember, type Thread, type Turn, withNewTurn } from './thread';

function hasAskOrEnd({ asks, completion, failure, stop }: Turn): boolean {
  return asks.length > 0 || (completion ?? failure ?? stop) !== null;
}

/** One turn, heard of under both names. It keeps the key of the side that may have been announced. */
function joined(ours: Turn, theirs: Turn): Turn {
  const [lead, other] = hasAskOrEnd(ours) ? [ours, theirs] : [theirs, ours];
  return {
    ...lead,
    ...(lead.asks.length === 0 && { asks: other.asks, askCount: other.askCount, askedAt: other.askedAt }),
    sent: ours.sent,
    startedAt: Math.min(ours.startedAt, theirs.startedAt),
    ids: remember(lead.ids, ...other.ids),
    carriers: remember(lead.carriers, ...other.carriers),
    behind: remember(lead.behind, ...other.behind),
    completion: lead.completion ?? other.completion,
    failure: lead.failure ?? other.failure,
    stop: lead.stop ?? other.stop,
  };
}

export function merge(real: Thread, provisional: Thread): Thread {
  const ours = provisional.turn;
  const theirs = real.turn;
  const past = [...provisional.past, ...real.past];
  if (!ours) return real;
  const isSameTurn =
    theirs?.seenRunning && (theirs.startedAt >= ours.startedAt || theirs.ids.some((id) => ours.ids.includes(id)));
  return isSameTurn ? { ...real, turn: joined(ours, theirs), past } : withNewTurn({ ...real, past }, ours);
}
