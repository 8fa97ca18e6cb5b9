import { MAX_SHAPES, MAX_THREADS_PER_TAB } from '../messages/limits';
import { isProvisional } from '../messages/signals';
import type { BreakCause } from '../model/observation';
import type { Connection, MaybeId, Site, TurnHandle } from '../providers/types';
import { LimitError } from '../wire/limits';
import { toId } from './ids';
import type { Outbox } from './outbox';
import { shapeOf } from './shape';
import type { Details } from './thread-details';
import type { PageThreads, ThreadRef } from './threads';
import { PageTurn } from './turn-handle';

/** What connections and turn handles need of their page. */
export interface PageContext {
  site: Site;
  threads: PageThreads;
  outbox: Outbox;
  /** The connections that are open and have held a turn. */
  holders: Set<PageConnection>;
  describe(thread: string, details: Details): void;
}

/** One request or socket that an adapter reads. It knows which turns would be lost if it closed. */
export class PageConnection implements Connection {
  /** When its records were requested. A stream's records are as fresh as its live events, so it has none. */
  requestedAt: number | undefined;
  /** The page has loaded this very address before, so what is new in its records happened since. */
  isReload = false;
  isClosed = false;
  /** The page itself dropped it. */
  isAborted = false;
  /** Its reader threw or passed a limit, so its handles report nothing but breaks. */
  hasFaulted = false;
  /** The shapes of the events that its reader did not understand. */
  readonly shapes = new Set<string>();
  readonly #page: PageContext;
  readonly #addressed: () => ThreadRef | null;
  /** By thread. */
  readonly #held = new Map<string, PageTurn>();

  /** `addressed` gives the thread in the page's address, for evidence that names none. */
  constructor(
    page: PageContext,
    readonly url: URL,
    readonly params: string[],
    addressed: () => ThreadRef | null,
  ) {
    this.#page = page;
    this.#addressed = addressed;
  }

  turn = (threadId?: string | null, ...ids: MaybeId[]): TurnHandle => {
    const id = toId(threadId);
    const isGuess = id === undefined || isProvisional(id);
    const thread = isGuess ? this.#addressed() : { id };
    return thread ? PageTurn.create(this.#page, { thread, isGuess }, ids, this) : this.newChat(...ids);
  };

  newChat = (...ids: MaybeId[]): TurnHandle => {
    const thread = this.#page.threads.provisional((id) => this.#heldByOthers(id).length > 0);
    return PageTurn.create(this.#page, { thread }, ids, this);
  };

  record = (threadId: string, ...ids: MaybeId[]): TurnHandle =>
    PageTurn.create(this.#page, { thread: { id: toId(threadId) ?? '' } }, ids, this, 'record');

  unwatched = (threadId: string, handOffId?: string): TurnHandle => {
    const unwatched = { ifUnwatched: true, afterHandOff: toId(handOffId) };
    return PageTurn.create(this.#page, { thread: { id: toId(threadId) ?? '' }, unwatched }, [], this, 'record');
  };

  unrecognised = (event: unknown): void => {
    if (this.shapes.size < MAX_SHAPES) this.shapes.add(shapeOf(event));
  };

  hold(turn: PageTurn): void {
    if (this.isClosed) return;
    this.#held.set(turn.thread, turn);
    this.#page.holders.add(this);
    if (this.#held.size <= MAX_THREADS_PER_TAB) return;
    // Turns that ended by another connection are still here.
    for (const [thread, held] of this.#held) {
      if (held !== turn && !this.#page.outbox.isLive(thread)) this.#held.delete(thread);
    }
    if (this.#held.size > MAX_THREADS_PER_TAB) this.#fault('over_limit');
  }

  release(turn: PageTurn): void {
    if (this.#held.get(turn.thread)?.mayBe(turn)) this.#held.delete(turn.thread);
  }

  holds(thread: string): boolean {
    return this.#held.has(thread);
  }

  /** Follows a provisional thread to its real id. */
  renamed(from: string, to: string): void {
    const turn = this.#held.get(from);
    if (!turn) return;
    this.#held.delete(from);
    this.#held.set(to, turn);
  }

  /** Runs an adapter's code. A fault ends the reading, and never reaches the page. */
  guard<Result>(read: () => Result): Result | undefined {
    if (this.isClosed) return undefined;
    try {
      return read();
    } catch (error) {
      if (this.shapes.size < MAX_SHAPES) this.shapes.add('reading stopped');
      this.#fault(error instanceof LimitError ? 'over_limit' : 'closed');
      return undefined;
    }
  }

  /** Reports a break for each turn that no other connection holds. */
  close(cause: BreakCause): void {
    this.isClosed = true;
    this.#page.holders.delete(this);
    for (const [thread, turn] of this.#held) {
      if (!this.#heldByOthers(thread).some((other) => other.mayBe(turn))) turn.broke(cause);
    }
    this.#held.clear();
  }

  #fault(cause: BreakCause): void {
    this.hasFaulted = true;
    this.close(cause);
  }

  #heldByOthers(thread: string): PageTurn[] {
    return [...this.#page.holders].flatMap((other) => (other !== this && other.#held.get(thread)) || []);
  }
}
