/** All that the monitor needs of the browser. `browser/` supplies the real thing, and the tests one in memory. */
import type { Channels } from '../alerts/channels/types';
import type { TabConfig } from '../messages/signals';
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

export interface BrowserTab {
  id: number;
  url: string;
  incognito: boolean;
  loading: boolean;
  discarded: boolean;
}

export interface Tabs {
  /** The active tab of the focused window. Null when another application has the focus. */
  front(): Promise<number | null>;
  idleState(): Promise<'active' | 'idle' | 'locked'>;
  /** The tabs whose address we may read. */
  list(): Promise<BrowserTab[]>;
  /** False when the tab is gone. */
  focus(tabId: number): Promise<boolean>;
  open(url: string, incognito: boolean): Promise<void>;
  /** False when nothing in the tab answers. It may never settle for a frozen tab. */
  order(tabId: number, orders: TabConfig): Promise<boolean>;
  allowDiscard(tabId: number, allowed: boolean): Promise<void>;
}

export interface WatchedSite {
  origin: string;
  provider: string;
}

export interface Hosts {
  isGranted(patterns: string[]): Promise<boolean>;
  /** Makes the registered scripts match the added sites, and starts watching tabs that are already open. */
  watch(sites: WatchedSite[]): Promise<void>;
  release(pattern: string): Promise<void>;
  recognise(tabId: number): Promise<string | null>;
}

export interface Platform {
  store: Store;
  tabs: Tabs;
  hosts: Hosts;
  channels: Channels;
  /** Both lead to `Monitor.wake`. The timer is exact but dies with the worker; the alarm is coarse and survives. */
  setTimer(at: number | null): void;
  setAlarm(at: number | null): Promise<void>;
  /** Tells open views that a new snapshot would differ. */
  announceChange(): void;
  /** For the diagnostic report. */
  versions: { extension: string; browser: string };
}
