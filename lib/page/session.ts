/** All that is watched in one document, apart from the browser: `watch.ts` feeds it, and so do the tests. */
import type { EvidenceSignal, Signal, View } from '../messages/signals';
import type { Evidence } from '../model/observation';
import type { Adapter, Reading, ThreadDetails, Traffic } from '../providers/types';
import type { PageConnection, PageContext } from './connection';
import { toId } from './ids';
import { MarkerWatcher } from './marker-watcher';
import { Outbox } from './outbox';
import type { TrafficListener } from './tap/types';
import { PageThreads, type ThreadRef } from './threads';
import { routeTraffic } from './traffic';
import { PageTurn } from './turn-handle';

export interface PageHost {
  url(): URL;
  title(): string;
  /** Null where the site has no markers, or they cannot be read yet. */
  read(): Reading | null;
  emit(signals: Signal[]): void;
  /** Asks for `look` to be called after this long. */
  lookAgainIn(delay: number): void;
  late: boolean;
}

/** After a navigation, the page may go on drawing the previous thread for this long. */
const REDRAW_MS = 1200;

/** A page that shows nothing we know after this long is one that we cannot read. */
const FIRST_DRAW_MS = 5000;

/** A running marker this soon after a key press or a click was prompted by it. */
const PROMPTED_WITHIN_MS = 10_000;

export class PageSession implements PageContext {
  readonly traffic: TrafficListener;
  readonly threads: PageThreads;
  readonly holders = new Set<PageConnection>();
  /** While true, nothing is read or told: the page is unloading, or is not this provider's. */
  isMuted = false;
  private readonly outbox: Outbox;
  private readonly siteTraffic: Traffic;
  private watcher: MarkerWatcher;
  private markedThread: ThreadRef | null = null;
  private href: string;
  private markers: View['markers'] = 'unread';
  private toldView = '';
  /** `document.title` as last read, and whether that is still the previous thread's. */
  private title = { text: '', isStale: false };
  private arrivedAt = Date.now();
  private gestureAt = 0;
  private wireAt = 0;
  private lastBreak: EvidenceSignal | null = null;
  /** The wire accounts for the shown thread's turn, so the page's changes add nothing. */
  private wireSpeaks = false;

  constructor(
    private readonly adapter: Adapter,
    private readonly host: PageHost,
  ) {
    const url = host.url();
    this.href = url.href;
    this.outbox = new Outbox(host.emit, (threads) => [...threads].map((id) => this.threads.description(id)));
    this.threads = new PageThreads(adapter.site, url, (signal) => this.note(signal));
    this.watcher = this.newWatcher(0);
    this.siteTraffic = adapter.traffic({
      url: host.url,
      turn: (id, ...ids) => PageTurn.create(this, { id: toId(id) ?? '' }, ids),
      describe: (id, details) => this.describe(id, details),
    });
    this.traffic = routeTraffic(this.siteTraffic, this, () => {
      this.checkAddress();
      return !this.isMuted;
    });
  }

  report(signal: EvidenceSignal): void {
    if (this.isMuted) return;
    this.outbox.report(signal);
    if (signal.source !== 'wire' || signal.thread !== this.threads.shown) return;
    this.wireAt = signal.at;
    this.lastBreak = signal.kind === 'break' && signal.cause === 'closed' ? signal : null;
    if (signal.kind === 'send') this.tellView();
    if (signal.kind === 'send' || (signal.kind === 'progress' && !this.wireSpeaks)) this.watcher.noteTurn();
    if (signal.kind !== 'break') this.wireSpeaks = signal.kind !== 'send';
  }

  describe(threadId: string, details: ThreadDetails & { documentTitle?: string }): void {
    const id = toId(threadId);
    if (id === undefined || !this.threads.describe(id, details)) return;
    if (id === this.threads.shown || this.outbox.hasReported(id)) this.note(this.threads.description(id));
  }

  /** A key press, a click or a move through history. */
  noteGesture(): void {
    this.gestureAt = Date.now();
  }

  noteStop(): void {
    if (this.threads.shown !== null) this.reportMarker({ kind: 'stop' });
  }

  checkAddress(): void {
    const url = this.host.url();
    if (url.href === this.href) return;
    this.href = url.href;
    if (this.threads.navigate(url, this.gestureAt)) {
      this.watcher.leave();
      this.watcher = this.newWatcher(Date.now() + REDRAW_MS);
      this.markedThread = null;
      this.arrivedAt = Date.now();
      this.gestureAt = 0;
      this.explainBreak();
      this.markers = 'unread';
      this.title.isStale = true;
      this.wireSpeaks = false;
      this.host.lookAgainIn(REDRAW_MS);
    }
    this.tellView();
  }

  /** Reads the title and the markers. `changed`: the DOM has changed since the last look. */
  look(changed: boolean): void {
    this.checkAddress();
    this.readTitle();
    const reading = this.host.read();
    if (reading) {
      const now = Date.now();
      const prompted = this.gestureAt > this.wireAt && now - this.gestureAt < PROMPTED_WITHIN_MS;
      const isLively = changed && this.watcher.isRunning && reading.running && !reading.ask && !this.wireSpeaks;
      if (isLively) this.reportMarker({ kind: 'progress', phase: 'thinking' });
      const delay = this.watcher.look(reading, now, prompted);
      if (delay !== null) this.host.lookAgainIn(delay);
      if (!reading.running) this.markers = reading.composer ? 'idle' : this.withoutComposer(now);
    }
    this.tellView();
  }

  /** Says what this page shows and which turns it still carries: to a new relay, or after a freeze. */
  announce(): void {
    this.toldView = '';
    this.tellView();
    for (const { thread, ids } of this.outbox.unfinished()) {
      this.report({ kind: 'busy', thread, ids, source: 'lifecycle', at: Date.now() });
    }
  }

  /** The page is going away. Its connections now fail, which says nothing about their turns. */
  unload(): void {
    this.siteTraffic.unloading?.();
    this.outbox.flush();
    this.outbox.forget();
    this.isMuted = true;
  }

  /** A page may drop a chat's connection just before its address shows that the user has left that chat. */
  private explainBreak(): void {
    const { lastBreak } = this;
    const at = Date.now();
    this.lastBreak = null;
    if (!lastBreak || at - lastBreak.at > REDRAW_MS) return;
    this.report({ kind: 'break', cause: 'left', thread: lastBreak.thread, source: 'lifecycle', ids: [], at });
  }

  private withoutComposer(now: number): View['markers'] {
    const wait = this.arrivedAt + FIRST_DRAW_MS - now;
    if (wait <= 0) return 'unrecognised';
    this.host.lookAgainIn(wait);
    return 'unread';
  }

  private newWatcher(trustedFrom: number): MarkerWatcher {
    return new MarkerWatcher((evidence) => this.reportMarker(evidence), trustedFrom);
  }

  private reportMarker(evidence: Evidence): void {
    if (evidence.kind === 'marker_off') this.wireSpeaks = false;
    // On leaving, the address already names the next thread.
    const thread = evidence.kind === 'break' ? this.markedThread : this.threads.onScreen();
    this.markedThread = thread;
    if (!thread) return;
    // A request that outlives the navigation still carries its turn, even one that has had no answer yet.
    if (evidence.kind === 'break' && [...this.holders].some((holder) => holder.holds(thread.id))) return;
    this.report({ ...evidence, thread: thread.id, source: 'page', ids: [], at: Date.now() });
  }

  private note(signal: Signal): void {
    if (!this.isMuted) this.outbox.note(signal);
    if (signal.kind !== 'rename') return;
    for (const holder of this.holders) holder.renamed(signal.thread, signal.to);
    this.tellView();
  }

  private readTitle(): void {
    const text = this.host.title();
    if (text !== this.title.text) this.title = { text, isStale: false };
    const { shown } = this.threads;
    const documentTitle = this.title.isStale ? null : this.adapter.site.title(text);
    if (shown !== null && documentTitle) this.describe(shown, { documentTitle });
  }

  private tellView(): void {
    const { shown: thread, path } = this.threads;
    const view: View = { thread, path, markers: this.markers, late: this.host.late };
    const text = JSON.stringify(view);
    if (text === this.toldView || this.isMuted) return;
    this.toldView = text;
    this.note({ kind: 'view', view });
    if (thread !== null) this.note(this.threads.description(thread));
  }
}
