/** What happens to threads when their tabs reload, sleep, crash or close. */
import { entryFor } from '../../alerts/ledger';
import { markThread } from '../../monitor/commands/marking';
import type { Monitor } from '../../monitor/monitor';
import { shownKey, type Tab, type TabTable } from './tab-table';

/** A page that unloaded this shortly before its tab closed did so because of it. */
const CLOSING_TAKES_MS = 2000;

/** Other sources' reporters have a space in their ids. */
function isDocument(reporter: string): boolean {
  return !reporter.includes(' ');
}

export class TabLifecycle {
  constructor(
    private readonly monitor: Pick<Monitor, 'threads' | 'clock' | 'ingest'>,
    private readonly tabs: TabTable,
  ) {}

  /** The page reloaded or went elsewhere. */
  pageLeft(tabId: number): void {
    const tab = this.tabs.get(tabId);
    if (!tab || tab.leftAt !== null) return;
    this.monitor.ingest.breakTurns(tab.document, 'left');
    this.tabs.put({ ...tab, leftAt: this.monitor.clock.now });
  }

  /** Another page has taken this one's place. */
  pageReplaced(tab: Tab): void {
    if (!tab.asleep) this.pageLeft(tab.id);
    this.forget(tab);
  }

  tabStopped(tabId: number, cause: 'tab_asleep' | 'tab_crashed'): void {
    const tab = this.tabs.get(tabId);
    if (!tab || tab.asleep || !this.heldItsPage(tab)) return;
    this.monitor.ingest.breakTurns(tab.document, cause);
    this.tabs.put({ ...tab, asleep: true, leftAt: null });
  }

  /** Discarding gives a tab a new id. */
  tabReplaced(oldId: number, id: number): void {
    const tab = this.tabs.get(oldId);
    if (!tab) return;
    if (this.tabs.get(id)) {
      this.pageReplaced(tab);
      return;
    }
    this.tabs.remove(oldId);
    this.tabs.put({ ...tab, id });
  }

  /** Returns the threads whose attention the closing clears: those it showed, and those it was the last to carry. */
  tabClosed(tabId: number): string[] {
    const tab = this.tabs.get(tabId);
    if (!tab) return [];
    const carried = this.monitor.threads.carriedBy(tab.document);
    if (this.heldItsPage(tab)) this.monitor.ingest.breakTurns(tab.document, 'tab_closed');
    this.forget(tab);
    if (tab.incognito) this.forgetIncognito();
    if (!this.heldItsPage(tab)) return [];
    const orphaned = carried.filter((record) => record.carriedBy.length === 1).map((record) => record.key);
    return [shownKey(tab), ...orphaned].filter((key): key is string => key !== null && !this.tabs.showing(key).length);
  }

  async dismiss(keys: string[]): Promise<void> {
    for (const key of keys) await markThread(this.monitor, key, 'dismissed');
  }

  /** No tab from before a restart can be counted on. After an update, those still open report again what they carry. */
  restarted(): void {
    const { threads, clock, ingest } = this.monitor;
    for (const { key, origin, facts, ledger } of threads.all()) {
      const { turn } = facts;
      // Quitting unloads every page, so a break that was never announced is put down to the closing.
      const wasAnnounced = entryFor(ledger, clock.conclude({ origin, facts }).event) !== undefined;
      if (turn?.break && !wasAnnounced) ingest.breakTurn(key, '', 'tab_closed', turn.break.at);
      else
        for (const reporter of turn?.carriers.filter(isDocument) ?? []) ingest.breakTurn(key, reporter, 'tab_closed');
    }
    for (const record of threads.all()) {
      threads.put({ ...record, carriedBy: record.carriedBy.filter((carrier) => !isDocument(carrier.document)) });
    }
  }

  private heldItsPage({ leftAt }: Tab): boolean {
    return leftAt === null || this.monitor.clock.now - leftAt < CLOSING_TAKES_MS;
  }

  private forget(tab: Tab): void {
    this.monitor.ingest.forgetReporter(tab.document);
    this.tabs.remove(tab.id);
  }

  /** Nothing from incognito windows outlives the last of their tabs that we know. */
  private forgetIncognito(): void {
    const { threads } = this.monitor;
    if (this.tabs.all().some((tab) => tab.incognito)) return;
    for (const record of threads.all()) if (record.incognito) threads.remove(record.key);
  }
}
