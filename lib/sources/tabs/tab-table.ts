/** The tabs whose relay has reported. */
import type { TabConfig, View } from '../../messages/signals';
import { type Scope, threadKey } from '../../monitor/record';
import type { Stored } from '../../monitor/storage/values';
import type { ThreadTable } from '../../monitor/thread-table';

export interface Tab extends Scope {
  id: number;
  /** Its id when it first reported, which discarding does not change. */
  firstId: number;
  /** Its page's id as a reporter. */
  document: string;
  view: View | null;
  /** For its placeholder row. */
  title: string | null;
  inputAt: number | null;
  /** When its page unloaded. The tab is remembered in case that was the start of its closing. */
  leftAt: number | null;
  asleep: boolean;
  /** The config that it last got. While that says `stayAwake`, the tab may not be discarded. */
  config: TabConfig | null;
}

export function shownKey(tab: Tab): string | null {
  const thread = tab.view?.thread;
  return thread ? threadKey(tab, thread) : null;
}

/** A change to a tab has the thread that it shows assessed again. */
export class TabTable {
  constructor(
    private readonly byId: Stored<Record<number, Tab>>,
    private readonly threads: Pick<ThreadTable, 'touch'>,
  ) {}

  get(tabId: number | null): Tab | undefined {
    return tabId === null ? undefined : this.byId.value[tabId];
  }

  all(): Tab[] {
    return Object.values(this.byId.value);
  }

  /** The tabs that still hold their page. */
  loaded(): Tab[] {
    return this.all().filter((tab) => tab.leftAt === null);
  }

  showing(key: string): Tab[] {
    return this.loaded().filter((tab) => shownKey(tab) === key);
  }

  put(tab: Tab): void {
    const known = this.get(tab.id);
    if (JSON.stringify(known) === JSON.stringify(tab)) return;
    this.byId.value = { ...this.byId.value, [tab.id]: tab };
    if (known) this.threads.touch(shownKey(known));
    this.threads.touch(shownKey(tab));
  }

  remove(tabId: number): void {
    const { [tabId]: removed, ...others } = this.byId.value;
    if (!removed) return;
    this.byId.value = others;
    this.threads.touch(shownKey(removed));
  }
}
