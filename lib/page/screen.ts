/** Follows what the page shows: its address, its title and its markers. */
import type { EvidenceSignal, View } from '../messages/signals';
import type { Evidence } from '../model/observation';
import type { Reading } from '../providers/types';
import type { PageContext } from './connection';
import { MarkerWatcher } from './marker-watcher';
import type { ThreadRef } from './threads';

export interface ScreenHost {
  url(): URL;
  title(): string;
  /** Null where the site has no markers, or they cannot be read yet. */
  read(): Reading | null;
  /** Asks for `look` to be called after this long. */
  lookAgainIn(delay: number): void;
  /** We were injected after the page's own scripts. */
  late: boolean;
}

/** After a navigation, the page may go on drawing the previous thread for this long. */
const REDRAW_MS = 1200;

/** How long a page takes to draw a thread. One that shows nothing we know by then is one that we cannot read. */
const FIRST_DRAW_MS = 5000;

/** A running marker this soon after a key press or a click was prompted by it. */
const PROMPTED_WITHIN_MS = 10_000;

export class Screen {
  readonly #page: PageContext;
  readonly #host: ScreenHost;
  #markerWatcher: MarkerWatcher;
  /** The thread that the markers last reported on. */
  #markerThread: ThreadRef | null = null;
  #markers: View['markers'] = 'unread';
  #href: string;
  #lastView = '';
  /** `document.title` as last read, and whether that is still the previous thread's. */
  #title = { text: '', isStale: false };
  #arrivedAt = Date.now();
  #gestureAt = 0;
  #wireAt = 0;
  #lastBreak: EvidenceSignal | null = null;
  /** The traffic reports on the shown thread's turn, so changes of the DOM need not count as progress. */
  #hasWireEvidence = false;

  constructor(page: PageContext, host: ScreenHost) {
    this.#page = page;
    this.#host = host;
    this.#href = host.url().href;
    this.#markerWatcher = this.#newMarkerWatcher(0);
  }

  noteSignal(signal: EvidenceSignal): void {
    if (signal.source !== 'wire' || signal.thread !== this.#page.threads.shown) return;
    const { kind } = signal;
    this.#wireAt = signal.at;
    this.#lastBreak = kind === 'break' && signal.cause === 'closed' ? signal : null;
    if (kind === 'send') this.reportView();
    if (kind === 'send' || (kind === 'progress' && !this.#hasWireEvidence)) this.#markerWatcher.noteTurn();
    if (kind !== 'break') this.#hasWireEvidence = kind !== 'send';
  }

  /** A key press, a click or a move through history. */
  noteGesture(): void {
    this.#gestureAt = Date.now();
  }

  /** A click on the site's stop control. */
  noteStop(): void {
    if (this.#page.threads.shown !== null) this.#reportMarker({ kind: 'stop' });
  }

  checkAddress(): void {
    const url = this.#host.url();
    if (url.href === this.#href) return;
    this.#href = url.href;
    if (this.#page.threads.navigate(url, this.#gestureAt)) {
      this.#markerWatcher.leave();
      this.#markerWatcher = this.#newMarkerWatcher(Date.now() + REDRAW_MS);
      this.#markerThread = null;
      this.#arrivedAt = Date.now();
      this.#gestureAt = 0;
      this.#blameBreakOnLeaving();
      this.#markers = 'unread';
      this.#title.isStale = true;
      this.#hasWireEvidence = false;
      this.#host.lookAgainIn(REDRAW_MS);
    }
    this.reportView();
  }

  /** Reads the title and the markers. `changed`: the DOM has changed since the last look. */
  look(changed: boolean): void {
    if (this.#page.outbox.isMuted) return;
    this.checkAddress();
    this.#readTitle();
    const reading = this.#host.read();
    if (reading) this.#readMarkers(reading, changed);
    this.reportView();
  }

  reportView({ evenIfSame = false } = {}): void {
    const { threads, outbox } = this.#page;
    const view: View = { thread: threads.shown, path: threads.path, markers: this.#markers, late: this.#host.late };
    const text = JSON.stringify(view);
    if (outbox.isMuted || (text === this.#lastView && !evenIfSame)) return;
    this.#lastView = text;
    outbox.note({ kind: 'view', view });
    if (view.thread !== null) outbox.note(threads.description(view.thread));
  }

  #readTitle(): void {
    const text = this.#host.title();
    if (text !== this.#title.text) this.#title = { text, isStale: false };
    const { shown } = this.#page.threads;
    const documentTitle = this.#title.isStale ? null : this.#page.site.title(text);
    if (shown !== null && documentTitle) this.#page.describe(shown, { documentTitle });
  }

  #readMarkers(reading: Reading, changed: boolean): void {
    const now = Date.now();
    const prompted = this.#gestureAt > this.#wireAt && now - this.#gestureAt < PROMPTED_WITHIN_MS;
    const isWriting = changed && this.#markerWatcher.isRunning && reading.running && !reading.ask;
    if (isWriting && !this.#hasWireEvidence) this.#reportMarker({ kind: 'progress', phase: 'thinking' });
    const delay = this.#markerWatcher.look(reading, now, prompted, now - this.#arrivedAt < FIRST_DRAW_MS);
    if (delay !== null) this.#host.lookAgainIn(delay);
    if (!reading.running) this.#markers = reading.composer ? 'idle' : this.#withoutComposer(now);
  }

  #withoutComposer(now: number): View['markers'] {
    const wait = this.#arrivedAt + FIRST_DRAW_MS - now;
    if (wait <= 0) return 'unrecognised';
    this.#host.lookAgainIn(wait);
    return 'unread';
  }

  /** A page may drop a chat's connection just before its address shows that the user has left that chat. */
  #blameBreakOnLeaving(): void {
    const broken = this.#lastBreak;
    const at = Date.now();
    this.#lastBreak = null;
    if (!broken || at - broken.at > REDRAW_MS) return;
    this.#page.outbox.report({ kind: 'break', cause: 'left', thread: broken.thread, source: 'lifecycle', ids: [], at });
  }

  #newMarkerWatcher(trustedFrom: number): MarkerWatcher {
    return new MarkerWatcher((evidence) => this.#reportMarker(evidence), trustedFrom);
  }

  #reportMarker(evidence: Evidence): void {
    const { threads, holders, outbox } = this.#page;
    if (evidence.kind === 'marker_off') this.#hasWireEvidence = false;
    // On leaving, the address already names the next thread.
    const thread = evidence.kind === 'break' ? this.#markerThread : threads.onScreen();
    this.#markerThread = thread;
    if (!thread) return;
    // A request that outlives the navigation still carries its turn, even one that has had no answer yet.
    if (evidence.kind === 'break' && [...holders].some((holder) => holder.holds(thread.id))) return;
    outbox.report({ ...evidence, thread: thread.id, source: 'page', ids: [], at: Date.now() });
  }
}
