/** Which thread a page shows, the provisional thread of a new chat, and how each thread is described. */
import { MAX_PATH_LENGTH, MAX_THREADS_PER_TAB } from '../messages/limits';
import { isAddressId, isProvisional, provisionalId, type Signal } from '../messages/signals';
import { BoundedMap, BoundedSet } from '../providers/shared/bounded';
import type { Place, Site } from '../providers/types';
import { addressId, holdsId, linkTo, routeOf } from './addresses';
import { toId, uniqueId } from './ids';
import { type Details, DetailsTable } from './thread-details';

/** Shared by everything that reports on a provisional thread, so that all follow it to its real id. */
export interface ThreadRef {
  id: string;
}

interface ThreadsHost {
  isLive(thread: string): boolean;
  renamed(thread: string, to: string): void;
  /** The address is the same, and turned out to be another thread's. */
  shownChanged(): void;
}

/** An address that changes this soon after a click or a key press was changed by the user. */
const NAVIGATION_AFTER_GESTURE_MS = 1500;

export class PageThreads {
  readonly #site: Site;
  readonly #host: ThreadsHost;
  readonly #details: DetailsTable;
  readonly #shownBefore = new BoundedSet<string | null>(MAX_THREADS_PER_TAB);
  /** On a generic site: the thread that a protocol named at each address. */
  readonly #namedAt = new BoundedMap<string, string>(MAX_THREADS_PER_TAB);
  #url: URL;
  #place: Place;
  #addressed: ThreadRef | null = null;
  /** The thread last sent from this address and when, unless the site's address names one. */
  #sentHere: { ref: ThreadRef; at: number } | null = null;

  constructor(site: Site, url: URL, host: ThreadsHost) {
    this.#site = site;
    this.#host = host;
    this.#details = new DetailsTable((thread) => thread === this.shown || host.isLive(thread));
    this.#url = url;
    this.#place = site.locate(url);
    this.#show(this.#threadAtAddress());
  }

  get shown(): string | null {
    return this.#addressed?.id ?? this.#sentHere?.ref.id ?? null;
  }

  get path(): string {
    return this.#addressed ? this.#pathOf(this.#addressed.id) : this.#url.pathname;
  }

  get #isGeneric(): boolean {
    return this.#site.kind === 'generic';
  }

  hasLeft(thread: string): boolean {
    return thread !== this.shown && this.#shownBefore.has(thread);
  }

  /** The thread for evidence that names none. */
  atAddress(): ThreadRef | null {
    return this.#addressed;
  }

  /** The thread that markers report on. */
  onScreen(): ThreadRef {
    const ref = this.#addressed ?? this.#sentHere?.ref ?? this.provisional(() => false);
    this.noteSend(ref);
    return ref;
  }

  /** This page's provisional thread, so that a retry stays on one row; or another, if that is still `inUse`. */
  provisional(inUse: (thread: string) => boolean): ThreadRef {
    const ref = this.#sentHere?.ref;
    return ref && isProvisional(ref.id) && !inUse(ref.id) ? ref : { id: provisionalId(uniqueId()) };
  }

  noteSend(ref: ThreadRef): void {
    if (this.#isGeneric) this.#nameAddress(ref);
    else if (this.#addressed || this.#sentHere?.ref.id === ref.id) return;
    this.#sentHere = { ref, at: Date.now() };
  }

  /** The traffic mentions this thread, so an address that the site's `locate` does not know may be its. */
  noteThread(thread: string): void {
    if (!this.#details.has(thread)) this.describe(thread, {});
  }

  rename(ref: ThreadRef, to: string): void {
    const from = ref.id;
    this.#details.rename(from, to);
    ref.id = to;
    if (this.#isGeneric && ref === this.#addressed) this.#nameAddress(ref);
    this.#host.renamed(from, to);
    this.#showIfAddressed(to);
  }

  /** True when the page now shows another thread, rather than the same one at a new address. */
  navigate(url: URL, gestureAt: number): boolean {
    const from = { url: this.#url, place: this.#place, addressed: this.#addressed, shown: this.shown };
    const sent = this.#sentHere;
    this.#shownBefore.add(from.shown);
    this.#url = url;
    this.#place = this.#site.locate(url);
    const thread = this.#threadAtAddress();
    if (thread === null) {
      const { provisional, temporary } = this.#place;
      const isSamePage =
        url.pathname === from.url.pathname && url.hash === from.url.hash && temporary === from.place.temporary;
      this.#addressed = null;
      if (!from.addressed && (isSamePage || provisional)) return false;
      this.#sentHere = null;
      return true;
    }
    const isUserMove = sent && gestureAt > sent.at && Date.now() - gestureAt < NAVIGATION_AFTER_GESTURE_MS;
    const namesNewChat =
      sent && !isUserMove && this.#isNewChat(sent.ref, from.url) && !this.#details.get(thread)?.documentTitle;
    if (thread !== from.shown || !this.#isGeneric) this.#sentHere = null;
    if (namesNewChat) this.#moveNewChat(sent.ref, thread, from.url);
    else this.#show(thread);
    return !namesNewChat && from.shown !== thread;
  }

  /** True when something is new. */
  describe(thread: string, details: Details): boolean {
    const isNew = this.#details.update(thread, details);
    if (isNew) this.#showIfAddressed(thread);
    return isNew;
  }

  description(thread: string): Signal {
    if (thread === this.shown && this.#place.temporary) this.#details.update(thread, { temporary: true });
    const { title, documentTitle, project, askingTool, temporary, address } = this.#details.get(thread) ?? {};
    const path = isProvisional(thread) ? undefined : this.#pathOf(thread);
    const text = temporary ? { temporary } : { title: title ?? documentTitle, project, askingTool };
    return { kind: 'describe', thread, path, ...(address && { atAddress: true }), ...text };
  }

  /** A generic site gives no sign of a new chat, but the address of an old one has an id, and so a digit. */
  #isNewChat(ref: ThreadRef, url: URL): boolean {
    return this.#isGeneric ? !/\d/.test(routeOf(url) + url.search) : isProvisional(ref.id);
  }

  #moveNewChat(ref: ThreadRef, thread: string, from: URL): void {
    this.#namedAt.delete(addressId(from));
    this.#addressed = ref;
    if (isProvisional(ref.id) || isAddressId(ref.id)) {
      if (ref.id !== thread) this.rename(ref, thread);
    } else this.#nameAddress(ref);
    this.#show(ref.id);
  }

  #nameAddress(ref: ThreadRef): void {
    this.#namedAt.set(addressId(this.#url), ref.id);
    this.#addressed = ref;
    this.#show(ref.id);
  }

  #threadAtAddress(): string | null {
    const located = toId(this.#place.threadId);
    if (located !== undefined) return located;
    // An address may hold a parent's id before the thread's own.
    const { href } = this.#url;
    const held = [...this.#details.keys()].filter((thread) => this.#isAddressOf(thread));
    const last = held.sort((one, other) => href.lastIndexOf(one) - href.lastIndexOf(other)).at(-1);
    if (last !== undefined || !this.#isGeneric) return last ?? null;
    const id = addressId(this.#url);
    return this.#namedAt.get(id) ?? id;
  }

  #isAddressOf(thread: string): boolean {
    if (this.#place.provisional || isProvisional(thread)) return false;
    const { pathname } = this.#url;
    return holdsId(this.#url, thread) || (pathname !== '/' && this.#details.get(thread)?.path === pathname);
  }

  #showIfAddressed(thread: string): void {
    if (this.#place.threadId !== null || thread === this.#addressed?.id || !this.#isAddressOf(thread)) return;
    if (this.#threadAtAddress() !== thread) return;
    const sent = this.#sentHere?.ref;
    this.#sentHere = null;
    this.#show(thread);
    if (sent && isProvisional(sent.id)) this.rename(sent, thread);
    this.#host.shownChanged();
  }

  #show(thread: string | null): void {
    if (thread !== this.#addressed?.id) this.#addressed = thread === null ? null : { id: thread };
    if (thread === null) return;
    const url = this.#url;
    if (holdsId(url, thread)) this.#details.update(thread, { address: linkTo(url, thread, this.#usualPath(thread)) });
    else if (this.#isGeneric) this.#details.update(thread, { address: routeOf(url) });
  }

  #usualPath(thread: string): string {
    return this.#details.get(thread)?.path ?? this.#site.threadPath(thread, this.#url);
  }

  #pathOf(thread: string): string {
    const path = this.#details.get(thread)?.address ?? this.#usualPath(thread);
    return path.length <= MAX_PATH_LENGTH ? path : '/';
  }
}
