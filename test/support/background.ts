/** The real background on a fake browser, under Vitest's fake clock, with tabs that speak to it in signals. */
import { afterEach, beforeEach, vi } from 'vitest';
import type { Request } from '../../lib/messages/requests';
import type { RelayMessage } from '../../lib/messages/signals';
import type { Row, Snapshot } from '../../lib/messages/views';
import { Monitor } from '../../lib/monitor/monitor';
import { answer } from '../../lib/monitor/requests';
import type { ThreadSource } from '../../lib/monitor/source';
import { TabSource } from '../../lib/sources/tabs/source';
import { FakeBrowser } from './fake-browser';

export const START = Date.UTC(2026, 11, 1, 12);
export const ORIGIN = 'https://claude.ai';

export function useFakeClock(now = START): void {
  vi.useFakeTimers({ now, toFake: ['Date', 'setTimeout', 'clearTimeout'] });
}

export function withFakeClock() {
  beforeEach(() => useFakeClock());
  afterEach(() => vi.useRealTimers());
}

export const view = (thread) => ({
  kind: 'view',
  view: { thread, path: `/chat/${thread}`, markers: 'idle', late: false },
});

/** `evidence` is written with `test/model/story.ts`. */
export const about = (thread, ...evidence) => evidence.flat().map((each) => ({ at: Date.now(), ...each, thread }));

interface Options {
  browser?: FakeBrowser;
  /** The sources beside the tabs, made anew for each worker. */
  sources?: (monitor: Monitor) => ThreadSource[];
}

export class Background {
  readonly browser: FakeBrowser;
  monitor!: Monitor;
  tabs!: TabSource;
  private told = 0;

  constructor(private readonly options: Options = {}) {
    this.browser = options.browser ?? new FakeBrowser();
    this.restartWorker();
  }

  restartWorker(platform = this.browser.platform()): void {
    this.monitor = new Monitor(platform);
    this.tabs = this.monitor.addSource(new TabSource(this.monitor, this.browser.tabs, this.browser.scripts));
    for (const source of this.options.sources?.(this.monitor) ?? []) this.monitor.addSource(source);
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
      this.tabs.receive(message, { tabId, origin, incognito, active: this.browser.frontTabId === tabId });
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

  /** A hidden tab that shows a thread. */
  async open(tabId: number, thread: string, { origin = ORIGIN, incognito = false } = {}) {
    const relay = this.tab(tabId, origin, { incognito });
    const title = { kind: 'describe', thread, title: `Title of ${thread}`, path: `/chat/${thread}` };
    const closed = (clearsAttention) =>
      this.monitor.step(() => this.tabs.lifecycle.tabClosed(tabId, { clearsAttention }));
    await relay.send([view(thread), title]);
    return {
      ...relay,
      say: (...evidence) => {
        vi.advanceTimersByTime(10);
        return relay.send([...about(thread, ...evidence), title]);
      },
      input: () => relay.send([], { inputAt: Date.now() }),
      unload: () => relay.send([], { trouble: 'left' }),
      close: () => closed(true),
      closeWindow: () => closed(false),
    };
  }

  bringForward(tabId: number | null) {
    this.browser.frontTabId = tabId;
    return this.monitor.step(() => this.tabs.front.setFront(tabId, Date.now()));
  }

  /** The browser quits, and starts again after that long. */
  restartBrowser(after = 0) {
    vi.setSystemTime(Date.now() + after);
    this.restartExtension(false);
  }

  /** As an update does it, under the open pages. */
  restartExtension(pagesSurvived = true) {
    this.browser.pagesSurvived = pagesSurvived;
    this.browser.session = {};
    this.browser.showing.clear();
    this.restartWorker();
  }

  /** The computer sleeps: no timer fires until it wakes. */
  async sleep(duration: number) {
    vi.setSystemTime(Date.now() + duration);
    await this.monitor.wake();
  }

  /** Each listed thread's "state: reason". */
  async states() {
    const says = ({ state, reason }) => (reason ? `${state}: ${reason}` : state);
    return Object.fromEntries((await this.rows()).map((row) => [row.threadId, says(row)]));
  }

  get badge() {
    return this.browser.counts?.needAttention;
  }

  get titles() {
    return this.browser.created.map(({ title }) => title);
  }
}
