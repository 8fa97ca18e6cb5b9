import type { FailureReason } from '../../model/vocabulary';
import type { TurnHandle } from '../types';
import type { SavedAsk } from './output';
import type { SubAgents } from './sub-agents';

/** `done` is followed at once by a cancel when an ask is stopped, and by a new turn when a prompt is queued. */
const END_HOLD_MS = 1500;
/** The reply to a sub-agent's result starts as soon as the chat has no other task, such as writing follow-ups. */
const REPORT_WAIT_MS = 30_000;

/**
 * Follows one turn: a reply for each model that was asked, then any background sub-agents and the replies to their
 * results. Each method takes `turn` as carried by the connection that brought the news.
 */
export class TurnTracker {
  chatId: string | undefined;
  isEnded = false;
  /** A model stopped at its output limit. */
  isTruncated = false;
  failure: FailureReason | undefined;
  readonly #openReplies = new Set<string>();
  /** The id of each reply's saved ask. */
  readonly #savedAsks = new Map<string, string>();
  #isWaitingForSubAgents = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #subAgents: SubAgents;

  /** `isOwn`: this tab sent it, and so knows every reply. */
  constructor(
    readonly turn: TurnHandle,
    subAgents: SubAgents,
    readonly isOwn = false,
  ) {
    this.#subAgents = subAgents;
  }

  get hasOpenReply(): boolean {
    return this.#openReplies.size > 0;
  }

  get isWaitingForSubAgents(): boolean {
    return this.#isWaitingForSubAgents && !this.isEnded;
  }

  get acceptsReplies(): boolean {
    return this.isWaitingForSubAgents || !(this.isOwn || this.isEnded);
  }

  addReply(replyId: string): void {
    clearTimeout(this.#timer);
    this.#isWaitingForSubAgents = false;
    this.#openReplies.add(replyId);
    this.turn.alias(replyId);
  }

  /** Replaces or removes the reply's saved ask. */
  setSavedAsk(turn: TurnHandle, replyId: string, ask: SavedAsk | undefined): void {
    const earlier = this.#savedAsks.get(replyId);
    if (earlier && earlier !== ask?.id) turn.answer(earlier);
    this.#savedAsks.delete(replyId);
    if (!ask) return;
    this.#savedAsks.set(replyId, ask.id);
    turn.ask(ask.reason, { id: ask.id, tool: ask.tool });
  }

  /** `isChatActive`: the chat has server tasks, and only the sender knows how many replies they are writing. */
  endReply(turn: TurnHandle, replyId: string, isChatActive: boolean): void {
    this.#openReplies.delete(replyId);
    this.setSavedAsk(turn, replyId, undefined);
    if (!this.hasOpenReply && !(isChatActive && !this.isOwn && !this.isEnded)) this.#endUnlessWaiting(turn);
  }

  /** The chat's last task has exited. That is also how it pauses for a saved ask. */
  onTasksGone(turn: TurnHandle): void {
    if (this.isEnded) return;
    const isPaused = this.#savedAsks.size > 0;
    if (!isPaused && (this.failure || !this.hasOpenReply)) {
      this.#endUnlessWaiting(turn);
      return;
    }
    turn.asksListed([...this.#savedAsks.values()]);
    if (!isPaused) turn.idle();
  }

  onSubAgentEnded(turn: TurnHandle): void {
    if (this.isWaitingForSubAgents) this.#endUnlessWaiting(turn);
  }

  /** For a turn known from history, whose sub-agents may or may not still work. */
  awaitSubAgents(): void {
    this.#openReplies.clear();
    this.#isWaitingForSubAgents = true;
  }

  /** Its end is reported by other means, or a newer turn has taken its place. */
  close(): void {
    clearTimeout(this.#timer);
    this.#openReplies.clear();
    this.isEnded = true;
  }

  #endUnlessWaiting(turn: TurnHandle): void {
    clearTimeout(this.#timer);
    const awaited = this.failure || this.isEnded ? undefined : this.#subAgents.awaitedBy(this.chatId);
    if (!awaited) {
      this.#end(turn);
      return;
    }
    this.#isWaitingForSubAgents = true;
    turn.busy('background');
    if (awaited === 'report') this.#timer = setTimeout(() => this.#end(turn), REPORT_WAIT_MS);
  }

  #end(turn: TurnHandle): void {
    this.close();
    if (this.failure) {
      turn.fail(this.failure);
      return;
    }
    turn.asksListed([]);
    turn.complete({ holdMs: END_HOLD_MS, truncated: this.isTruncated || undefined });
  }
}
