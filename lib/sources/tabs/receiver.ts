/** Turns a relay's message into a batch for the monitor, and keeps what it says about its tab. */
import { parseLevelSignal, parseSignal } from '../../messages/signal-schema';
import { isAddressId, type LevelSignal, type RelayMessage, type Signal } from '../../messages/signals';
import { CLOCK_SLACK_MS } from '../../monitor/clock';
import type { Monitor } from '../../monitor/monitor';
import { threadKey } from '../../monitor/record';
import type { BatchEntry } from '../../monitor/source';
import type { Connectivity } from './connectivity';
import type { SiteLevels } from './levels';
import type { TabLifecycle } from './lifecycle';
import { shownKey, type Tab, type TabTable } from './tab-table';

/** It comes from the browser, never from the message. */
export interface Sender {
  tabId: number;
  origin: string;
  incognito: boolean;
  /** The tab is the active one of its window. */
  active: boolean;
}

/** The same address in another tab is another thread, unless the site names its threads. */
function threadIdInTab(thread: string, { firstId }: Tab): string {
  return isAddressId(thread) ? `${thread}-${firstId}` : thread;
}

function inTab(signal: Signal, tab: Tab): Signal {
  if (signal.kind === 'view') {
    const { thread } = signal.view;
    return { ...signal, view: { ...signal.view, thread: thread && threadIdInTab(thread, tab) } };
  }
  const thread = threadIdInTab(signal.thread, tab);
  return signal.kind === 'rename' ? { ...signal, thread, to: threadIdInTab(signal.to, tab) } : { ...signal, thread };
}

export class Receiver {
  constructor(
    private readonly monitor: Pick<Monitor, 'threads' | 'clock' | 'ingest' | 'settings'>,
    private readonly tabs: TabTable,
    private readonly lifecycle: TabLifecycle,
    private readonly connectivity: Connectivity,
    private readonly levels: SiteLevels,
  ) {}

  async receive(message: RelayMessage, sender: Sender, provider: string): Promise<void> {
    const { threads, ingest, settings } = this.monitor;
    const known = this.tabs.get(sender.tabId);
    // A page's last message can arrive after the next page's first, or after its tab has closed.
    const isFromFormerPage = message.trouble === 'left' && known?.document !== message.document;
    if (isFromFormerPage && !known && sender.incognito) return;
    if (known && !isFromFormerPage && known.document !== message.document) this.lifecycle.pageReplaced(known);
    let tab = this.tabOf(message, sender, provider, known);
    if (!isFromFormerPage) this.connectivity.report(tab.document, message.online);
    const entries: BatchEntry[] = [];
    const levels: LevelSignal[] = [];
    for (const parsed of message.signals.flatMap((raw) => parseSignal(raw) ?? parseLevelSignal(raw) ?? [])) {
      if (parsed.kind === 'level') {
        levels.push(parsed);
        continue;
      }
      const signal = inTab(parsed, tab);
      if (signal.kind === 'view') {
        tab = { ...tab, view: signal.view, title: signal.view.thread === tab.view?.thread ? tab.title : null };
        continue;
      }
      const isOpen = signal.thread === tab.view?.thread;
      entries.push({ signal, isOpen, path: tab.view?.path });
      if (signal.kind === 'describe' && isOpen) tab = { ...tab, title: (!signal.temporary && signal.title) || null };
    }
    await ingest.apply({ scope: tab, reporter: tab.document, sequence: message.sequence, entries });
    for (const signal of levels) this.noteLevel(signal, tab);
    if (isFromFormerPage) return this.lifecycle.lateBatchApplied(tab);
    const key = shownKey(tab);
    const shown = key !== null && key !== this.shownBefore(tab.id) ? await threads.find(key) : threads.get(key ?? '');
    this.tabs.put(settings.value.titles && !shown?.temporary ? tab : { ...tab, title: null });
    if (message.trouble === 'over_limit') ingest.breakTurns(tab.document, 'over_limit');
    if (message.trouble === 'left') this.lifecycle.pageLeft(tab.id);
  }

  private noteLevel({ thread, level, outline }: LevelSignal, tab: Tab): void {
    const { threads } = this.monitor;
    this.levels.note(tab, level, tab.view?.late ?? false);
    const record = threads.get(threadKey(tab, threadIdInTab(thread, tab)));
    if (record) threads.put({ ...record, reading: { level, outline } });
  }

  private shownBefore(tabId: number): string | null {
    const tab = this.tabs.get(tabId);
    return tab?.leftAt === null ? shownKey(tab) : null;
  }

  private tabOf(message: RelayMessage, { tabId: id, origin, incognito }: Sender, provider: string, known?: Tab): Tab {
    const { document } = message;
    const inputAt = (message.inputAt ?? 0) <= this.monitor.clock.now + CLOCK_SLACK_MS ? message.inputAt : null;
    const status = { inputAt, leftAt: null, asleep: false };
    if (known?.document === document) return { ...known, ...status };
    const config = known?.config ?? null;
    return {
      id,
      firstId: known?.firstId ?? id,
      provider,
      origin,
      incognito,
      document,
      view: null,
      title: null,
      config,
      ...status,
    };
  }
}
