/** Takes the user to a thread: in a tab that shows it, else inside a tab that carries it, else in a new tab. */
import { isAddressId, isProvisional } from '../../messages/signals';
import { isOpen } from '../../model/thread';
import { markThread } from '../../monitor/commands/marking';
import { identityOf } from '../../monitor/identity';
import type { Monitor } from '../../monitor/monitor';
import { isCarriedBy, type ThreadRecord } from '../../monitor/record';
import { siteById } from '../../providers/registry';
import type { TabsApi } from './platform';
import type { TabPresence } from './presence';
import { placeholderTabId, providerTabs } from './rows';
import { shownKey, type Tab, type TabTable } from './tab-table';
import type { WatchedSites } from './watched-sites';

/** For this long after a thread was opened, its tab may not yet say that it shows it. */
const OPENING_TAKES_MS = 2000;

/** A chat with no address exists only in its tab. Nothing else can show it, so opening it has to mark it seen. */
function hasAddress({ threadId, temporary }: ThreadRecord): boolean {
  return !isProvisional(threadId) && !isAddressId(threadId) && !temporary;
}

/** Such a server tells every tab about every thread, and a browser keeps only six connections to it. */
function isInEveryTab({ provider, threadId }: ThreadRecord): boolean {
  const site = siteById(provider);
  return site?.kind === 'self_hosted' && site.outlivesTab?.(threadId) === true;
}

/** The tab that heard the thread's latest event comes first. */
function byLatestEvent<Each extends { document: string | null }>(tabs: Each[], { carriedBy }: ThreadRecord): Each[] {
  const rank = ({ document }: Each): number => carriedBy.findIndex((carrier) => carrier.document === document);
  return tabs.toSorted((a, b) => rank(b) - rank(a));
}

export class TabOpener {
  private lastOpened: { key: string; at: number } | null = null;

  constructor(
    private readonly monitor: Pick<Monitor, 'threads' | 'clock'>,
    private readonly tabs: TabTable,
    private readonly sites: WatchedSites,
    private readonly presence: TabPresence,
    private readonly api: TabsApi,
  ) {}

  async focus(key: string): Promise<boolean> {
    const record = this.monitor.threads.get(key);
    const placeholderId = placeholderTabId(key);
    if (!record) return placeholderId !== null && this.api.focus(placeholderId);
    const showing = providerTabs(this.tabs, await this.api.list(), this.sites).filter((tab) => tab.shows === key);
    for (const { id } of byLatestEvent(showing, record)) if (await this.bringForward(id)) return true;
    if (hasAddress(record)) return false;
    for (const { id } of this.tabs.all().filter((tab) => isCarriedBy(record, tab.document))) {
      if (await this.bringForward(id)) return markThread(this.monitor, key, 'seen');
    }
    return false;
  }

  async reopen(record: ThreadRecord): Promise<boolean> {
    const { key, incognito } = record;
    const { url } = identityOf(record);
    if (url === null) return false;
    if (this.lastOpened?.key === key && Math.abs(Date.now() - this.lastOpened.at) < OPENING_TAKES_MS) return true;
    if (!(await this.showInCarrier(record, url))) await this.api.open(url, incognito);
    this.lastOpened = { key, at: Date.now() };
    if (!hasAddress(record) || incognito) await markThread(this.monitor, key, 'seen');
    return true;
  }

  private async showInCarrier(record: ThreadRecord, url: string): Promise<boolean> {
    if (!hasAddress(record)) return false;
    const { origin, incognito, threadId } = record;
    const ofSite = this.tabs.loaded().filter((tab) => tab.origin === origin && tab.incognito === incognito);
    const carriers = ofSite.filter((tab) => !tab.asleep && (isInEveryTab(record) || isCarriedBy(record, tab.document)));
    for (const tab of byLatestEvent(carriers, record)) {
      const atStake = this.threadsThatNeed(tab);
      if (atStake.some(({ key }) => key === shownKey(tab))) continue;
      if (!(await this.api.goTo(tab.id, { url, threadId, mayLoad: atStake.length === 0 }))) continue;
      // The user is brought to the thread that they asked for, and has not seen the one that the tab still reports.
      this.tabs.put({ ...tab, view: tab.view && { ...tab.view, thread: null } });
      return this.bringForward(tab.id);
    }
    return false;
  }

  /** Those that would be lost with the tab's page: a turn that runs in it, and a chat that has no address. */
  private threadsThatNeed(tab: Tab): ThreadRecord[] {
    const { threads, clock } = this.monitor;
    return threads.all().filter((record) => {
      const { turn } = record.facts;
      if (record.key === shownKey(tab) && !hasAddress(record)) return true;
      return isCarriedBy(record, tab.document) && turn !== null && isOpen(turn, clock.now) && !turn.outlivesTab;
    });
  }

  private async bringForward(tabId: number): Promise<boolean> {
    if (!(await this.api.focus(tabId))) return false;
    this.presence.setFront(tabId, this.monitor.clock.now);
    return true;
  }
}
