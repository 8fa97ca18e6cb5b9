/** The two ways in which a thread's facts change: an observation, and a merge with another thread. */
import { merge } from '../model/merge';
import type { Observation } from '../model/observation';
import { applyObservation } from '../model/reduce';
import { summarise } from '../model/summary';
import type { Thread } from '../model/thread';
import type { Clock } from './clock';
import { withLogEntry } from './evidence-log';
import { askDismissedAt, isCarriedBy, type ThreadRecord, threadKey } from './record';
import type { ThreadTable } from './thread-table';

/** A turn that the new facts replace goes to the history. */
function withFacts(record: ThreadRecord, facts: Thread, threads: ThreadTable, clock: Clock): ThreadRecord {
  const replaced = record.facts.turn;
  if (!replaced || !facts.turn || replaced.key === facts.turn.key) return { ...record, facts };
  if (replaced.seenRunning && !record.incognito && facts.past[0]?.key === replaced.key) {
    const summary = summarise(replaced, facts.turn.startedAt, clock.clocksFor(record), true, askDismissedAt(record));
    threads.archive({ ...summary, key: record.key, turnId: replaced.key, origin: record.origin });
  }
  return { ...record, facts, shapes: [], ledger: { ...record.ledger, notes: [] } };
}

/** An ignored observation leaves the same `facts`, and the same record too if the log leaves it out. */
export function observe(
  record: ThreadRecord,
  observation: Observation,
  threads: ThreadTable,
  clock: Clock,
): ThreadRecord {
  const { thread: facts, ignored } = applyObservation(record.facts, observation);
  // Every list of a site offers an end to each thread in it, in case one awaits it.
  if (ignored === 'not_awaited') return record;
  const log = withLogEntry(record.log, ignored ? { ...observation, ignored } : observation);
  if (ignored) return log === record.log ? record : { ...record, log };
  return { ...withFacts(record, facts, threads, clock), log, observedAt: clock.now };
}

/** Gives a provisional thread its real id, with no second row and no second alert. */
export function rename(provisional: ThreadRecord, threadId: string, threads: ThreadTable, clock: Clock): void {
  const key = threadKey(provisional, threadId);
  const real = threads.get(key);
  threads.remove(provisional.key);
  if (!real) {
    threads.put({ ...provisional, key, threadId });
    return;
  }
  const merged = withFacts(real, merge(real.facts, provisional.facts), threads, clock);
  const keepsRealTurn = merged.facts.turn?.key === real.facts.turn?.key;
  const { notes, notice } = keepsRealTurn ? real.ledger : provisional.ledger;
  const otherCarriers = real.carriedBy.filter((carrier) => !isCarriedBy(provisional, carrier.document));
  const temporary = real.temporary || provisional.temporary;
  threads.put({
    ...merged,
    temporary,
    title: temporary ? null : (real.title ?? provisional.title),
    log: [...real.log, ...provisional.log].sort((a, b) => a.at - b.at).reduce(withLogEntry, []),
    ledger: { ...real.ledger, notes, notice, muted: real.ledger.muted || provisional.ledger.muted },
    carriedBy: [...otherCarriers, ...provisional.carriedBy],
    observedAt: clock.now,
  });
}
