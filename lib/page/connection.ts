import { MAX_SHAPES, MAX_THREADS_PER_TAB } from '../messages/limits';
import { type EvidenceSignal, isProvisional } from '../messages/signals';
import type { BreakCause, Evidence } from '../model/observation';
import type { Connection, MaybeId, ThreadDetails, TurnHandle } from '../providers/types';
import { LimitError } from '../wire/limits';
import { toId } from './ids';
import { shapeOf } from './shape';
import type { PageThreads, ThreadRef } from './threads';
import { PageTurn, type TurnOwner } from './turn-handle';

/** What connections need of their page. */
export interface ConnectionHost {
  threads: PageThreads;
  /** The connections that are open and hold a turn. */
  holders: Set<PageConnection>;
  report(signal: EvidenceSignal): void;
  describe(thread: string, details: ThreadDetails): void;
}

/** One request or socket that an adapter reads. It knows which turns would be lost if it closed. */
export class PageConnection implements Connection, TurnOwner {
  /** When its records were asked for. A stream's records are as fresh as its live events, so it has none. */
  requestedAt: number | undefined;
  isOver = false;
  /** The page itself dropped it. */
  isAborted = false;
  /** Its reader failed or ran away. After an ordinary close, its handles may still report. */
  private isDistrusted = false;
  private readonly held = new Map<string, PageTurn>();
  private readonly shapes = new Set<string>();

  /** `addressed` gives the thread in the page's address, for evidence that names none. */
  constructor(
    private readonly host: ConnectionHost,
    readonly url: URL,
    readonly params: string[],
    private readonly addressed: () => ThreadRef | null,
  ) {}

  turn = (threadId?: string | null, ...ids: MaybeId[]): TurnHandle => {
    const id = toId(threadId);
    const thread = id === undefined || isProvisional(id) ? this.addressed() : { id };
    return thread ? this.handle(thread, 'wire', ids) : this.newChat(...ids);
  };

  newChat = (...ids: MaybeId[]): TurnHandle => {
    const thread = this.host.threads.provisional((id) => this.isHeldElsewhere(id));
    return this.handle(thread, 'wire', ids);
  };

  record = (threadId: string, ...ids: MaybeId[]): TurnHandle =>
    this.handle({ id: toId(threadId) ?? '' }, 'record', ids);

  unrecognised = (event: unknown): void => {
    if (this.shapes.size < MAX_SHAPES) this.shapes.add(shapeOf(event));
  };

  report(handle: PageTurn, evidence: Evidence): void {
    const { thread, source, ids, occurredAt } = handle;
    if (thread.id === '' || (this.isDistrusted && evidence.kind !== 'break')) return;
    const isDropped = this.isAborted && evidence.kind === 'break' && evidence.cause === 'closed';
    if (isDropped && this.host.threads.hasLeft(thread.id)) evidence.cause = 'left';
    const signal: EvidenceSignal = Object.assign(evidence, { thread: thread.id, source, ids, at: Date.now() });
    if (source === 'record') Object.assign(signal, { requestedAt: this.requestedAt, occurredAt });
    if (evidence.kind === 'break' && this.shapes.size > 0) signal.shapes = [...this.shapes];
    if (evidence.kind === 'send') this.host.threads.noteSend(thread);
    this.host.report(signal);
  }

  hold(handle: PageTurn): void {
    const { id } = handle.thread;
    if (this.isOver || this.held.get(id) === handle) return;
    this.held.set(id, handle);
    this.host.holders.add(this);
    if (this.held.size > MAX_THREADS_PER_TAB) this.giveUp('over_limit');
  }

  release({ thread, ids }: PageTurn): void {
    const held = this.held.get(thread.id);
    const isAnotherTurn = held && held.ids.length > 0 && ids.length > 0 && !held.ids.some((id) => ids.includes(id));
    if (!isAnotherTurn) this.held.delete(thread.id);
  }

  holds(thread: string): boolean {
    return this.held.has(thread);
  }

  rename(thread: ThreadRef, to: string): void {
    this.host.threads.rename(thread, to);
  }

  /** Follows a provisional thread to its real id. */
  renamed(from: string, to: string): void {
    const handle = this.held.get(from);
    if (!handle) return;
    this.held.delete(from);
    this.held.set(to, handle);
  }

  describe(thread: string, details: ThreadDetails): void {
    this.host.describe(thread, details);
  }

  /** Runs an adapter's code. A fault ends the reading, and never reaches the page. */
  guard<Result>(read: () => Result): Result | undefined {
    if (this.isOver) return undefined;
    try {
      return read();
    } catch (error) {
      if (this.shapes.size < MAX_SHAPES) this.shapes.add('reading stopped');
      this.giveUp(error instanceof LimitError ? 'over_limit' : 'closed');
      return undefined;
    }
  }

  close(cause: BreakCause): void {
    this.isOver = true;
    this.host.holders.delete(this);
    for (const [thread, handle] of this.held) {
      if (!this.isHeldElsewhere(thread, handle.ids)) this.report(handle, { kind: 'break', cause });
    }
    this.held.clear();
  }

  private giveUp(cause: BreakCause): void {
    this.isDistrusted = true;
    this.close(cause);
  }

  /** With `ids`, only a holder that may have the same turn counts. */
  private isHeldElsewhere(thread: string, ids: string[] = []): boolean {
    return [...this.host.holders].some((other) => {
      const held = other === this ? undefined : other.held.get(thread);
      return held && (ids.length === 0 || held.ids.length === 0 || held.ids.some((id) => ids.includes(id)));
    });
  }

  private handle(thread: ThreadRef, source: 'wire' | 'record', ids: MaybeId[]): PageTurn {
    const handle = new PageTurn(this, thread, source);
    handle.alias(...ids);
    return handle;
  }
}
