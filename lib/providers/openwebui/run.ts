import { BoundedMap, BoundedSet } from '../shared/bounded';
import type { Connection, TurnHandle } from '../types';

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
export class Run {
  chatId: string | undefined;
  readonly asks = new BoundedMap<string, OpenAsk>(MAX_REPLIES);
  private readonly replies = new BoundedSet<string>(MAX_REPLIES);
  private readonly open = new BoundedSet<string>(MAX_REPLIES);
  private threadId: string | undefined;
  private handle: { connection: Connection; turn: TurnHandle } | undefined;
  private concluded = false;
  private hasFailed = false;

  /** `sent` is the handle of this tab's own request, which named every reply. */
  constructor(private readonly sent?: TurnHandle) {}

  get isOpen(): boolean {
    return this.open.size > 0;
  }

  get failed(): boolean {
    return this.hasFailed;
  }

  get takesMoreReplies(): boolean {
    return !this.sent && !this.concluded;
  }

  get replyIds(): string[] {
    return [...this.replies];
  }

  add(replyId: string): void {
    this.replies.add(replyId);
    this.open.add(replyId);
    this.handle?.turn.alias(replyId);
  }

  identify(chatId: string, hasAddress: boolean): void {
    this.chatId = chatId;
    if (hasAddress) {
      this.threadId = chatId;
      this.sent?.identify(chatId);
    } else this.sent?.describe({ temporary: true });
  }

  /** The handle by which this connection reports on the run. */
  turnOn(connection: Connection): TurnHandle {
    if (this.sent && !this.threadId) return this.sent;
    if (this.handle?.connection !== connection) {
      this.handle = { connection, turn: connection.turn(this.threadId, ...this.replies) };
    }
    return this.handle.turn;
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
    this.open.delete(replyId);
    this.hasFailed ||= failed;
    this.closeAsks(turn, (ask) => ask.replyId === replyId);
    if (!this.isOpen && !(moreMayFollow && this.takesMoreReplies)) this.conclude(turn);
  }

  /** The chat's last task has exited. That is also how it pauses for a saved ask. */
  onTasksGone(turn: TurnHandle): void {
    if (this.concluded) return;
    this.closeAsks(turn, (ask) => !ask.saved);
    if (this.asks.size > 0) return;
    if (this.isOpen && !this.failed) turn.idle();
    else this.conclude(turn);
  }

  stop(turn: TurnHandle): void {
    this.open.clear();
    this.concluded = true;
    turn.stop();
  }

  private conclude(turn: TurnHandle): void {
    this.concluded = true;
    // The event carries the model's error as text, with no status to classify it by.
    if (this.failed) turn.fail('provider');
    else turn.complete({ holdMs: END_HOLD_MS });
  }
}
