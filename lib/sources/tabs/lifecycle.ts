/** What happens to threads when their tabs reload, sleep, crash or close, and when the browser restarts. */
import { withMark } from '../../alerts/ledger';
import { limitResetEvent } from '../../alerts/policy';
import { isOpen, quietOf } from '../../model/thread';
import type { Monitor } from '../../monitor/monitor';
import { continuesWithoutTab, NO_ORIGIN, type ThreadRecord } from '../../monitor/record';
import type { TabsApi } from './platform';
import { shownKey, type Tab, type TabTable } from './tab-table';

/** A page that unloaded this shortly before its tab was closed or discarded did so because of that. */
const CLOSING_TAKES_MS = 2000;

/** Other sources' reporters have a space in their ids. */
function isDocument(reporter: string): boolean {
  return !reporter.includes(' ');
}

function isOnlyInTabs({ origin, carriedBy }: ThreadRecord): boolean {
  return origin !== NO_ORIGIN && carriedBy.every((carrier) => isDocument(carrier.document));
}

export class TabLifecycle {
  constructor(
    private readonly monitor: Pick<Monitor, 'threads' | 'clock' | 'ingest'>,
    private readonly tabs: TabTable,
    private readonly api: Pick<TabsApi, 'hasPageOlderThan'>,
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

  /** A page that the user has left may be frozen too, in the back/forward cache. */
  tabStopped(tabId: number, how: 'frozen' | 'discarded' | 'crashed'): void {
    const tab = this.tabs.get(tabId);
    if (!tab || tab.asleep || !(how === 'discarded' ? this.heldItsPage(tab) : tab.leftAt === null)) return;
    this.monitor.ingest.breakTurns(tab.document, how === 'crashed' ? 'tab_crashed' : 'tab_asleep');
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

  /** A tab that is closed by itself clears the attention of the thread that it showed. A window clears none. */
  tabClosed(tabId: number, { clearsAttention }: { clearsAttention: boolean }): void {
    const { threads } = this.monitor;
    const tab = this.tabs.get(tabId);
    if (!tab) return;
    const carried = threads.carriedBy(tab.document);
    this.forget(tab);
    if (this.heldItsPage(tab)) {
      this.breakByClosing(carried, tab.document);
      const shown = threads.get(shownKey(tab) ?? '');
      if (clearsAttention && shown && !this.isShown(shown.key)) this.clearAttention(shown);
    }
    if (tab.incognito) this.forgetIncognito();
  }

  /** A page's last batch came after the page was replaced or its tab closed, so its turns are let go again. */
  lateBatchApplied({ id, document }: Tab): void {
    const { threads, ingest } = this.monitor;
    if (this.tabs.get(id)) ingest.breakTurns(document, 'left');
    else this.breakByClosing(threads.carriedBy(document), document);
    ingest.forgetReporter(document);
  }

  /** Call it once the site's tabs are closed. Its threads stay in the history, and raise nothing more. */
  siteRemoved(origin: string): void {
    const { threads, clock } = this.monitor;
    const ofSite = (): ThreadRecord[] => threads.all().filter((each) => each.origin === origin && isOnlyInTabs(each));
    for (const record of ofSite()) this.closeTurn(record, clock.now);
    for (const record of ofSite()) {
      let { ledger } = record;
      for (let at: number | null = clock.now; at !== null; ) {
        const conclusion = clock.conclude(record, at);
        ledger = withMark(ledger, conclusion.event ?? limitResetEvent(conclusion), 'dismissed', clock.now);
        at = conclusion.deadline;
      }
      threads.put({ ...record, ledger });
    }
  }

  /**
   * No document from before a restart reports again. After an update of the extension the pages are still open, and
   * say under new ids what they carry.
   */
  async restarted(lastAwakeAt: number): Promise<void> {
    const { threads, ingest } = this.monitor;
    const inTabs = threads.all().filter((record) => record.origin !== NO_ORIGIN);
    const hasTurnInTab = inTabs.some(({ facts: { turn } }) => turn && !(turn.completion ?? turn.stop));
    const isUpdate = hasTurnInTab && (await this.api.hasPageOlderThan(lastAwakeAt));
    for (const record of inTabs) {
      if (!isUpdate) this.closeTurn(record, lastAwakeAt);
      else for (const document of this.goneCarriers(record)) ingest.breakTurn(record.key, document, 'left');
    }
    for (const record of threads.all()) {
      threads.put({ ...record, carriedBy: record.carriedBy.filter(({ document }) => !this.isGone(document)) });
    }
  }

  /** A thread that could not be read when its page left or fell asleep would otherwise seem to stall. */
  breakTurnsOfAbsentPages(): void {
    const { threads, clock, ingest } = this.monitor;
    const byDocument = new Map(this.tabs.all().map((tab) => [tab.document, tab]));
    for (const { key, facts } of threads.all()) {
      if (!facts.turn || !isOpen(facts.turn, clock.now) || quietOf(facts.turn)) continue;
      for (const document of facts.turn.carriers.filter(isDocument)) {
        const tab = byDocument.get(document);
        if (tab?.leftAt !== null || tab.asleep) ingest.breakTurn(key, document, tab?.asleep ? 'tab_asleep' : 'left');
      }
    }
  }

  /** If the database could not be read at a restart, pages have reported since. */
  private isGone(reporter: string): boolean {
    return isDocument(reporter) && !this.tabs.all().some((tab) => tab.document === reporter);
  }

  private goneCarriers({ facts }: ThreadRecord): string[] {
    return facts.turn?.carriers.filter((carrier) => this.isGone(carrier)) ?? [];
  }

  /** Quitting breaks every connection, so a break that had come to nothing by `asOf` is put down to the closing. */
  private closeTurn(record: ThreadRecord, asOf: number): void {
    const { clock, ingest } = this.monitor;
    const { turn } = record.facts;
    const { attention, reason } = clock.conclude(record, asOf);
    if (turn?.break && turn.break.at <= asOf && attention === 'none' && reason !== 'detached' && reason !== 'expired') {
      if (isOnlyInTabs(record)) ingest.breakTurn(record.key, '', 'tab_closed', turn.break.at);
      return;
    }
    for (const document of this.goneCarriers(record)) ingest.breakTurn(record.key, document, 'tab_closed');
  }

  /** Work that goes on without its tab stays listed, with its open asks and with the alert that it is still owed. */
  private clearAttention(record: ThreadRecord): void {
    const { threads, clock } = this.monitor;
    const { event, attention } = clock.conclude(record);
    const goesOn = continuesWithoutTab(record, clock.now) || (!isOnlyInTabs(record) && attention === 'user_action');
    if (goesOn && attention === 'none') return;
    threads.put({ ...record, ledger: withMark(record.ledger, event, goesOn ? 'seen' : 'dismissed', clock.now) });
  }

  private breakByClosing(carried: ThreadRecord[], document: string): void {
    for (const { key } of carried)
      this.monitor.ingest.breakTurn(key, document, this.isShown(key) ? 'left' : 'tab_closed');
  }

  private isShown(key: string): boolean {
    return this.tabs.showing(key).length > 0;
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
