import { textAt } from '../shared/json';
import { STOPPED } from '../shared/outcome';
import type { Patch } from '../shared/patches';
import type { Outcome, TurnHandle } from '../types';
import type { Limits } from './errors';
import { activityOf, isAnswer, isStep, isWork, type Message } from './message';
import { type Entry, Transcript } from './transcript';
import {
  ASYNC,
  askingTool,
  isBusyStatus,
  isOutcome,
  statusOf,
  type TurnStatus,
  toolLimitIn,
  UNREAD,
} from './turn-status';

/** An account-wide end names no outcome, and can come just before the message that fails or asks. */
export const LAST_MESSAGE_WAIT_MS = 2000;
const PRESUMED_SUCCESS: Outcome = { kind: 'completed', holdMs: LAST_MESSAGE_WAIT_MS };
/** A turn-complete event this long after an ask belongs to the turn that answered it. */
const ANSWERED_ELSEWHERE_MS = 10_000;

/** What the request that began a turn said. */
export interface Send {
  newChat: boolean;
  model?: string;
  /** The last message of the previous turn. */
  parentId?: string;
}

/**
 * The state of one turn, gathered from its requests, its socket topic and account-wide updates. Each method reports
 * through the handle of the connection that brought the event.
 *
 * A turn completes only by `statusOf`, or by a turn-complete event while none of its streams is open.
 */
export class LiveTurn {
  readonly #limits: Limits;
  readonly transcript = new Transcript();
  /** The streams that are open for it. */
  readonly streams = new Set<object>();
  outcome: Outcome | undefined;

  #asyncStatus: number | undefined;
  #ask: Message | undefined;
  #endedAt = 0;
  #reportedSize = 0;
  /** Its whole stream was read and held no answer, so a turn-complete event does not finish it. */
  #endedUnanswered = false;

  constructor(
    readonly handle: TurnHandle,
    limits: Limits,
    readonly send?: Send,
  ) {
    this.#limits = limits;
  }

  get status(): TurnStatus {
    return statusOf(this.transcript.messages, this.#asyncStatus, true);
  }

  /** It is open, with no stream and no background job. */
  get isDisconnected(): boolean {
    return !this.outcome && this.streams.size === 0 && this.status.kind !== 'job';
  }

  /** It has one of these ids, or none at all. */
  matches(ids: (string | undefined)[]): boolean {
    return this.handle.ids.length === 0 || this.handle.ids.some((id) => ids.includes(id));
  }

  /** Loads a running turn from history, so that later events can end it. */
  adopt(messages: unknown[], id: string | undefined, asyncStatus: unknown): void {
    this.transcript.joinedLate();
    for (const raw of messages) this.transcript.put(raw);
    this.#reportedSize = this.transcript.size;
    this.handle.alias(id);
    if (isBusyStatus(asyncStatus)) this.#asyncStatus = asyncStatus;
  }

  put(turn: TurnHandle, raw: unknown): Entry {
    const isNew = !this.transcript.has(textAt(raw, 'id'));
    const entry = this.transcript.put(raw);
    this.#changed(turn, entry.message, isNew);
    return entry;
  }

  patch(turn: TurnHandle, entry: Entry, patch: Patch): void {
    this.transcript.patch(entry, patch);
    this.#changed(turn, entry.message, false);
  }

  /** The stream sent its end event. */
  streamEnded(turn: TurnHandle): void {
    if (this.outcome?.kind === 'failed' || this.outcome?.kind === 'stopped') return;
    const status = this.status;
    if (status.kind === 'job') turn.handOff('job', status.phase);
    else if (status.kind === 'unfinished') {
      this.#endedUnanswered = this.transcript.position !== undefined;
      turn.broke('closed');
    } else this.finish(turn, status);
  }

  /** Messages came by the account-wide topic. */
  updated(turn: TurnHandle): void {
    const revokesSuccess = this.outcome?.kind === 'completed' && this.status.kind === 'failed';
    if (revokesSuccess || (!this.outcome && this.streams.size === 0)) this.#finishIfOver(turn);
  }

  asyncStatusChanged(turn: TurnHandle, status: unknown): void {
    const before = this.#asyncStatus;
    if (isBusyStatus(status)) this.#asyncStatus = status;
    if (status !== UNREAD && status !== null) return;
    // The short reply that starts research also ends with "unread"; only the background status is about the job.
    const isResearch = this.transcript.messages.some((message) => message.research === 'running');
    if (isResearch && before !== ASYNC.background) this.#asyncStatus = undefined;
    else this.jobEnded(turn);
  }

  jobEnded(turn: TurnHandle): void {
    const hadJob = this.status.kind === 'job';
    this.#asyncStatus = undefined;
    if (hadJob && !this.outcome && this.streams.size === 0) this.#finishUnseen(turn);
  }

  /** An event outside the turn's stream says that a turn of this conversation ended at that message. */
  completeEventReceived(turn: TurnHandle, messageId?: string): void {
    if (messageId !== undefined && messageId === this.send?.parentId) return;
    if (this.outcome?.kind === 'asking') {
      const isLater = Date.now() - this.#endedAt > ANSWERED_ELSEWHERE_MS;
      if (!isLater || !messageId || this.transcript.has(messageId)) return;
      turn.answer();
      turn.complete();
    } else if (this.isDisconnected && !this.#endedUnanswered) this.#finishUnseen(turn);
    else if (!this.outcome && this.transcript.has(messageId)) this.#finishIfOver(turn);
  }

  /** Reports how the turn ended. A limit with no reset time takes the last one that the site gave. */
  finish(turn: TurnHandle, outcome: Outcome): void {
    const isLimit = outcome.kind === 'failed' && outcome.reason === 'rate_limit';
    this.outcome = outcome;
    this.#endedAt = Date.now();
    turn.end(isLimit ? { ...outcome, resetAt: outcome.resetAt ?? this.#knownResetTime() } : outcome);
  }

  /** The reset time may follow the error that it explains. */
  noteLimits(turn: TurnHandle, metadata: unknown): void {
    this.#limits.note(metadata);
    if (this.outcome?.kind === 'failed' && this.outcome.reason === 'rate_limit') this.finish(turn, this.outcome);
  }

  #knownResetTime(): number | undefined {
    return toolLimitIn(this.transcript.messages)
      ? this.#limits.featureReset()
      : this.#limits.resetFor(this.send?.model);
  }

  #changed(turn: TurnHandle, message: Message, isNew: boolean): void {
    if (isNew || message.exchangeId) this.#identifyBy(turn, message);
    if (message === this.#ask ? !message.ask : isNew && isStep(message)) this.#closeAsk(turn);
    this.#reportWork(turn, message);
    if (message.finishReason === 'client_stopped') this.finish(turn, STOPPED);
    if (message.ask && !message.askIsOptional && message !== this.#ask) this.#openAsk(turn, message);
  }

  /** A prompt keeps its ids when it is regenerated, so they do not name the turn. */
  #identifyBy(turn: TurnHandle, message: Message): void {
    const id = message.role === 'user' ? undefined : message.exchangeId;
    turn.alias(id ?? (isAnswer(message) && !message.hidden ? message.id : undefined));
  }

  #reportWork(turn: TurnHandle, message: Message): void {
    if (this.transcript.size === this.#reportedSize) return;
    this.#reportedSize = this.transcript.size;
    if (!isWork(message) && !this.send) return;
    const status = this.streams.size === 0 ? this.status : undefined;
    turn.progress(status?.kind === 'job' ? status.phase : activityOf(message), this.transcript.position);
  }

  #openAsk(turn: TurnHandle, message: Message): void {
    if (!message.ask || message !== this.transcript.messages.findLast((each) => each.ask)) return;
    this.#ask = message;
    turn.ask(message.ask, { id: message.id, tool: askingTool(message) });
  }

  #closeAsk(turn: TurnHandle): void {
    if (!this.#ask) return;
    if (this.outcome?.kind === 'asking') {
      this.outcome = undefined;
      turn.handOff(`after-${this.#ask.id}`, 'thinking');
    }
    turn.answer(this.#ask.id);
    this.#ask.ask = undefined;
    this.#ask = undefined;
  }

  /** The turn is over, though its last messages may not have been seen. */
  #finishUnseen(turn: TurnHandle): void {
    const { status } = this;
    this.finish(turn, isOutcome(status) ? status : (toolLimitIn(this.transcript.messages) ?? PRESUMED_SUCCESS));
  }

  #finishIfOver(turn: TurnHandle): void {
    const { status } = this;
    if (isOutcome(status)) this.finish(turn, status);
  }
}
