/** All that the monitor needs of the browser. `browser/` supplies the real thing, and the tests a fake. */
import type { Channels } from '../alerts/channels/types';
import type { PastTurn, ThreadRecord } from './record';

export interface Changes {
  put: ThreadRecord[];
  remove: string[];
  archive: PastTurn[];
  /** Small values by name, such as the settings, that outlive the browser. */
  kept: Record<string, unknown>;
  /** Small values by name that last until the browser or the extension restarts. */
  session: Record<string, unknown>;
}

/** No method fails: when the database does, `problem` says so and the threads are held in memory. */
export interface Store {
  problem: 'failing' | 'newer_version' | null;
  open(): Promise<{ live: ThreadRecord[]; kept: Record<string, unknown>; session: Record<string, unknown> }>;
  read(keys: string[]): Promise<ThreadRecord[]>;
  /** One transaction. */
  commit(changes: Changes): Promise<void>;
  readAll(): Promise<{ threads: ThreadRecord[]; turns: PastTurn[] }>;
  /** Removes what is older than `cutoff`, or too many. False once nothing is stored. */
  sweep(cutoff: number): Promise<boolean>;
  /** Removes the records that were set aside as unreadable. */
  discardDamaged(): Promise<void>;
  clear(): Promise<void>;
}

/** By match pattern. */
export interface HostPermissions {
  isGranted(patterns: string[]): Promise<boolean>;
  release(pattern: string): Promise<void>;
}

export interface Platform {
  store: Store;
  permissions: HostPermissions;
  channels: Channels;
  /** Both lead to `Monitor.wake`. The timer is exact but dies with the worker; the alarm is coarse and survives. */
  setTimer(at: number | null): void;
  setAlarm(at: number | null): Promise<void>;
  /** Tells open views that a new snapshot would differ. */
  announceChange(): void;
  /** For the diagnostic report. */
  versions: { extension: string; browser: string };
}
