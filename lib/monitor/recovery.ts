/** Brings the monitor back in line with a database that can be read again, or that was deleted under it. */
import { EMPTY_LEDGER, entryFor, type Ledger, mergeLedgers } from '../alerts/ledger';
import { observe } from './facts';
import type { Monitor } from './monitor';
import type { Recovered } from './platform';
import { isCarriedBy, type ThreadRecord, withoutText } from './record';

type Parts = Pick<Monitor, 'threads' | 'clock' | 'kept'>;

/** What was told or marked about `from` holds for `to`, which is the same event under the stored turn's name. */
function renamed(ledger: Ledger, from: string | null, to: string | null): Ledger {
  const entry = entryFor(ledger, from);
  if (!entry || to === null) return { ...EMPTY_LEDGER, muted: ledger.muted, batched: ledger.batched };
  const notice = ledger.notice?.event === from ? { ...ledger.notice, event: to } : null;
  const snoozedUntil = ledger.snoozedEvent === from ? ledger.snoozedUntil : null;
  return { ...ledger, notes: [{ ...entry, event: to }], notice, snoozedUntil, snoozedEvent: to };
}

/** `fresh` was begun from nothing while `older` could not be read, so its evidence is applied again, to that. */
function joined(older: ThreadRecord, fresh: ThreadRecord, { threads, clock }: Parts): ThreadRecord {
  const caughtUp = fresh.log.reduce((record, { ignored, ...seen }) => observe(record, seen, threads, clock), older);
  const [told, actual] = [clock.conclude(fresh), clock.conclude(caughtUp)];
  const ledger = renamed(fresh.ledger, told.event, told.state === actual.state ? actual.event : null);
  const record = {
    ...fresh,
    ...caughtUp,
    temporary: older.temporary || fresh.temporary,
    title: fresh.title ?? older.title,
    ledger: mergeLedgers(ledger, caughtUp.ledger),
    carriedBy: [...older.carriedBy.filter(({ document }) => !isCarriedBy(fresh, document)), ...fresh.carriedBy],
  };
  return record.temporary ? withoutText(record) : record;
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
