import type { HistoryEntry } from '../../messages/views';
import { summarise } from '../../model/summary';
import type { Clock } from '../clock';
import { identityOf } from '../identity';
import { askDismissedAt, type PastTurn, type ThreadRecord } from '../record';
import { RETENTION_MS } from '../retention';

function currentTurnOf(record: ThreadRecord, clock: Clock): PastTurn[] {
  const { key, origin, facts } = record;
  if (!facts.turn?.seenRunning) return [];
  const summary = summarise(facts.turn, clock.now, clock.clocksFor(record), false, askDismissedAt(record));
  return [{ ...summary, key, origin, turnId: facts.turn.key }];
}

/** The records' current turns, and those of `past` that are theirs. Newest first. */
export function history(records: ThreadRecord[], past: PastTurn[], clock: Clock): HistoryEntry[] {
  const kept = records.filter((record) => !record.incognito);
  const formerly = kept.flatMap((record) => record.formerKeys?.map((key) => [key, identityOf(record)] as const) ?? []);
  const identities = new Map([...formerly, ...kept.map((record) => [record.key, identityOf(record)] as const)]);
  const turns = [...kept.flatMap((record) => currentTurnOf(record, clock)), ...past];
  const entries = turns.flatMap(({ key, turnId, state, reason, startedAt, ranMs, waitedMs }) => {
    const identity = identities.get(key);
    const isRecent = startedAt >= clock.now - RETENTION_MS;
    return identity && isRecent ? { ...identity, turnId, state, reason, startedAt, ranMs, waitedMs } : [];
  });
  return entries.sort((a, b) => b.startedAt - a.startedAt);
}
