/** Everything that the monitor knows. It is rebuilt from storage whenever the worker starts. */
import * as v from 'valibot';
import type { View } from '../messages/signals';
import type { Clocks, Gap } from '../model/clocks';
import { builtInSiteAt } from '../providers/registry';
import { restoreSettings } from '../settings/patch';
import type { Settings } from '../settings/settings';
import type { Changes, Platform, WatchedSite } from './platform';
import { type Scope, threadKey } from './record';
import { KeptSchema } from './storage/schema';
import { Threads } from './threads';

/** A tab whose relay has spoken. */
export interface Tab extends Scope {
  id: number;
  document: string;
  view: View | null;
  /** For its placeholder row. */
  title: string | null;
  inputAt: number | null;
  /** When its page unloaded. The tab is remembered in case that was the start of its closing. */
  leftAt: number | null;
  asleep: boolean;
  /** The orders that it last got, as JSON. */
  ordered: string;
  keptAwake: boolean;
}

export interface Drift {
  provider: string;
  markersOnly: number;
  noResult: number;
}

/** Outlives the browser. */
export interface Kept {
  settings: Settings;
  sites: WatchedSite[];
  gaps: Gap[];
  /** By origin. */
  drift: Record<string, Drift>;
  pushFailure: { at: number; status: number | null } | null;
  /** When old records were last removed; null while nothing is stored. */
  sweptAt: number | null;
  isWelcomed: boolean;
}

/** Lasts until the browser or the extension restarts. */
export interface Session {
  tabs: Record<number, Tab>;
  /** `since` is when the user brought it forward: 0 if that was not seen. */
  front: { tabId: number | null; since: number };
  alarm: { setAt: number; dueAt: number } | null;
  proposal: WatchedSite | null;
}

const EMPTY_SESSION: Session = { tabs: {}, front: { tabId: null, since: 0 }, alarm: null, proposal: null };

function differences<Values extends object>(before: Partial<Values>, after: Values): Record<string, unknown> {
  return Object.fromEntries(Object.entries(after).filter(([name, value]) => before[name as keyof Values] !== value));
}

/** The values in `kept` and `session` are replaced, never changed in place: that is how a change is noticed. */
export class World {
  /** The time of the current step. */
  now = Date.now();
  lastStepAt: number | null = null;
  idleState: 'active' | 'idle' | 'locked' = 'active';
  /** The sender of this step's message, if that is known not to be in front, so that the browser need not be asked. */
  hiddenTabId: number | null = null;
  private saved: { kept: Partial<Kept>; session: Partial<Session> };

  private constructor(
    readonly platform: Platform,
    readonly threads: Threads,
    readonly kept: Kept,
    readonly session: Session,
    /** The browser or the extension has started, rather than the worker alone. */
    readonly isFreshStart: boolean,
  ) {
    this.saved = { kept: { ...kept }, session: isFreshStart ? {} : { ...session } };
  }

  static async load(platform: Platform): Promise<World> {
    const { live, kept, session } = await platform.store.open();
    const threads = new Threads(platform.store);
    threads.adopt(live, Date.now());
    const restored = { ...v.parse(KeptSchema, kept), settings: restoreSettings(kept.settings) };
    return new World(platform, threads, restored, { ...EMPTY_SESSION, ...session }, session.tabs === undefined);
  }

  get settings(): Settings {
    return this.kept.settings;
  }

  get clocks(): Clocks {
    const { stallAfterMs, expireAfterMs, graceMs } = this.settings;
    return { stallAfterMs, expireAfterMs, graceMs, gaps: this.kept.gaps };
  }

  providerAt(origin: string): string | null {
    return builtInSiteAt(origin)?.id ?? this.kept.sites.find((site) => site.origin === origin)?.provider ?? null;
  }

  /** The tabs that still hold a provider's page. */
  openTabs(): Tab[] {
    return Object.values(this.session.tabs).filter((tab) => tab.leftAt === null);
  }

  putTab(tab: Tab): void {
    const known = this.session.tabs[tab.id];
    if (JSON.stringify(known) === JSON.stringify(tab)) return;
    this.session.tabs = { ...this.session.tabs, [tab.id]: tab };
    if (known) this.threads.touch(shownKey(known));
    this.threads.touch(shownKey(tab));
  }

  removeTab(tabId: number): void {
    const { [tabId]: removed, ...others } = this.session.tabs;
    if (!removed) return;
    this.session.tabs = others;
    this.threads.touch(shownKey(removed));
  }

  /** True when anything was written. */
  async commit(): Promise<boolean> {
    const changes: Changes = {
      ...this.threads.takeChanges(),
      kept: differences(this.saved.kept, this.kept),
      session: differences(this.saved.session, this.session),
    };
    if (Object.values(changes).every((part) => Object.keys(part).length === 0)) return false;
    this.saved = { kept: { ...this.kept }, session: { ...this.session } };
    await this.platform.store.commit(changes);
    return true;
  }

  /** After the store was emptied: the next commit writes all that is left. */
  markUnsaved(): void {
    this.saved = { kept: {}, session: {} };
  }
}

export function shownKey(tab: Tab): string | null {
  const thread = tab.view?.thread;
  return thread ? threadKey(tab, thread) : null;
}
