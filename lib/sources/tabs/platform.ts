/** All that the tab source needs of the browser. `browser/` supplies the real thing, and the tests a fake. */
import type { Destination } from '../../messages/go-to';
import type { TabConfig } from '../../messages/signals';

export interface BrowserTab {
  id: number;
  url: string;
  incognito: boolean;
  loading: boolean;
  discarded: boolean;
}

export type IdleState = 'active' | 'idle' | 'locked';

export interface TabsApi {
  /** The active tab of the focused window. Null when another application has the focus. */
  front(): Promise<number | null>;
  idleState(): Promise<IdleState>;
  /** The tabs whose address we may read. */
  list(): Promise<BrowserTab[]>;
  /** False when the tab is gone. */
  focus(tabId: number): Promise<boolean>;
  open(url: string, incognito: boolean): Promise<void>;
  /** Asks a tab to show another thread of its site. False when it will not, or does not answer. */
  goTo(tabId: number, destination: Destination): Promise<boolean>;
  /** False when nothing in the tab answers. It may never settle for a frozen tab. */
  sendConfig(tabId: number, config: TabConfig): Promise<boolean>;
  /** The browser's own word, which is also false on a computer that has only loopback. */
  isOnline(): boolean;
  /** A page that we may read has been open since before then. */
  hasPageOlderThan(time: number): Promise<boolean>;
  allowDiscard(tabId: number, allowed: boolean): Promise<void>;
}

export interface WatchedSite {
  origin: string;
  provider: string;
  /** It is generic only because no product has been recognised there yet. */
  mayBeProduct?: boolean;
}

export interface ScriptsApi {
  /**
   * Makes the registered scripts match the added sites, and starts watching tabs that are already open. It waits only for
   * the tabs of `awaitedOrigin`, as a frozen tab is slow to answer.
   */
  watch(sites: WatchedSite[], awaitedOrigin?: string): Promise<void>;
  /** The known product in a tab. `loading` is the origin of a page that has only begun to load. */
  recognise(tabId: number, loading?: string): Promise<string | null>;
  looksLikeChat(tabId: number): Promise<boolean>;
}
