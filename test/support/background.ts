/** The real monitor on a browser in memory, under Vitest's fake clock. */
import { vi } from 'vitest';
import type { Request } from '../../lib/messages/requests';
import type { RelayMessage } from '../../lib/messages/signals';
import type { Row, Snapshot } from '../../lib/messages/views';
import { Monitor } from '../../lib/monitor/monitor';
import { answer } from '../../lib/monitor/requests';
import { MemoryBrowser } from './memory-platform';

export const START = Date.UTC(2026, 11, 1, 12);

export function useFakeClock(now = START): void {
  vi.useFakeTimers({ now, toFake: ['Date', 'setTimeout', 'clearTimeout'] });
}

export class Background {
  monitor: Monitor;
  private told = 0;

  constructor(readonly browser = new MemoryBrowser()) {
    this.monitor = new Monitor(browser.platform());
  }

  restartWorker(): void {
    this.monitor = new Monitor(this.browser.platform());
  }

  // biome-ignore lint/suspicious/noExplicitAny: each test knows the answer that it asked for
  ask(request: Request | object): Promise<any> {
    return answer(this.monitor, request);
  }

  snapshot(): Promise<Snapshot> {
    return this.ask({ type: 'snapshot' });
  }

  async rows(): Promise<Row[]> {
    return (await this.snapshot()).threads.filter((row) => !row.placeholder);
  }

  /** The titles of the notifications created since the last call. */
  newAlerts(): string[] {
    const titles = this.browser.created.slice(this.told).map(({ title }) => title);
    this.told = this.browser.created.length;
    return titles;
  }

  /** Lets the page's batches leave, and waits for the monitor to have handled them and what they led to. */
  async settle(): Promise<void> {
    for (let round = 0; round < 2; round += 1) {
      await new Promise((resolve) => setImmediate(resolve));
      await this.monitor.step(() => {});
    }
  }

  /** Time passes with the computer awake: every timer and alarm fires when it is due. */
  async wait(duration: number): Promise<void> {
    const end = Date.now() + duration;
    while (Date.now() < end) {
      await this.settle();
      const wakeAt = Math.min(this.browser.timerAt ?? end + 1, this.browser.alarmAt ?? end + 1);
      const pageTick = vi.getTimerCount() > 0 ? Date.now() + 100 : end;
      vi.advanceTimersByTime(Math.max(1, Math.min(wakeAt, pageTick, end) - Date.now()));
      if (Date.now() >= wakeAt) await this.monitor.wake();
    }
    await this.settle();
  }

  /** A tab's relay. */
  tab(tabId: number, origin: string, { incognito = false } = {}) {
    const document = `doc-${tabId}-${Date.now()}-${Math.random().toString(36).slice(2)}`;
    let sequence = 0;
    const deliver = (message: RelayMessage) =>
      this.monitor.receive(message, { tabId, origin, incognito, active: this.browser.frontTabId === tabId });
    const batch = (signals: unknown[], status: Partial<RelayMessage> = {}): RelayMessage => {
      sequence += 1;
      const copied = JSON.parse(JSON.stringify(signals));
      return { type: 'relay', document, sequence, signals: copied, inputAt: null, online: true, ...status };
    };
    return {
      batch,
      deliver,
      send: (signals: unknown[], status?: Partial<RelayMessage>) => deliver(batch(signals, status)),
    };
  }
}
