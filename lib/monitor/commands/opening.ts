/** Takes the user to a thread. Arriving there is what marks it seen. */
import type { Monitor } from '../monitor';
import { presenceAt, refreshPresence } from '../source';
import { threadRows } from '../views/rows';

type Parts = Pick<Monitor, 'threads' | 'clock' | 'sources' | 'settings'>;

/** False when there is no such row. */
export async function openThread({ threads, sources }: Parts, key: string): Promise<boolean> {
  const record = await threads.find(key);
  for (const source of sources) if (await source.focus(key)) return true;
  for (const source of sources) if (record && (await source.reopen(record))) return true;
  return false;
}

/** Goes round the threads that need attention, so that an ask left unanswered does not hide the next. */
export async function openNext(parts: Parts): Promise<void> {
  const { threads, clock, sources } = parts;
  const rows = threadRows(threads, parts.settings.value, clock.now).filter((row) => row.attention !== 'none');
  const records = rows.flatMap((row) => threads.get(row.key) ?? []);
  await refreshPresence(sources, records);
  const here = records.findIndex((record) => presenceAt(sources, record));
  const next = records[(here + 1) % records.length];
  if (next) await openThread(parts, next.key);
}

/** A click on a group goes to the first of its threads. One that leads nowhere is taken off the screen. */
export async function openNotification(parts: Parts & Pick<Monitor, 'platform'>, id: string): Promise<void> {
  const owner = parts.threads.all().find((record) => record.ledger.notice?.id === id);
  await openThread(parts, owner?.key ?? id);
  if (!owner) await parts.platform.channels.notifications.clear(id);
}
