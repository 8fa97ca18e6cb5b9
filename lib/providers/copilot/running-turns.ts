import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import type { TurnHandle } from '../types';

/** A table whose owner deletes each turn when it ends, so that any turn it evicts is still running. */
export function runningTurns<Key>(): Map<Key, TurnHandle> {
  return new BoundedMap<Key, TurnHandle>(MAX_LIVE_TURNS, {
    isLive: () => true,
    onOverflow: (turn) => turn.broke('over_limit'),
  });
}
