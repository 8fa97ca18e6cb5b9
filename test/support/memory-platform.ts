/** A browser in memory, for running the real monitor in Node. What it holds survives a new `Monitor`, as storage does. */
import { readFileSync } from 'node:fs';
import type { PushMessage, PushResult, Tally } from '../../lib/alerts/channels/types';
import type { TabConfig } from '../../lib/messages/signals';
import type { BrowserTab, Changes, Platform, Store } from '../../lib/monitor/platform';
import type { PastTurn, ThreadRecord } from '../../lib/monitor/record';

const ENGLISH = JSON.parse(readFileSync(new URL('../../public/_locales/en/messages.json', import.meta.url), 'utf8'));

export function translate(key: string, ...values: string[]): string {
  if (!ENGLISH[key]) throw new Error(`No English string for ${key}`);
  return ENGLISH[key].message.replace(/\$(\d)/g, (_, place) => values[place - 1] ?? '');
}

export class MemoryStore implements Store {
  problem = null;
  threads = new Map<string, ThreadRecord>();
  turns: PastTurn[] = [];
  kept: Record<string, unknown> = {};
  session: Record<string, unknown> = {};

  async open() {
    const live = [...this.threads.values()].filter((record) => record.live);
    return structuredClone({ live, kept: this.kept, session: this.session });
  }

  async read(keys: string[]) {
    return keys.flatMap((key) => this.threads.get(key) ?? []);
  }

  async commit({ put, remove, archive, kept, session }: Changes) {
    for (const key of remove) this.threads.delete(key);
    for (const record of put) this.threads.set(record.key, record);
    this.turns.push(...archive);
    Object.assign(this.kept, kept);
    Object.assign(this.session, session);
  }

  async readAll() {
    return { threads: [...this.threads.values()], turns: this.turns };
  }

  async sweep(cutoff: number) {
    for (const [key, record] of this.threads) if (record.observedAt <= cutoff) this.threads.delete(key);
    this.turns = this.turns.filter((turn) => turn.startedAt > cutoff);
    return this.threads.size + this.turns.length > 0;
  }

  async discardDamaged() {}

  async clear() {
    Object.assign(this, { threads: new Map(), turns: [], kept: {}, session: {} });
  }
}

export interface Shown {
  id: string;
  title: string;
  body: string;
  stayOnScreen: boolean;
}

export class MemoryBrowser {
  store: Store = new MemoryStore();
  frontTabId: number | null = null;
  idleState: 'active' | 'idle' | 'locked' = 'active';
  silentTabs: BrowserTab[] = [];
  crashedTabs = new Set<number>();
  withheldHosts = new Set<string>();
  pushResults: PushResult[] = [];

  /** Every notification ever created, and those still showing. */
  created: Shown[] = [];
  showing = new Map<string, Shown>();
  sounds: string[] = [];
  pushes: PushMessage[] = [];
  tally: Tally | null = null;
  orders = new Map<number, TabConfig>();
  undiscardable = new Set<number>();
  focused: number[] = [];
  opened: string[] = [];
  computerAwake = false;
  timerAt: number | null = null;
  alarmAt: number | null = null;

  platform(): Platform {
    return {
      store: this.store,
      tabs: {
        front: async () => this.frontTabId,
        idleState: async () => this.idleState,
        list: async () => this.silentTabs,
        focus: async (tabId) => {
          this.focused.push(tabId);
          this.frontTabId = tabId;
          return true;
        },
        open: async (url) => void this.opened.push(url),
        order: async (tabId, orders) => Boolean(this.orders.set(tabId, orders)) && !this.crashedTabs.has(tabId),
        allowDiscard: async (tabId, allowed) => void this.undiscardable[allowed ? 'delete' : 'add'](tabId),
      },
      hosts: {
        isGranted: async (patterns) => !patterns.some((pattern) => this.withheldHosts.has(pattern)),
        watch: async () => {},
        release: async (pattern) => void this.withheldHosts.add(pattern),
        recognise: async () => null,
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
        showTally: async (tally) => {
          this.tally = tally;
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
