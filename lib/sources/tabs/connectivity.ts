/**
 * Decides when an outage begins and ends. A relay reports "offline" only after it has seen the network go, so the word
 * of a page that was loaded during the outage ends nothing.
 */
import type { Monitor } from '../../monitor/monitor';
import type { Stored } from '../../monitor/storage/values';
import type { TabsApi } from './platform';
import type { TabTable } from './tab-table';

export class Connectivity {
  /** The documents that saw the outage begin. */
  private readonly witnesses: Stored<string[]>;

  constructor(
    private readonly monitor: Pick<Monitor, 'clock' | 'session'>,
    private readonly tabs: TabTable,
    private readonly api: Pick<TabsApi, 'isOnline'>,
  ) {
    this.witnesses = monitor.session.defineUnchecked('offlineDocuments', []);
  }

  report(document: string, online: boolean): void {
    const isWitness = this.witnesses.value.includes(document);
    if (!online) {
      if (!isWitness) this.witnesses.value = [...this.witnesses.value, document];
      this.monitor.clock.setOnline(false);
    } else if (isWitness) this.endOutage();
    else this.check();
  }

  /** With no witness left to tell of the outage's end, the browser is asked. */
  check(): void {
    if (!this.monitor.clock.isOffline) return;
    const hasWitness = this.tabs.loaded().some((tab) => !tab.asleep && this.witnesses.value.includes(tab.document));
    if (!hasWitness && this.api.isOnline()) this.endOutage();
  }

  private endOutage(): void {
    this.witnesses.value = [];
    this.monitor.clock.setOnline(true);
  }
}
