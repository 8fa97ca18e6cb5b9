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

/** What could not be read before. */
export interface Recovered {
  live: ThreadRecord[];
  /** The stored records of the threads that were begun afresh meanwhile. */
  older: ThreadRecord[];
  /** Null if they were known all along. */
  kept: Record<string, unknown> | null;
  /** The database is a new, empty one, and needs all that is still held. */
  wasDeleted: boolean;
}

/** What a sweep left in the database. */
export interface Remaining {
  /** Those that have a thread. */
  origins: string[];
  isEmpty: boolean;
}

/** No method fails: when the database does, `problem` says so and the threads are held in memory. */
export interface Store {
  readonly problem: 'failing' | 'unreadable' | 'newer_version' | null;
  /** False until the database has been read once since the browser started. Changes to them are dropped meanwhile. */
  readonly hasKeptValues: boolean;
  /** The thread may have a stored record that could not be read. */
  isUnread(key: string): boolean;
  open(): Promise<{ live: ThreadRecord[]; kept: Record<string, unknown>; session: Record<string, unknown> }>;
  /** Null while there is nothing to recover, or it still cannot be read. */
  recover(): Promise<Recovered | null>;
  read(keys: string[]): Promise<ThreadRecord[]>;
  /** One transaction. */
  commit(changes: Changes): Promise<void>;
  readAll(): Promise<{ threads: ThreadRecord[]; turns: PastTurn[] }>;
  /** Removes what is older than `cutoff`, or too many. Null when the database refused. */
  sweep(cutoff: number): Promise<Remaining | null>;
  /** Removes what was erased, and the records set aside as damaged, from the files on disk. */
  purge(): Promise<boolean>;
  /** False, with nothing changed, when the database refused. */
  clear(): Promise<boolean>;
}

/** By match pattern. */
export interface HostPermissions {
  isGranted(patterns: string[]): Promise<boolean>;
  release(pattern: string): Promise<void>;
  /** Every optional host and permission. */
  releaseAll(): Promise<void>;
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
