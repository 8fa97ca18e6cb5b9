/** Takes back what the user did to rows. It is kept here, since a popup closes and a row may leave the list. */
import { withMarksOf } from '../../alerts/ledger';
import type { RowAction, Undoable } from '../../messages/views';
import { identityOf } from '../identity';
import type { Monitor } from '../monitor';
import type { ThreadRecord } from '../record';
import type { Stored } from '../storage/values';
import { muteThread, renameThread } from './marking';

type Parts = Pick<Monitor, 'threads' | 'clock' | 'session' | 'mutes' | 'platform'>;

/** One thread as it was. The ledger holds only the entry of `event`. */
interface Before extends Pick<ThreadRecord, 'key' | 'name' | 'ledger'> {
  event: string | null;
}

interface UndoEntry {
  action: RowAction;
  until: number;
  before: Before[];
}

const UNDOABLE_FOR_MS = 10 * 60_000;
const MAX_ENTRIES = 20;

function stackOf({ session }: Pick<Parts, 'session'>): Stored<UndoEntry[]> {
  return session.defineUnchecked<UndoEntry[]>('undo', []);
}

function beforeOf(record: ThreadRecord, event: string | null): Before {
  const { key, name, ledger } = record;
  return { key, name, event, ledger: { ...ledger, notes: ledger.notes.filter((entry) => entry.event === event) } };
}

/** The threads that are still there. A mark or a snooze is about one event, which must still be theirs. */
async function stillApplying({ threads, clock, platform }: Parts, entry: UndoEntry): Promise<ThreadRecord[]> {
  const keys = entry.before.map(({ key }) => key);
  const unloaded = keys.filter((key) => !threads.get(key));
  const stored = unloaded.length > 0 ? await platform.store.read(unloaded) : [];
  const records = [...keys.flatMap((key) => threads.get(key) ?? []), ...stored];
  if (entry.action === 'mute' || entry.action === 'unmute' || entry.action === 'rename') return records;
  const events = new Map(entry.before.map(({ key, event }) => [key, event]));
  return records.filter((record) => clock.conclude(record).event === events.get(record.key));
}

async function lastApplying(parts: Parts): Promise<{ entry: UndoEntry; records: ThreadRecord[] } | null> {
  for (const entry of stackOf(parts).value.toReversed()) {
    const records = parts.clock.now < entry.until ? await stillApplying(parts, entry) : [];
    if (records.length > 0) return { entry, records };
  }
  return null;
}

/** Runs a command on these threads, and remembers those that it changed as they were. */
export async function undoably<Result>(
  parts: Parts,
  action: RowAction,
  keys: string[],
  command: () => Promise<Result>,
): Promise<Result> {
  const { threads, clock } = parts;
  await threads.load(keys);
  const records = keys.flatMap((key) => threads.get(key) ?? []);
  const result = await command();
  const before = records
    .filter((record) => JSON.stringify(threads.get(record.key)) !== JSON.stringify(record))
    .map((record) => beforeOf(record, clock.conclude(record).event));
  if (before.length === 0) return result;
  const stack = stackOf(parts);
  stack.value = [...stack.value, { action, until: clock.now + UNDOABLE_FOR_MS, before }].slice(-MAX_ENTRIES);
  return result;
}

async function restore(parts: Parts, action: RowAction, { key, name, event, ledger }: Before): Promise<void> {
  const { threads } = parts;
  const record = await threads.find(key);
  if (!record) return;
  if (action === 'mute' || action === 'unmute') await muteThread(parts, key, ledger.muted);
  else if (action === 'rename') await renameThread(parts, key, name ?? '');
  else threads.put({ ...record, ledger: withMarksOf(record.ledger, ledger, event) });
}

export async function undo(parts: Parts): Promise<void> {
  const last = await lastApplying(parts);
  if (!last) return;
  const { entry, records } = last;
  const stack = stackOf(parts);
  stack.value = stack.value.slice(0, stack.value.indexOf(entry));
  const keys = new Set(records.map(({ key }) => key));
  for (const before of entry.before) if (keys.has(before.key)) await restore(parts, entry.action, before);
}

/** What `undo` would take back. */
export async function undoable(parts: Parts): Promise<Undoable | null> {
  const last = await lastApplying(parts);
  if (!last) return null;
  const { action, until } = last.entry;
  const [first, second] = last.records;
  return { action, until, count: last.records.length, title: first && !second ? identityOf(first).title : null };
}

export function forgetUndo(parts: Pick<Parts, 'session'>): void {
  stackOf(parts).value = [];
}
