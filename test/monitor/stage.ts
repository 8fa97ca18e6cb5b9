/** Tabs that speak to the real monitor in signals, as their page scripts would. */
import { afterEach, beforeEach, vi } from 'vitest';
import { dismissAll, tabClosed } from '../../lib/monitor/lifecycle';
import { setFront } from '../../lib/monitor/presence';
import { Background, useFakeClock } from '../support/background';

export const ORIGIN = 'https://claude.ai';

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

export class Stage extends Background {
  /** A hidden tab that shows a thread. */
  async open(tabId: number, thread: string, { origin = ORIGIN, incognito = false } = {}) {
    const relay = this.tab(tabId, origin, { incognito });
    const title = { kind: 'describe', thread, title: `Title of ${thread}`, path: `/chat/${thread}` };
    await relay.send([view(thread), title]);
    return {
      ...relay,
      say: (...evidence) => {
        vi.advanceTimersByTime(10);
        return relay.send([...about(thread, ...evidence), title]);
      },
      input: () => relay.send([], { inputAt: Date.now() }),
      unload: () => relay.send([], { trouble: 'left' }),
      close: () => this.monitor.step((world) => dismissAll(world, tabClosed(world, tabId))),
    };
  }

  bringForward(tabId: number | null) {
    this.browser.frontTabId = tabId;
    return this.monitor.step((world) => setFront(world, tabId, world.now));
  }

  restartBrowser() {
    this.browser.store.session = {};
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
    return this.browser.tally?.wanting;
  }

  get titles() {
    return this.browser.created.map(({ title }) => title);
  }
}
