/** The two ways in which a thread's facts change: an observation, and a merge with another thread. */
import { mergeLedgers } from '../alerts/ledger';
import { isProvisional } from '../messages/signals';
import { closedAskEvents, rejoinedEvent } from '../model/conclude';
import { merge } from '../model/merge';
import type { Observation } from '../model/observation';
import { applyObservation } from '../model/reduce';
import { summarise } from '../model/summary';
import type { Thread } from '../model/thread';
import type { Clock } from './clock';
import { withLogEntry, withoutKnownIds } from './evidence-log';
import { askDismissedAt, isCarriedBy, type ThreadRecord, threadKey, withoutText } from './record';
import type { ThreadTable } from './thread-table';

const MAX_FORMER_KEYS = 24;

/** A turn that the new facts replace goes to the history. */
function withFacts(record: ThreadRecord, facts: Thread, threads: ThreadTable, clock: Clock): ThreadRecord {
  const replaced = record.facts.turn;
  if (!replaced || !facts.turn) return { ...record, facts };
  if (replaced.key === facts.turn.key) {
    const { ledger } = record;
    // The notification of an answered ask stays up for the others, and needs its entry for that.
    const over = closedAskEvents(replaced, facts.turn).filter((event) => event !== ledger.notice?.event);
    // A look at a turn that the user had left must not pass for having seen it lost later.
    const rejoined = rejoinedEvent(replaced, facts.turn);
    const notes = ledger.notes.filter(
      ({ event, verdict }) => !over.includes(event) && (event !== rejoined || verdict?.withheld === null),
    );
    return { ...record, facts, ledger: { ...ledger, notes } };
  }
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
  const entry = withoutKnownIds(observation, record.facts.turn?.ids ?? []);
  const log = withLogEntry(record.log, ignored ? { ...entry, ignored } : entry);
  if (ignored) return log === record.log ? record : { ...record, log };
  return { ...withFacts(record, facts, threads, clock), log, observedAt: clock.now };
}

/** Two records of one thread. A provisional one is always of the latest turn; otherwise the times say which is. */
function merged(moved: ThreadRecord, target: ThreadRecord, threads: ThreadTable, clock: Clock): ThreadRecord {
  const startOf = ({ facts }: ThreadRecord): number => (facts.turn?.seenRunning ? facts.turn.startedAt : 0);
  const isMovedOlder = !isProvisional(moved.threadId) && startOf(moved) < startOf(target);
  const [older, newer] = isMovedOlder ? [moved, target] : [target, moved];
  const { facts, shapes } = withFacts(older, merge(older.facts, newer.facts), threads, clock);
  const [lead, other] = facts.turn?.key === target.facts.turn?.key ? [target, moved] : [moved, target];
  const temporary = target.temporary || moved.temporary;
  const record = {
    ...moved,
    ...target,
    facts,
    shapes,
    temporary,
    title: target.title ?? moved.title,
    log: [...target.log, ...moved.log].sort((a, b) => a.at - b.at).reduce(withLogEntry, []),
    ledger: mergeLedgers(lead.ledger, other.ledger),
    carriedBy: [...target.carriedBy.filter((carrier) => !isCarriedBy(moved, carrier.document)), ...moved.carriedBy],
    observedAt: clock.now,
  };
  return temporary ? withoutText(record) : record;
}

/** Gives a thread its real id, or its site, with no second row and no second alert. */
export function move(
  record: ThreadRecord,
  to: Pick<ThreadRecord, 'origin' | 'threadId'>,
  threads: ThreadTable,
  clock: Clock,
): void {
  const { origin, threadId } = to;
  const key = threadKey({ ...record, origin }, threadId);
  const target = threads.get(key);
  const moved = target ? merged(record, target, threads, clock) : { ...record, key, origin, threadId };
  const hasHistory = record.facts.past.length > 0 || moved.facts.turn?.key !== record.facts.turn?.key;
  const formerKeys = [...(target?.formerKeys ?? []), ...(record.formerKeys ?? []), ...(hasHistory ? [record.key] : [])];
  threads.remove(record.key);
  threads.put(
    formerKeys.length > 0 ? { ...moved, formerKeys: [...new Set(formerKeys)].slice(-MAX_FORMER_KEYS) } : moved,
  );
}
