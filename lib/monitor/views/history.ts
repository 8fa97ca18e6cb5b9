import type { HistoryEntry } from '../../messages/views';
import { summarise } from '../../model/summary';
import { identityOf } from '../record';
import { RETENTION_MS } from '../retention';
import type { World } from '../world';

export async function history(world: World): Promise<HistoryEntry[]> {
  const { threads, turns } = await world.platform.store.readAll();
  const kept = threads.filter((record) => !record.incognito);
  const identities = new Map(kept.map((record) => [record.key, identityOf(record)]));
  const current = kept.flatMap(({ key, facts: { turn } }) =>
    turn?.seenRunning ? { key, turnId: turn.key, ...summarise(turn, world.now, world.clocks, false) } : [],
  );
  const entries = [...current, ...turns].flatMap(({ key, turnId, state, reason, startedAt, ranMs, waitedMs }) => {
    const identity = identities.get(key);
    const isRecent = startedAt >= world.now - RETENTION_MS;
    return identity && isRecent ? { ...identity, turnId, state, reason, startedAt, ranMs, waitedMs } : [];
  });
  return entries.sort((a, b) => b.startedAt - a.startedAt);
}
