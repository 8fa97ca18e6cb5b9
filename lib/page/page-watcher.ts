/** Watches one document. It touches no browser API: `watch.ts` feeds it in a tab, and the tests do in Node. */
import type { PageSignal } from '../messages/signals';
import type { Adapter, Site, Traffic } from '../providers/types';
import type { PageConnection, PageContext } from './connection';
import { Fallback } from './fallback/fallback';
import { toId } from './ids';
import { Outbox } from './outbox';
import { Screen, type ScreenHost } from './screen';
import { both } from './tap/both';
import type { TrafficListener } from './tap/types';
import type { Details } from './thread-details';
import { PageThreads } from './threads';
import { routeTraffic } from './traffic';
import { PageTurn } from './turn-handle';

export interface PageHost extends ScreenHost {
  emit(signals: PageSignal[]): void;
}

export class PageWatcher implements PageContext {
  readonly site: Site;
  readonly traffic: TrafficListener;
  readonly threads: PageThreads;
  readonly outbox: Outbox;
  readonly screen: Screen;
  readonly fallback: Fallback;
  readonly holders = new Set<PageConnection>();
  readonly #siteTraffic: Traffic;

  constructor(adapter: Adapter, host: PageHost) {
    this.site = adapter.site;
    this.threads = new PageThreads(adapter.site, host.url(), {
      isLive: (thread) => this.outbox.isLive(thread),
      renamed: (thread, to) => this.#renamed(thread, to),
      shownChanged: () => this.screen.reportView(),
    });
    this.outbox = new Outbox({
      emit: host.emit,
      description: (thread) => this.threads.description(thread),
      reported: (signal) => {
        this.screen.noteSignal(signal);
        this.fallback.noteSignal(signal);
      },
    });
    this.screen = new Screen(this, host);
    this.fallback = new Fallback(this, host.url);
    this.#siteTraffic = adapter.traffic({
      url: host.url,
      turn: (id, ...ids) => PageTurn.create(this, { thread: { id: toId(id) ?? '' } }, ids),
      describe: (id, details) => this.describe(id, details),
    });
    const adapterTraffic = routeTraffic(this.#siteTraffic, this, () => {
      this.screen.checkAddress();
      return !this.outbox.isMuted;
    });
    this.traffic = both(adapterTraffic, {
      request: (...request) => (this.outbox.isMuted ? undefined : this.fallback.request(...request)),
      socket: (url) => (this.outbox.isMuted ? undefined : this.fallback.socket(url)),
      channel: (...response) => (this.outbox.isMuted ? undefined : this.fallback.channel(...response)),
    });
  }

  describe(threadId: string, details: Details): void {
    const id = toId(threadId);
    if (id === undefined || !this.threads.describe(id, details)) return;
    if (id === this.threads.shown || this.outbox.hasReported(id)) this.outbox.note(this.threads.description(id));
  }

  /** Reports what this page shows and which turns it still carries: for a new relay, or after a freeze. */
  announce(): void {
    this.screen.reportView({ evenIfSame: true });
    for (const { thread, ids } of this.outbox.unfinished()) {
      this.outbox.report({ kind: 'busy', thread, ids, source: 'lifecycle', at: Date.now() });
    }
  }

  /** The page is going away. Its connections will fail, which says nothing about their turns. */
  unload(): void {
    this.#siteTraffic.unloading?.();
    this.fallback.stop();
    this.outbox.flush();
    this.outbox.forget();
    this.outbox.isMuted = true;
  }

  #renamed(thread: string, to: string): void {
    this.outbox.note({ kind: 'rename', thread, to });
    for (const holder of this.holders) holder.renamed(thread, to);
    this.fallback.renamed(thread, to);
    this.screen.reportView();
  }
}
