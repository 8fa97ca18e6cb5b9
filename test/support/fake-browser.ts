/** A browser for running the real background in Node. What it holds survives a new worker, as storage does. */
import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { IDBFactory } from 'fake-indexeddb';
import type { BadgeCounts, PushMessage, PushResult } from '../../lib/alerts/channels/types';
import type { TabConfig } from '../../lib/messages/signals';
import type { Platform, Store } from '../../lib/monitor/platform';
import { BrowserStore } from '../../lib/monitor/storage/store';
import type { BrowserTab, ScriptsApi, TabsApi } from '../../lib/sources/tabs/platform';

const ENGLISH = JSON.parse(readFileSync(new URL('../../public/_locales/en/messages.json', import.meta.url), 'utf8'));

export function translate(key: string, ...values: string[]): string {
  if (!ENGLISH[key]) throw new Error(`No English string for ${key}`);
  return ENGLISH[key].message.replace(/\$(\d)/g, (_, place) => values[place - 1] ?? '');
}

export interface Shown {
  id: string;
  title: string;
  body: string;
  stayOnScreen: boolean;
}

export class FakeBrowser {
  readonly indexedDB = new IDBFactory();
  session: Record<string, unknown> = {};
  /** The current worker's store. */
  store!: Store;
  frontTabId: number | null = null;
  idleState: 'active' | 'idle' | 'locked' = 'active';
  online = true;
  /** The extension restarted under open pages. */
  pagesSurvived = false;
  silentTabs: BrowserTab[] = [];
  crashedTabs = new Set<number>();
  hasReleasedAll = false;
  /** The known product in each tab that has one. */
  products = new Map<number, string>();
  withheldHosts = new Set<string>();
  pushResults: PushResult[] = [];

  /** Every notification ever created, and those still showing. */
  created: Shown[] = [];
  showing = new Map<string, Shown>();
  sounds: string[] = [];
  pushes: PushMessage[] = [];
  counts: BadgeCounts | null = null;
  configs = new Map<number, TabConfig>();
  undiscardable = new Set<number>();
  focused: number[] = [];
  opened: string[] = [];
  tabsWithDraft = new Set<number>();
  wentTo: { tabId: number; threadId: string; mayLoad: boolean }[] = [];
  computerAwake = false;
  timerAt: number | null = null;
  alarmAt: number | null = null;

  readonly tabs: TabsApi = {
    front: async () => this.frontTabId,
    idleState: async () => this.idleState,
    list: async () => this.silentTabs,
    focus: async (tabId) => {
      this.focused.push(tabId);
      this.frontTabId = tabId;
      return true;
    },
    open: async (url) => void this.opened.push(url),
    goTo: async (tabId, { threadId, mayLoad }) =>
      !this.tabsWithDraft.has(tabId) && Boolean(this.wentTo.push({ tabId, threadId, mayLoad })),
    sendConfig: async (tabId, config) => Boolean(this.configs.set(tabId, config)) && !this.crashedTabs.has(tabId),
    isOnline: () => this.online,
    hasPageOlderThan: async () => this.pagesSurvived,
    allowDiscard: async (tabId, allowed) => void this.undiscardable[allowed ? 'delete' : 'add'](tabId),
  };

  readonly scripts: ScriptsApi = {
    watch: async () => {},
    recognise: async (tabId) => this.products.get(tabId) ?? null,
    looksLikeChat: async () => false,
  };

  /** For a new worker: the real store, over this browser's database and session storage. */
  platform(): Platform {
    globalThis.indexedDB = this.indexedDB;
    this.store = new BrowserStore({
      get: async () => structuredClone(this.session),
      set: async (values) => void Object.assign(this.session, structuredClone(values)),
      remove: async (keys) => {
        for (const key of keys) delete this.session[key];
      },
      clear: async () => void Object.assign(this, { session: {} }),
    });
    return {
      store: this.store,
      permissions: {
        isGranted: async (patterns) => !patterns.some((pattern) => this.withheldHosts.has(pattern)),
        releaseAll: async () => void Object.assign(this, { hasReleasedAll: true }),
        release: async (pattern) => void this.withheldHosts.add(pattern),
      },
      channels: {
        translate,
        notifications: {
          show: async (id, wording, options) => {
            this.created.push({ id, ...wording, ...options });
            this.showing.set(id, { id, ...wording, ...options });
          },
          amend: async (id, wording) => {
            const shown = this.showing.get(id);
            if (shown) this.showing.set(id, { ...shown, ...wording });
          },
          clear: async (id) => void this.showing.delete(id),
          listed: async () => [...this.showing.keys()],
        },
        playSound: async (kind) => void this.sounds.push(kind),
        showBadge: async (counts) => {
          this.counts = counts;
        },
        push: async (message) => {
          this.pushes.push(message);
          return this.pushResults.shift() ?? { ok: true };
        },
        keepComputerAwake: (awake) => {
          this.computerAwake = awake;
        },
      },
      setTimer: (at) => {
        this.timerAt = at;
      },
      setAlarm: async (at) => {
        this.alarmAt = at;
      },
      announceChange: () => {},
      versions: { extension: '0.0.0', browser: 'Node' },
    };
  }
}
