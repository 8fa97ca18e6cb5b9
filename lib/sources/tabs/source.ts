/** The chats in the browser's tabs, as a source of threads. Each page's document is one reporter. */
import type { Presence } from '../../alerts/policy';
import type { RelayMessage, TabConfig } from '../../messages/signals';
import type { Snapshot } from '../../messages/views';
import type { Conclusion } from '../../model/conclude';
import type { Monitor } from '../../monitor/monitor';
import { isCarriedBy, type ThreadRecord } from '../../monitor/record';
import type { RequestHandlers } from '../../monitor/requests';
import type { ThreadSource } from '../../monitor/source';
import { keptValue } from '../../monitor/storage/schema';
import { Connectivity } from './connectivity';
import { Drift } from './drift';
import { SiteLevels } from './levels';
import { TabLifecycle } from './lifecycle';
import { TabOpener } from './opening';
import type { ScriptsApi, TabsApi } from './platform';
import { TabPresence } from './presence';
import { Receiver, type Sender } from './receiver';
import { providerTabs, withTabs } from './rows';
import { configureTabs, NOT_WATCHED } from './tab-config';
import { type Tab, TabTable } from './tab-table';
import { WatchedSites } from './watched-sites';

export class TabSource implements ThreadSource {
  readonly tabs: TabTable;
  readonly lifecycle: TabLifecycle;
  readonly front: TabPresence;
  readonly sites: WatchedSites;
  readonly handlers: RequestHandlers;
  private readonly connectivity: Connectivity;
  private readonly receiver: Receiver;
  private readonly opener: TabOpener;
  private readonly levels: SiteLevels;
  private readonly drift: Drift;
  /** The tab whose message this step handles. */
  private sender: Sender | null = null;

  constructor(
    private readonly monitor: Monitor,
    private readonly api: TabsApi,
    private readonly scripts: ScriptsApi,
  ) {
    this.tabs = new TabTable(monitor.session.defineUnchecked('tabs', {}), monitor.threads);
    this.lifecycle = new TabLifecycle(monitor, this.tabs, api);
    this.connectivity = new Connectivity(monitor, this.tabs, api);
    this.front = new TabPresence(monitor, this.tabs, api);
    this.sites = new WatchedSites(monitor, scripts, (origin, because) => this.stopWatching(origin, because));
    this.levels = new SiteLevels(keptValue(monitor.kept, 'levels'));
    this.receiver = new Receiver(monitor, this.tabs, this.lifecycle, this.connectivity, this.levels);
    this.opener = new TabOpener(monitor, this.tabs, this.sites, this.front, api);
    this.drift = new Drift(keptValue(monitor.kept, 'drift'), this.levels);
    this.handlers = {
      'site.add': (site) => monitor.step(() => this.sites.add(site)),
      'site.propose': (site) => monitor.step(() => this.sites.propose(site)),
      'site.remove': ({ origin }) => monitor.step(() => this.sites.remove(origin)),
      'site.recognise': async ({ tabId }) => ({
        provider: await scripts.recognise(tabId),
        looksLikeChat: await scripts.looksLikeChat(tabId),
      }),
    };
  }

  /** Runs a step for a relay's message. The answer acknowledges it. */
  receive(message: RelayMessage, sender: Sender): Promise<TabConfig> {
    const apply = async (): Promise<boolean> => {
      const provider = this.sites.providerAt(sender.origin);
      const isNewPage = this.tabs.get(sender.tabId)?.document !== message.document;
      if (isNewPage && !sender.incognito && this.sites.mayBeProduct(sender.origin)) void this.recogniseProduct(sender);
      if (provider !== null) await this.receiver.receive(message, sender, provider);
      this.sender = sender;
      return provider !== null;
    };
    return this.monitor.step(apply, (isWatched) => (isWatched && this.tabs.get(sender.tabId)?.config) || NOT_WATCHED);
  }

  isConnected(reporter: string): boolean {
    return this.tabs.loaded().some((tab) => tab.document === reporter);
  }

  isOpen({ key }: ThreadRecord): boolean {
    return this.tabs.showing(key).length > 0;
  }

  refreshPresence(records: ThreadRecord[]): Promise<void> {
    const hiddenTabId = this.sender && !this.sender.active ? this.sender.tabId : null;
    return this.front.refresh(new Set(records.map(({ key }) => key)), hiddenTabId);
  }

  presence({ key }: ThreadRecord): Presence | null {
    return this.front.at(key);
  }

  focus(key: string): Promise<boolean> {
    return this.opener.focus(key);
  }

  reopen(record: ThreadRecord): Promise<boolean> {
    return this.opener.reopen(record);
  }

  async extendSnapshot(snapshot: Snapshot): Promise<Snapshot> {
    const [inBrowser, { sites, notices }] = await Promise.all([this.api.list(), this.sites.status()]);
    const drifted = this.drift.notices();
    const tabs = providerTabs(
      this.tabs,
      inBrowser,
      this.sites,
      drifted.map((notice) => notice.site),
    );
    const threads = withTabs(snapshot.threads, tabs, this.monitor.threads);
    return {
      ...snapshot,
      threads,
      sites,
      levels: this.levels.forSnapshot(),
      notices: [...snapshot.notices, ...notices, ...drifted],
    };
  }

  async onRestart(lastAwakeAt: number): Promise<void> {
    await this.lifecycle.restarted(lastAwakeAt);
    this.connectivity.check();
    void this.sites.registerScripts();
  }

  onLoaded(): void {
    this.lifecycle.breakTurnsOfAbsentPages();
  }

  /** What is known of a site shows that it was used, so it goes with the site's last thread. */
  onSwept(origins: Set<string>): void {
    this.levels.keepOnly(origins);
    this.drift.keepOnly(origins);
  }

  /** A crash sends no event, so each busy tab is asked for a sign of life. */
  onWake(): void {
    this.connectivity.check();
    for (const tab of this.tabs.loaded()) void this.checkAlive(tab);
  }

  onClockSetBack(): void {
    this.front.forgetTimes();
  }

  onConcluded(record: ThreadRecord, conclusion: Conclusion): void {
    const isLate = this.tabs.all().some((tab) => tab.view?.late && isCarriedBy(record, tab.document));
    this.monitor.threads.put(this.drift.count(record, conclusion, isLate));
  }

  onSettled(): void {
    configureTabs(this.monitor, this.tabs, this.api, this.sender?.tabId);
    this.sender = null;
  }

  async erase(what: 'titles' | 'all'): Promise<void> {
    if (what === 'all') await this.sites.removeAll();
    for (const tab of this.tabs.all()) this.tabs.put({ ...tab, title: null });
  }

  /** A change of provider starts the site's tabs afresh, so it waits for a page that loads while no turn runs. */
  private async recogniseProduct({ tabId, origin }: Sender): Promise<void> {
    const provider = await this.scripts.recognise(tabId, origin);
    if (provider === null) return;
    await this.monitor.step(async () => {
      const isBusy = this.tabs.loaded().some((tab) => tab.origin === origin && tab.config?.stayAwake);
      if (!isBusy && this.sites.mayBeProduct(origin)) await this.sites.add({ origin, provider });
    });
  }

  private async checkAlive({ id, document, config }: Tab): Promise<void> {
    if (!config?.stayAwake || (await this.api.sendConfig(id, config))) return;
    await this.monitor.step(() => this.isConnected(document) && this.lifecycle.tabStopped(id, 'crashed'));
  }

  private async stopWatching(origin: string, because: 'removed' | 'revoked'): Promise<void> {
    this.drift.forget(origin);
    this.levels.forget(origin);
    for (const tab of this.tabs.all().filter((each) => each.origin === origin)) {
      void this.api.sendConfig(tab.id, NOT_WATCHED);
      if (tab.config?.stayAwake) void this.api.allowDiscard(tab.id, true);
      this.lifecycle.tabClosed(tab.id, { clearsAttention: false });
    }
    if (because === 'removed') this.lifecycle.siteRemoved(origin);
  }
}
