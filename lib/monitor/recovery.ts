/** Brings the monitor back in line with a database that can be read again, or that was deleted under it. */
import { merge } from '../model/merge';
import { observe } from './facts';
import type { Monitor } from './monitor';
import type { Recovered } from './platform';
import { isCarriedBy, type ThreadRecord } from './record';

type Parts = Pick<Monitor, 'threads' | 'clock' | 'kept' | 'sources'>;

/** `fresh` was begun from nothing while `older` could not be read. */
function joined(older: ThreadRecord, fresh: ThreadRecord, { threads, clock }: Parts): ThreadRecord {
  // With no turn of its own it has only evidence that found none, such as the end of the stored turn.
  const caughtUp = fresh.facts.turn?.seenRunning
    ? { ...fresh, facts: merge(older.facts, fresh.facts) }
    : fresh.log.reduce((record, { ignored, ...observation }) => observe(record, observation, threads, clock), older);
  const temporary = older.temporary || fresh.temporary;
  const olderNotes = older.ledger.notes.filter(({ event }) => !fresh.ledger.notes.some((note) => note.event === event));
  return {
    ...older,
    ...caughtUp,
    temporary,
    title: temporary ? null : (fresh.title ?? older.title),
    ledger: {
      ...older.ledger,
      notes: [...olderNotes, ...fresh.ledger.notes],
      notice: fresh.ledger.notice ?? older.ledger.notice,
    },
    carriedBy: [...older.carriedBy.filter(({ document }) => !isCarriedBy(fresh, document)), ...fresh.carriedBy],
  };
}

export async function catchUp({ live, older, kept, wasDeleted }: Recovered, parts: Parts): Promise<void> {
  const { threads } = parts;
  if (kept) parts.kept.load(kept);
  threads.adopt(live.filter((record) => !threads.get(record.key)));
  await threads.load(older.map((record) => record.key));
  for (const record of older) threads.put(joined(record, threads.get(record.key) ?? record, parts));
  if (wasDeleted) {
    threads.markAllChanged();
    parts.kept.markAllChanged();
  }
  threads.touchAll();
}
