/** Which tab is in front, and whether the user is there. */
import type { Presence } from '../../alerts/policy';
import type { Monitor } from '../../monitor/monitor';
import type { Stored } from '../../monitor/storage/values';
import type { IdleState, TabsApi } from './platform';
import { shownKey, type Tab, type TabTable } from './tab-table';

/** With no input for this long, the user is away. */
export const AWAY_AFTER_MS = 3 * 60_000;

/** For a moment after a window has gained the focus, the browser may still say that it has not. */
const FOCUS_LAG_MS = 1000;

export class TabPresence {
  /** `since` is when the user brought it forward: 0 if that was not seen. */
  private readonly front: Stored<{ tabId: number | null; since: number }>;
  private idleState: IdleState = 'active';

  constructor(
    private readonly monitor: Pick<Monitor, 'threads' | 'clock' | 'session'>,
    private readonly tabs: TabTable,
    private readonly api: Pick<TabsApi, 'front' | 'idleState'>,
  ) {
    this.front = monitor.session.defineUnchecked('front', { tabId: null, since: 0 });
  }

  /** Null unless the front tab shows this thread. */
  at(key: string): Presence | null {
    const tab = this.frontTab();
    if (!tab || shownKey(tab) !== key) return null;
    const thereAt = Math.max(this.front.value.since, tab.inputAt ?? 0);
    const isIdle = this.idleState === 'idle' && this.monitor.clock.now - thereAt >= AWAY_AFTER_MS;
    return { thereAt, away: isIdle || this.idleState === 'locked' };
  }

  /** `broughtAt` is when the user moved to it; 0 when it was merely found there. */
  setFront(tabId: number | null, broughtAt: number): void {
    if (tabId === this.front.value.tabId && broughtAt === 0) return;
    this.touchFrontThread();
    this.front.value = { tabId, since: broughtAt };
    if (broughtAt > 0) this.idleState = 'active';
    this.touchFrontThread();
  }

  touchFrontThread(): void {
    const tab = this.frontTab();
    if (tab) this.monitor.threads.touch(shownKey(tab));
  }

  /**
   * Asks the browser, since events about focus are not always sent. That takes time, so it is skipped when none of
   * these threads can be in front. `hiddenTabId` is known not to be.
   */
  async refresh(keys: Set<string | null>, hiddenTabId: number | null): Promise<void> {
    const { tabId: known, since } = this.front.value;
    if (known !== null && Math.abs(this.monitor.clock.now - since) < FOCUS_LAG_MS) return;
    if (hiddenTabId === known) this.setFront(null, 0);
    if (!this.tabs.loaded().some((tab) => tab.id !== hiddenTabId && keys.has(shownKey(tab)))) return;
    const [tabId, idleState] = await Promise.all([this.api.front(), this.api.idleState()]);
    this.idleState = idleState;
    this.setFront(tabId, 0);
  }

  /** After the clock was set back, these times would count as later than any new event. */
  forgetTimes(): void {
    this.front.value = { ...this.front.value, since: 0 };
    for (const tab of this.tabs.loaded()) this.tabs.put({ ...tab, inputAt: null });
  }

  private frontTab(): Tab | undefined {
    const tab = this.tabs.get(this.front.value.tabId);
    return tab?.leftAt === null ? tab : undefined;
  }
}
