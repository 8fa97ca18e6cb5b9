import type { HistoryEntry } from '../../messages/views';
import { summarise } from '../../model/summary';
import type { Clock } from '../clock';
import type { Store } from '../platform';
import { identityOf } from '../record';
import { RETENTION_MS } from '../retention';

export async function history(store: Pick<Store, 'readAll'>, clock: Clock): Promise<HistoryEntry[]> {
  const { threads, turns } = await store.readAll();
  const kept = threads.filter((record) => !record.incognito);
  const identities = new Map(kept.map((record) => [record.key, identityOf(record)]));
  const current = kept.flatMap(({ key, facts: { turn } }) =>
    turn?.seenRunning ? { key, turnId: turn.key, ...summarise(turn, clock.now, clock.clocks, false) } : [],
  );
  const entries = [...current, ...turns].flatMap(({ key, turnId, state, reason, startedAt, ranMs, waitedMs }) => {
    const identity = identities.get(key);
    const isRecent = startedAt >= clock.now - RETENTION_MS;
    return identity && isRecent ? { ...identity, turnId, state, reason, startedAt, ranMs, waitedMs } : [];
  });
  return entries.sort((a, b) => b.startedAt - a.startedAt);
}
