/** Which thread a page shows, the provisional thread of a new chat, and what is known about each beyond its state. */
import { MAX_PATH_LENGTH, MAX_THREADS_PER_TAB, MAX_TITLE_LENGTH } from '../messages/limits';
import { isProvisional, provisionalId, type Signal } from '../messages/signals';
import { BoundedMap, BoundedSet } from '../providers/shared/bounded';
import type { Place, Site, ThreadDetails } from '../providers/types';
import { toId, uniqueId } from './ids';

/** Shared by everything that reports on a provisional thread, so that all follow it to its real id. */
export interface ThreadRef {
  id: string;
}

interface Details extends ThreadDetails {
  documentTitle?: string;
}

/** An address that changes this soon after a click or a key press was changed by the user. */
const NAVIGATION_AFTER_GESTURE_MS = 1500;

function tidyTitle(title: string): string | undefined {
  const tidy = title
    .slice(0, 4 * MAX_TITLE_LENGTH)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  // Never end on half of a surrogate pair.
  return tidy.slice(0, MAX_TITLE_LENGTH).replace(/[\ud800-\udbff]$/, '') || undefined;
}

export class PageThreads {
  #url: URL;
  #place: Place;
  /** On a page with no thread in its address: the thread last sent from it, and when. */
  #sentHere: { ref: ThreadRef; at: number } | null = null;
  readonly #details = new BoundedMap<string, Details>(MAX_THREADS_PER_TAB);
  readonly #shownBefore = new BoundedSet<string | null>(MAX_THREADS_PER_TAB);
  readonly #site: Site;
  readonly #onRenamed: (thread: string, to: string) => void;

  constructor(site: Site, url: URL, onRenamed: (thread: string, to: string) => void) {
    this.#site = site;
    this.#onRenamed = onRenamed;
    this.#url = url;
    this.#place = this.#locate(url);
  }

  get shown(): string | null {
    return this.#place.threadId ?? this.#sentHere?.ref.id ?? null;
  }

  get path(): string {
    return this.#place.threadId === null ? this.#url.pathname : this.#pathOf(this.#place.threadId);
  }

  hasLeft(thread: string): boolean {
    return thread !== this.shown && this.#shownBefore.has(thread);
  }

  /** The thread for evidence that names none. */
  atAddress(): ThreadRef | null {
    return this.#place.threadId === null ? null : { id: this.#place.threadId };
  }

  /** The thread that markers report on. */
  onScreen(): ThreadRef {
    const ref = this.atAddress() ?? this.#sentHere?.ref ?? this.provisional(() => false);
    this.noteSend(ref);
    return ref;
  }

  /** This page's provisional thread, so that a retry stays on one row; or another, if that is still `inUse`. */
  provisional(inUse: (thread: string) => boolean): ThreadRef {
    const ref = this.#sentHere?.ref;
    return ref && isProvisional(ref.id) && !inUse(ref.id) ? ref : { id: provisionalId(uniqueId()) };
  }

  noteSend(ref: ThreadRef): void {
    if (this.#place.threadId !== null || this.#sentHere?.ref.id === ref.id) return;
    this.#sentHere = { ref, at: Date.now() };
  }

  rename(ref: ThreadRef, to: string): void {
    const details = { ...this.#details.get(ref.id), ...this.#details.get(to) };
    this.#details.delete(ref.id);
    this.#details.set(to, details);
    const from = ref.id;
    ref.id = to;
    this.#onRenamed(from, to);
  }

  /** True when the page now shows another thread, rather than the same one at a new address. */
  navigate(url: URL, gestureAt: number): boolean {
    const previousUrl = this.#url;
    const previous = this.#place;
    const sentHere = this.#sentHere;
    const before = this.shown;
    this.#shownBefore.add(before);
    this.#url = url;
    this.#place = this.#locate(url);
    const { threadId, provisional, temporary } = this.#place;
    if (threadId !== null) {
      const isUserMove = sentHere && gestureAt > sentHere.at && Date.now() - gestureAt < NAVIGATION_AFTER_GESTURE_MS;
      const isNamed =
        sentHere && isProvisional(sentHere.ref.id) && !isUserMove && !this.#details.get(threadId)?.documentTitle;
      if (isNamed) this.rename(sentHere.ref, threadId);
      this.#sentHere = null;
      return !isNamed && before !== threadId;
    }
    const isSamePage =
      url.pathname === previousUrl.pathname && url.hash === previousUrl.hash && temporary === previous.temporary;
    if (previous.threadId === null && (isSamePage || provisional)) return false;
    this.#sentHere = null;
    return true;
  }

  /** True when something is new. */
  describe(thread: string, { title, documentTitle, temporary, path }: Details): boolean {
    const known = this.#details.get(thread) ?? {};
    const next: Details = {
      title: (typeof title === 'string' && tidyTitle(title)) || known.title,
      documentTitle: (documentTitle && tidyTitle(documentTitle)) || known.documentTitle,
      temporary: temporary === true || known.temporary,
      path: path ?? known.path,
    };
    this.#details.set(thread, next);
    return (Object.keys(next) as (keyof Details)[]).some((key) => next[key] !== known[key]);
  }

  description(thread: string): Signal {
    if (thread === this.shown && this.#place.temporary) this.describe(thread, { temporary: true });
    const { title, documentTitle, temporary } = this.#details.get(thread) ?? {};
    const path = isProvisional(thread) ? undefined : this.#pathOf(thread);
    return { kind: 'describe', thread, path, ...(temporary ? { temporary } : { title: title ?? documentTitle }) };
  }

  #pathOf(thread: string): string {
    const path = this.#details.get(thread)?.path ?? this.#site.threadPath(thread, this.#url);
    return path.length <= MAX_PATH_LENGTH ? path : '/';
  }

  #locate(url: URL): Place {
    const place = this.#site.locate(url);
    return { ...place, threadId: toId(place.threadId) ?? null };
  }
}
