import { BoundedSet } from '../shared/bounded';
import { textAt } from '../shared/json';
import type { Patch } from '../shared/patches';
import type { Connection, TurnHandle } from '../types';
import type { Failure, Limits } from './errors';
import { isAnswer, isStep, isWork, type Message } from './message';
import { type Entry, Transcript } from './transcript';
import { ASYNC, isBusyStatus, judge, reportEnd, type Verdict } from './verdict';

const MAX_IDS = 6;
/** The `async_status` of a conversation whose job has ended. It is null once read. */
const UNREAD = 4;
/** An announcement this long after an ask is of the turn that answered it. */
const ANSWERED_ELSEWHERE_MS = 10_000;

/** What the request that began a turn said. */
export interface Send {
  newChat: boolean;
  model?: string;
  /** The end of the turn before. */
  parentId?: string;
}

/**
 * One turn as this page knows it, across the requests, socket topics and account-wide updates that tell of it. Each
 * method reports through the handle of the connection that brought the news.
 *
 * A turn completes only by `judge`, or by an announcement while no stream is left that could say more.
 */
export class LiveTurn {
  readonly transcript = new Transcript();
  readonly ids = new BoundedSet<string>(MAX_IDS);
  /** The streams that are open for it. */
  readonly streams = new Set<object>();
  /** How it ended, once it has. */
  end: Verdict['kind'] | undefined;

  private asyncStatus: number | undefined;
  private ask: Message | undefined;
  private askedAt = 0;
  private failure: Failure | undefined;
  private reportedExtent = 0;
  /** Its whole stream was read and held no answer, which no announcement can make good. */
  private endedUnanswered = false;

  constructor(
    private readonly limits: Limits,
    readonly send?: Send,
  ) {}

  get verdict(): Verdict {
    return judge(this.transcript.messages, this.asyncStatus, true);
  }

  /** Nothing is open that would tell of its end, and no job has it. */
  get isAdrift(): boolean {
    return !this.end && this.streams.size === 0 && this.verdict.kind !== 'job';
  }

  /** It has one of these ids, or none at all. */
  mayBe(ids: (string | undefined)[]): boolean {
    return this.ids.size === 0 || ids.some((id) => id !== undefined && this.ids.has(id));
  }

  handleOn(connection: Connection, threadId: string | undefined): TurnHandle {
    return connection.turn(threadId, ...this.ids);
  }

  alias(turn: TurnHandle, id: string | undefined): void {
    if (id === undefined) return;
    this.ids.add(id);
    turn.alias(id);
  }

  /** Takes up a turn that history shows running, so that news of its end is understood. */
  adopt(messages: unknown[], id: string | undefined, asyncStatus: unknown): void {
    this.transcript.joinedLate();
    for (const raw of messages) this.transcript.put(raw);
    this.reportedExtent = this.transcript.extent;
    if (id !== undefined) this.ids.add(id);
    if (isBusyStatus(asyncStatus)) this.asyncStatus = asyncStatus;
  }

  put(turn: TurnHandle, raw: unknown): Entry {
    const isNew = !this.transcript.has(textAt(raw, 'id'));
    const entry = this.transcript.put(raw);
    this.changed(turn, entry.message, isNew);
    return entry;
  }

  patch(turn: TurnHandle, entry: Entry, patch: Patch): void {
    this.transcript.patch(entry, patch);
    this.changed(turn, entry.message, false);
  }

  /** The stream said that it is over. */
  conclude(turn: TurnHandle): void {
    if (this.end === 'failed' || this.end === 'stopped') return;
    const verdict = this.verdict;
    if (verdict.kind === 'job') turn.handOff('job', verdict.phase);
    else if (verdict.kind === 'unfinished') {
      this.endedUnanswered = this.transcript.position !== undefined;
      turn.broke('closed');
    } else this.finish(turn, verdict);
  }

  /** Messages came by the account-wide topic. */
  updated(turn: TurnHandle): void {
    if (!this.end && this.streams.size === 0) this.finish(turn, this.verdict);
  }

  asyncStatusChanged(turn: TurnHandle, status: unknown): void {
    const before = this.asyncStatus;
    if (isBusyStatus(status)) this.asyncStatus = status;
    if (status !== UNREAD && status !== null) return;
    // The short reply that starts research also ends with "unread"; only the background status speaks for the job.
    const isResearch = this.transcript.messages.some((message) => message.research === 'running');
    if (isResearch && before !== ASYNC.background) this.asyncStatus = undefined;
    else this.jobEnded(turn);
  }

  jobEnded(turn: TurnHandle): void {
    const hadJob = this.verdict.kind === 'job';
    this.asyncStatus = undefined;
    if (hadJob && !this.end && this.streams.size === 0) this.finishUnseen(turn);
  }

  /** The site says, outside the turn's stream, that a turn of this conversation ended at that message. */
  announced(turn: TurnHandle, messageId?: string): void {
    if (messageId !== undefined && messageId === this.send?.parentId) return;
    if (this.end === 'asking') {
      const isLater = Date.now() - this.askedAt > ANSWERED_ELSEWHERE_MS;
      if (!isLater || !messageId || this.transcript.has(messageId)) return;
      turn.answer();
      turn.complete();
    } else if (this.isAdrift && !this.endedUnanswered) this.finishUnseen(turn);
    else if (!this.end && this.transcript.has(messageId)) this.finish(turn, this.verdict);
  }

  stop(turn: TurnHandle): void {
    this.finish(turn, { kind: 'stopped' });
  }

  fail(turn: TurnHandle, failure: Failure): void {
    this.end = 'failed';
    this.failure = failure;
    const known = failure.reason === 'rate_limit' ? this.limits.resetFor(this.send?.model) : undefined;
    turn.fail(failure.reason, { resetAt: failure.resetAt ?? known });
  }

  /** The reset time may follow the error that it explains. */
  noteLimits(turn: TurnHandle, metadata: unknown): void {
    this.limits.note(metadata);
    if (this.failure?.reason === 'rate_limit') this.fail(turn, this.failure);
  }

  private changed(turn: TurnHandle, message: Message, isNew: boolean): void {
    if (isNew || message.exchangeId) this.identifyBy(turn, message);
    if (message === this.ask ? !message.ask : isNew && isStep(message)) this.closeAsk(turn);
    this.reportWork(turn, message);
    if (message.finishReason === 'client_stopped') this.stop(turn);
    if (message.ask && !message.askIsOptional && message !== this.ask) this.openAsk(turn, message);
  }

  /** A prompt keeps its ids when it is regenerated, so they do not name the turn. */
  private identifyBy(turn: TurnHandle, message: Message): void {
    const id = message.role === 'user' ? undefined : message.exchangeId;
    if (id !== undefined && !this.ids.has(id)) this.alias(turn, id);
    else if (id === undefined && isAnswer(message) && !message.hidden) this.alias(turn, message.id);
  }

  private reportWork(turn: TurnHandle, message: Message): void {
    if (this.transcript.extent === this.reportedExtent) return;
    this.reportedExtent = this.transcript.extent;
    if (!isWork(message) && !this.send) return;
    const verdict = this.streams.size === 0 ? this.verdict : undefined;
    const streamed = isWork(message) && !isAnswer(message) ? 'thinking' : 'streaming';
    turn.progress(verdict?.kind === 'job' ? verdict.phase : streamed, this.transcript.position);
  }

  private openAsk(turn: TurnHandle, message: Message): void {
    if (!message.ask || message !== this.transcript.messages.findLast((each) => each.ask)) return;
    this.ask = message;
    turn.ask(message.ask, { id: message.id });
  }

  private closeAsk(turn: TurnHandle): void {
    if (!this.ask) return;
    if (this.end === 'asking') {
      this.end = undefined;
      turn.handOff(`after-${this.ask.id}`, 'thinking');
    }
    turn.answer(this.ask.id);
    this.ask.ask = undefined;
    this.ask = undefined;
  }

  /** It ended, though its last messages may not have been seen. */
  private finishUnseen(turn: TurnHandle): void {
    if (!this.finish(turn, this.verdict)) this.finish(turn, { kind: 'answered' });
  }

  private finish(turn: TurnHandle, verdict: Verdict): boolean {
    if (!reportEnd(turn, verdict)) return false;
    this.end = verdict.kind;
    if (verdict.kind === 'asking') this.askedAt = Date.now();
    return true;
  }
}
