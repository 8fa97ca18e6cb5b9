/** Takes the user to a thread's tab, or opens one. */
import { isProvisional } from '../../messages/signals';
import type { Monitor } from '../../monitor/monitor';
import { identityOf, isCarriedBy, type ThreadRecord } from '../../monitor/record';
import type { TabsApi } from './platform';
import type { TabPresence } from './presence';
import { placeholderTabId, providerTabs } from './rows';
import type { TabTable } from './tab-table';
import type { WatchedSites } from './watched-sites';

export class TabOpener {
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
    // A chat that has no address of its own exists only in the tab that carries it.
    const hasAddress = !isProvisional(record.threadId) && !record.temporary && !record.incognito;
    const carrying = hasAddress ? [] : this.tabs.all().filter((tab) => isCarriedBy(record, tab.document));
    for (const { id } of [...showing, ...carrying]) {
      if (!(await this.api.focus(id))) continue;
      this.presence.setFront(id, this.monitor.clock.now);
      return true;
    }
    return false;
  }

  async reopen(record: ThreadRecord): Promise<boolean> {
    await this.api.open(identityOf(record).url, record.incognito);
    return true;
  }
}
