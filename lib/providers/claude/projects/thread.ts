import { OpenItems } from '../../shared/open-items';
import { failed, STOPPED } from '../../shared/outcome';
import type { Connection, Outcome, Page, TurnHandle } from '../../types';
import { reasonForTool } from '../code/payload';
import { COMPLETED_WITH_HOLD } from '../outcomes';

/** A `needs_input` status can come just before the pending action that it stands for, and the two are one ask. */
const ACTIONS_WAIT_MS = 1000;
/** A thread's status may still say `working` this long after its session has ended. */
const STATUS_LAG_MS = 10_000;

export interface PendingAction {
  id: string;
  tool: string | undefined;
}

/** One row of a project: its own chat, or one of its threads. It runs while any of its sessions works. */
export class ProjectThread {
  /** The handle of its open turn. */
  turn: TurnHandle | undefined;
  readonly #page: Page;
  readonly #path: string;
  readonly #working = new OpenItems<string, true>();
  /** The ids of open asks, by session. */
  readonly #asks = new OpenItems<string, string[]>();
  #hasQueuedMessage = false;
  #endedAt = 0;
  #failure: Outcome | undefined;
  /** The last `thread_status`, which every reload of the timeline repeats. */
  #status: string | undefined;

  constructor(
    page: Page,
    readonly id: string,
    path: string,
  ) {
    this.#page = page;
    this.#path = path;
  }

  get #openAsks(): string[] {
    return [...this.#asks.values()].flat();
  }

  /** Returns what to call if the message is refused, unless it only waits for the running turn. */
  send(post: Connection): ((outcome: Outcome) => void) | undefined {
    this.#hasQueuedMessage = this.#working.size > 0;
    if (this.#hasQueuedMessage) return undefined;
    this.#asks.clear();
    const turn = this.#begin().via(post);
    turn.send('thinking');
    turn.release();
    return (outcome) => this.#end(turn, outcome);
  }

  starting(stream: Connection): void {
    this.#open(stream).busy('thinking');
  }

  /** `turnId` is the same in every tab, and in a replay. */
  working(stream: Connection, sessionId: string, turnId: string | undefined): void {
    this.#working.set(sessionId, true);
    const turn = this.#open(stream, turnId);
    turn.busy('thinking');
    turn.progress('thinking');
  }

  progress(stream: Connection): void {
    this.turn?.via(stream).progress('thinking');
  }

  /** `outcome` is undefined when the session stopped working and did not say why. */
  sessionStopped(stream: Connection, sessionId: string, outcome: Outcome | undefined): void {
    const wasWorking = this.#working.has(sessionId);
    if (!outcome) {
      if (this.#working.size <= 1 && wasWorking && this.#openAsks.length === 0) this.turn?.via(stream).idle();
      return;
    }
    this.#working.delete(sessionId);
    if (!this.turn && !wasWorking) {
      stream.unwatched(this.id).end(outcome);
      return;
    }
    // The turn is closed if the thread was resolved first. Its session's end is still the result.
    const turn = this.#open(stream);
    turn.busy();
    if (this.#asks.delete(sessionId)) turn.asksListed(this.#openAsks);
    if (outcome.kind === 'failed') this.#failure = outcome;
    if (this.#working.size > 0) return;
    this.#end(turn, this.#failure ?? (this.#hasQueuedMessage ? COMPLETED_WITH_HOLD : outcome));
  }

  actionsListed(stream: Connection, sessionId: string, actions: PendingAction[]): void {
    if (actions.length === 0 && !this.#asks.has(sessionId) && this.#status !== 'needs_input') return;
    const turn = this.#open(stream);
    const ids = actions.map(({ id }) => id);
    if (ids.length > 0) this.#asks.set(sessionId, ids);
    else this.#asks.delete(sessionId);
    for (const { id, tool } of actions) turn.ask(reasonForTool(tool), { id, tool });
    turn.asksListed(this.#openAsks);
  }

  /** Closed by Claude or by hand, which look the same. */
  resolved(connection: Connection): void {
    if (this.turn) this.#end(this.turn.via(connection), STOPPED);
    else if (this.#status === 'needs_input') connection.record(this.id).stop();
  }

  /** From the thread's first message, live or in history. It names no turn and does not say that one succeeded. */
  statusChanged(connection: Connection, status: string, isLive: boolean): void {
    const before = this.#status;
    const trailsEnd = status === 'working' && !this.turn && Date.now() - this.#endedAt < STATUS_LAG_MS;
    if (status === before || trailsEnd) return;
    const isDismissed = status === 'idle' && !this.turn;
    if (status === 'resolved' || status === 'archived' || isDismissed) this.resolved(connection);
    this.#status = status;

    const isOpen = status === 'working' || status === 'needs_input';
    const turn = (this.turn ?? (isOpen ? this.#begin(crypto.randomUUID()) : undefined))?.recordVia(connection);
    if (!turn) {
      if (status === 'failed') connection.unwatched(this.id).end(failed('execution'));
      return;
    }
    if (status === 'working') turn.busy('thinking');
    if (before === 'needs_input') turn.asksListed(this.#openAsks);
    if (status === 'needs_input') turn.ask('question', { holdMs: ACTIONS_WAIT_MS, atLoad: !isLive && !before });
    else if (status === 'failed') this.#end(turn, failed('execution'));
    else if (status === 'idle') turn.idle();
  }

  /** No stream reports it any more, so what is known of it goes stale. */
  forget(): void {
    this.turn = undefined;
    this.#status = undefined;
    this.#working.clear();
    this.#asks.clear();
  }

  #open(stream: Connection, turnId?: string): TurnHandle {
    const turn = this.turn ?? this.#begin(turnId ?? crypto.randomUUID());
    turn.alias(turnId);
    return turn.via(stream);
  }

  #begin(turnId?: string): TurnHandle {
    this.#page.describe(this.id, { path: this.#path });
    this.#failure = undefined;
    this.turn = this.#page.turn(this.id, turnId);
    return this.turn;
  }

  #end(turn: TurnHandle, outcome: Outcome): void {
    this.turn = undefined;
    this.#endedAt = Date.now();
    this.#hasQueuedMessage = false;
    this.#asks.clear();
    turn.end(outcome);
  }
}
