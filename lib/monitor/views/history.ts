import type { HistoryEntry } from '../../messages/views';
import { summarise } from '../../model/summary';
import type { Clock } from '../clock';
import { identityOf } from '../identity';
import type { Store } from '../platform';
import { askDismissedAt } from '../record';
import { RETENTION_MS } from '../retention';

export async function history(store: Pick<Store, 'readAll'>, clock: Clock): Promise<HistoryEntry[]> {
  const { threads, turns } = await store.readAll();
  const kept = threads.filter((record) => !record.incognito);
  const formerly = kept.flatMap((record) => record.formerKeys?.map((key) => [key, identityOf(record)] as const) ?? []);
  const identities = new Map([...formerly, ...kept.map((record) => [record.key, identityOf(record)] as const)]);
  const current = kept.flatMap((record) => {
    const { turn } = record.facts;
    if (!turn?.seenRunning) return [];
    const summary = summarise(turn, clock.now, clock.clocksFor(record), false, askDismissedAt(record));
    return { key: record.key, turnId: turn.key, ...summary };
  });
  const entries = [...current, ...turns].flatMap(({ key, turnId, state, reason, startedAt, ranMs, waitedMs }) => {
    const identity = identities.get(key);
    const isRecent = startedAt >= clock.now - RETENTION_MS;
    return identity && isRecent ? { ...identity, turnId, state, reason, startedAt, ranMs, waitedMs } : [];
  });
  return entries.sort((a, b) => b.startedAt - a.startedAt);
}
