/**
 * "Tell me once, when all of these are done." The threads of the batch are flagged in their ledgers. The alert policy
 * holds back their ends, which are announced together once none of them is under way.
 */
import { attentionOf, entryFor, waitsForBatch, withEntry } from '../alerts/ledger';
import type { Conclusion } from '../model/conclude';
import type { Clock } from './clock';
import type { ThreadRecord } from './record';
import type { ThreadTable } from './thread-table';

interface Parts {
  threads: ThreadTable;
  clock: Clock;
}

/** An end that the site may still take back is none yet, and an outage says nothing until it is over. */
export function isUnderWay({ state, reason, attention, alert }: Conclusion, now: number): boolean {
  if (state === 'running' || state === 'waiting_for_user') return true;
  return (reason === 'offline' && attention === 'none') || (state === 'completed' && now < (alert?.at ?? now));
}

function withBatched(record: ThreadRecord, batched: boolean): ThreadRecord {
  return { ...record, ledger: { ...record.ledger, batched } };
}

/** Threads that have ended since the user chose them are left out: they have had their own alerts. */
export function addToBatch({ threads, clock }: Parts, keys: string[]): void {
  for (const record of keys.flatMap((key) => threads.get(key) ?? [])) {
    if (isUnderWay(clock.conclude(record), clock.now)) threads.put(withBatched(record, true));
  }
}

/** What has ended already is then announced, as when the wait is over. */
export function cancelBatch({ threads, clock }: Parts): void {
  for (const record of threads.all()) {
    if (record.ledger.batched && isUnderWay(clock.conclude(record), clock.now)) threads.put(withBatched(record, false));
  }
}

/** The batch gives one push: that of its last end. One that came in this very step has no entry yet, and gets its own. */
function keepOnePush({ threads, clock }: Parts, keys: string[], pushAfterMs: number): void {
  const ends = keys.flatMap((key) => threads.get(key) ?? []).map((record) => ({ record, ...clock.conclude(record) }));
  for (const [index, { record, event }] of ends.sort((a, b) => (b.since ?? 0) - (a.since ?? 0)).entries()) {
    const entry = entryFor(record.ledger, event);
    if (!entry?.push || entry.verdict) continue;
    const push = index === 0 ? { dueAt: clock.now + pushAfterMs, attempts: 0 } : null;
    threads.put({ ...record, ledger: withEntry(record.ledger, { ...entry, push }) });
  }
}

/** Lets go of the threads that need no waiting for, and of all once the wait is over. Returns the keys to announce. */
export function releaseBatch(parts: Parts, pushAfterMs: number): Set<string> {
  const { threads, clock } = parts;
  const members = threads
    .all()
    .filter(({ ledger }) => ledger.batched)
    .map((record) => ({ record, conclusion: clock.conclude(record) }));
  // Closing its tab dismisses an ask, which nobody will then answer.
  const over = members.filter(
    ({ record, conclusion }) =>
      !isUnderWay(conclusion, clock.now) || entryFor(record.ledger, conclusion.event)?.dismissed,
  );
  const isWaitOver = over.length === members.length;
  const released: string[] = [];
  for (const { record, conclusion } of over) {
    const isUnseen = attentionOf(conclusion, record.ledger, clock.now) !== 'none';
    if (isWaitOver || !isUnseen) threads.put(withBatched(record, false));
    if (isWaitOver && isUnseen && waitsForBatch(conclusion.alert?.kind)) released.push(record.key);
  }
  keepOnePush(parts, released, pushAfterMs);
  return new Set(released);
}
