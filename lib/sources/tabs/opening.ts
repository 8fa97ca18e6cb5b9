/** Takes the user to a thread's tab, or opens one. */
import { isAddressId, isProvisional } from '../../messages/signals';
import { markThread } from '../../monitor/commands/marking';
import { identityOf } from '../../monitor/identity';
import type { Monitor } from '../../monitor/monitor';
import { isCarriedBy, type ThreadRecord } from '../../monitor/record';
import type { TabsApi } from './platform';
import type { TabPresence } from './presence';
import { placeholderTabId, providerTabs } from './rows';
import type { TabTable } from './tab-table';
import type { WatchedSites } from './watched-sites';

/** A chat with no address exists only in its tab. Nothing else can show it, so opening it has to mark it seen. */
function hasAddress({ threadId, temporary, incognito }: ThreadRecord): boolean {
  return !isProvisional(threadId) && !isAddressId(threadId) && !temporary && !incognito;
}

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
    const carrying = hasAddress(record) ? [] : this.tabs.all().filter((tab) => isCarriedBy(record, tab.document));
    for (const { id } of [...showing, ...carrying]) {
      if (!(await this.api.focus(id))) continue;
      this.presence.setFront(id, this.monitor.clock.now);
      if (showing.length === 0) await markThread(this.monitor, key, 'seen');
      return true;
    }
    return false;
  }

  async reopen(record: ThreadRecord): Promise<boolean> {
    const { url } = identityOf(record);
    if (url === null) return false;
    await this.api.open(url, record.incognito);
    if (!hasAddress(record)) await markThread(this.monitor, record.key, 'seen');
    return true;
  }
}
