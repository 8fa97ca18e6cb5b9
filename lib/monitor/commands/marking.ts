/** What the user does to a row: mark, mute, snooze and rename. */
import { type Ledger, type UserMark, withMark, withSnooze } from '../../alerts/ledger';
import type { Settings } from '../../settings/settings';
import type { Monitor } from '../monitor';
import type { ThreadRecord } from '../record';

type Parts = Pick<Monitor, 'threads' | 'clock'>;

/** False, as from each command here, when there is no such thread. */
async function changeLedger(
  { threads, clock }: Parts,
  key: string,
  change: (ledger: Ledger, event: string | null) => Ledger,
): Promise<boolean> {
  const record = await threads.find(key);
  if (record) threads.put({ ...record, ledger: change(record.ledger, clock.conclude(record).event) });
  return record !== undefined;
}

export function markThread(parts: Parts, key: string, as: UserMark): Promise<boolean> {
  return changeLedger(parts, key, (ledger, event) => withMark(ledger, event, as, parts.clock.now));
}

/** The threads that `markAllSeen` takes off the badge. An open ask stays on it. */
export function unseenKeys({ threads }: Parts): string[] {
  return [...threads.assessments].flatMap(([key, { attention }]) =>
    attention === 'none' || attention === 'user_action' ? [] : key,
  );
}

export async function markAllSeen(parts: Parts): Promise<void> {
  for (const [key, { attention }] of parts.threads.assessments) {
    if (attention !== 'none') await markThread(parts, key, 'seen');
  }
}

export function muteThread(parts: Parts & Pick<Monitor, 'mutes'>, key: string, muted: boolean): Promise<boolean> {
  if (!muted) parts.mutes.remove(key);
  return changeLedger(parts, key, (ledger) => ({ ...ledger, muted }));
}

export function snoozeThread(parts: Parts, key: string, until: number | null): Promise<boolean> {
  return changeLedger(parts, key, (ledger, event) => withSnooze(ledger, event, until, parts.clock.now));
}

/** An empty name gives the thread its own title back. */
export async function renameThread({ threads }: Parts, key: string, name: string): Promise<void> {
  const record = await threads.find(key);
  if (record) threads.put({ ...record, name: name === '' || name === record.title ? undefined : name });
}

/** A name is kept only where a title would be. */
export function canRename({ temporary }: ThreadRecord, { titles }: Settings): boolean {
  return titles && !temporary;
}
