/** Takes back what the user did to rows. It is kept here, since a popup closes and a row may leave the list. */
import { withMarksOf } from '../../alerts/ledger';
import type { RowAction, Undoable } from '../../messages/views';
import { identityOf } from '../identity';
import type { Monitor } from '../monitor';
import type { ThreadRecord } from '../record';
import type { Stored } from '../storage/values';
import { muteThread, renameThread } from './marking';

type Parts = Pick<Monitor, 'threads' | 'clock' | 'session' | 'mutes'>;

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

/** A mark or a snooze is about one event. A thread that is not in memory has had no new one. */
function stillApplying({ threads, clock }: Parts, entry: UndoEntry): Before[] {
  if (clock.now >= entry.until) return [];
  if (entry.action === 'mute' || entry.action === 'unmute' || entry.action === 'rename') return entry.before;
  return entry.before.filter(({ key, event }) => {
    const record = threads.get(key);
    return !record || clock.conclude(record).event === event;
  });
}

function lastApplying(parts: Parts): UndoEntry | undefined {
  return stackOf(parts).value.findLast((entry) => stillApplying(parts, entry).length > 0);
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
  const entry = lastApplying(parts);
  if (!entry) return;
  const stack = stackOf(parts);
  stack.value = stack.value.slice(0, stack.value.indexOf(entry));
  for (const before of stillApplying(parts, entry)) await restore(parts, entry.action, before);
}

/** What `undo` would take back. */
export async function undoable(parts: Parts & Pick<Monitor, 'platform'>): Promise<Undoable | null> {
  const entry = lastApplying(parts);
  if (!entry) return null;
  const keys = stillApplying(parts, entry).map(({ key }) => key);
  const [only] = keys.length === 1 ? keys : [];
  const record = only && (parts.threads.get(only) ?? (await parts.platform.store.read([only]))[0]);
  return {
    action: entry.action,
    until: entry.until,
    count: keys.length,
    title: record ? identityOf(record).title : null,
  };
}

export function forgetUndo(parts: Pick<Parts, 'session'>): void {
  stackOf(parts).value = [];
}
