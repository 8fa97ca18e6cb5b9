import { BoundedMap, BoundedSet } from '../shared/bounded';
import type { TurnHandle } from '../types';

const MAX_REPLIES = 32;
/** `done` is followed at once by a cancel when an ask is stopped, and by a new turn when a prompt is queued. */
const END_HOLD_MS = 1500;

export interface OpenAsk {
  id: string;
  replyId: string;
  /** Stored in the reply, rather than waiting on one socket's acknowledgement. */
  saved: boolean;
}

/** One turn: a reply for each model that was asked. It ends when the last of them does. */
export class TurnTracker {
  chatId: string | undefined;
  readonly asks = new BoundedMap<string, OpenAsk>(MAX_REPLIES);
  readonly #open = new BoundedSet<string>(MAX_REPLIES);
  #ended = false;
  #hasFailed = false;
  readonly #isOwn: boolean;

  /** `isOwn`: this tab sent it, and so knows every reply. */
  constructor(
    readonly turn: TurnHandle,
    isOwn = false,
  ) {
    this.#isOwn = isOwn;
  }

  get isOpen(): boolean {
    return this.#open.size > 0;
  }

  get failed(): boolean {
    return this.#hasFailed;
  }

  get acceptsReplies(): boolean {
    return !this.#isOwn && !this.#ended;
  }

  add(replyId: string): void {
    this.#open.add(replyId);
    this.turn.alias(replyId);
  }

  closeAsks(turn: TurnHandle, matches: (ask: OpenAsk) => boolean): void {
    for (const ask of [...this.asks.values()].filter(matches)) {
      this.asks.delete(ask.id);
      turn.answer(ask.id);
    }
  }

  /** `moreMayFollow`: the chat has server tasks, and only the sender knows how many replies they are writing. */
  endReply(
    turn: TurnHandle,
    replyId: string,
    { failed, moreMayFollow }: { failed: boolean; moreMayFollow: boolean },
  ): void {
    this.#open.delete(replyId);
    this.#hasFailed ||= failed;
    this.closeAsks(turn, (ask) => ask.replyId === replyId);
    if (!this.isOpen && !(moreMayFollow && this.acceptsReplies)) this.#end(turn);
  }

  /** The chat's last task has exited. That is also how it pauses for a saved ask. */
  onTasksGone(turn: TurnHandle): void {
    if (this.#ended) return;
    this.closeAsks(turn, (ask) => !ask.saved);
    if (this.asks.size > 0) return;
    if (this.isOpen && !this.failed) turn.idle();
    else this.#end(turn);
  }

  stop(turn: TurnHandle): void {
    this.#open.clear();
    this.#ended = true;
    turn.stop();
  }

  #end(turn: TurnHandle): void {
    this.#ended = true;
    // The event carries the model's error as text, with no status to classify it by.
    if (this.failed) turn.fail('provider');
    else turn.complete({ holdMs: END_HOLD_MS });
  }
}
