/**
 * The border between the monitor and the places that threads come from. A source hands in batches of signals, each
 * inside a step of the monitor, and answers the questions below. Every source is asked about every thread, since
 * two may report the same one; it answers false or null for a thread that is not its own.
 */
import type { Presence } from '../alerts/policy';
import type { EvidenceSignal, Signal } from '../messages/signals';
import type { Snapshot } from '../messages/views';
import type { Conclusion } from '../model/conclude';
import type { Scope, ThreadRecord } from './record';
import type { RequestHandlers } from './requests';

export interface BatchEntry {
  signal: EvidenceSignal | Extract<Signal, { kind: 'describe' | 'rename' }>;
  /** The reporter has this thread open, so even its history makes a row. */
  isOpen: boolean;
  /** The address of a new thread, until a signal describes its own. */
  path?: string;
}

export interface Batch {
  scope: Scope;
  /**
   * Names one document or process. A document's id has no space, and any other source starts its ids with its own
   * name and a space, so that none can speak as another's reporter.
   */
  reporter: string;
  /** Grows with each of the reporter's batches. One that is sent again is not applied again. */
  sequence: number;
  entries: BatchEntry[];
}

/** The monitor calls every method inside a step. `ThreadTable.touch` makes it ask about a thread again. */
export interface ThreadSource {
  /** The reporter is still there to say how its turns go on. */
  isConnected(reporter: string): boolean;
  /** The thread is open in a tab or a live process, which keeps it listed. */
  isOpen(record: ThreadRecord): boolean;
  /** Called before `presence` for the threads that have news, where finding out takes time. */
  refreshPresence?(records: ThreadRecord[]): Promise<void>;
  /** Null unless the thread is in front of the user. */
  presence(record: ThreadRecord): Presence | null;

  /** Brings forward the place where a row is already open. Tried on every source before any `reopen`. */
  focus(key: string): Promise<boolean>;
  reopen(record: ThreadRecord): Promise<boolean>;

  /** Adds its own fields to the rows, and its own rows and notices. */
  extendSnapshot(snapshot: Snapshot): Promise<Snapshot>;
  /** The requests that only this source can answer. They are called outside any step. */
  readonly handlers?: RequestHandlers;

  /** The browser or the extension has started, rather than the worker alone. It last ran at `lastAwakeAt`. */
  onRestart?(lastAwakeAt: number): void | Promise<void>;
  /** Threads were read from storage. If it failed for a while, they have missed what happened to their reporters. */
  onLoaded?(): void;
  /** Old threads were removed, and only these origins have any left. */
  onSwept?(origins: Set<string>): void;
  /** The worker has started or a deadline has come: at least once a minute while a turn runs. */
  onWake?(): void;
  onClockSetBack?(): void;
  /** A thread was concluded afresh. What this changes is committed with it. */
  onConcluded?(record: ThreadRecord, conclusion: Conclusion): void;
  /** Ends every step, after its facts are committed and its alerts shown. */
  onSettled?(): void;
  /** Titles were switched off, or the user deletes all data. */
  erase?(what: 'titles' | 'all'): Promise<void>;
}

export async function refreshPresence(sources: readonly ThreadSource[], records: ThreadRecord[]): Promise<void> {
  await Promise.all(sources.map((source) => source.refreshPresence?.(records)));
}

export function presenceAt(sources: readonly ThreadSource[], record: ThreadRecord): Presence | null {
  return sources.map((source) => source.presence(record)).find((presence) => presence !== null) ?? null;
}
