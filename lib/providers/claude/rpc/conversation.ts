/**
 * One chat on the RPC transport. Its timeline repeats old messages and statuses at any time, so it follows one reply,
 * and only that reply, or a status about it, ends the turn.
 */
import { BoundedSet } from '../../shared/bounded';
import { STOPPED } from '../../shared/outcome';
import type { Connection, Outcome, Page, TurnHandle } from '../../types';
import { Subscriptions } from '../subscription';
import { TimelineTurn } from './timeline-turn';
import { isActive, type Status, type Update } from './update';

const MAX_PAST_REPLIES = 64;

export class Conversation {
  readonly #newHandle: () => TurnHandle;
  readonly streams = new Subscriptions(() => (this.#current.isLive ? [this.#current.handle] : []));
  readonly #pastReplies = new BoundedSet<string | undefined>(MAX_PAST_REPLIES);
  #current: TimelineTurn;
  #status: Status | undefined;
  #isLoaded = false;
  #limitResetsAt: number | undefined;

  constructor(page: Page, id: string) {
    this.#newHandle = () => page.turn(id);
    this.#current = new TimelineTurn(this.#newHandle(), 'ended');
  }

  get isLive(): boolean {
    return this.#current.stage !== 'ended' || this.streams.any;
  }

  get turn(): TurnHandle {
    return this.#current.handle;
  }

  /** Returns what to call if the send is refused. */
  send(action: Connection, replyId: string | undefined, promptId: string | undefined): (outcome: Outcome) => void {
    const current = this.#begin(new TimelineTurn(this.#newHandle(), 'sent', replyId, promptId));
    const turn = current.handle.via(action);
    turn.send();
    turn.release();
    this.streams.hold();
    return (outcome) => this.#end(turn, outcome, current);
  }

  stop(connection: Connection): void {
    this.#end(this.#current.handle.via(connection), STOPPED);
  }

  answered(action: Connection, askId: string): void {
    const turn = this.#current.handle.via(action);
    this.#current.asks.answered(turn, askId);
    turn.release();
  }

  appended(stream: Connection, isText: boolean): void {
    const current = this.#current;
    if (current.stage === 'ended' || current.asks.unnamed) return;
    current.appended(isText);
    current.handle.via(stream).progress(current.activity);
  }

  limited(resetsAt: number | undefined): void {
    this.#limitResetsAt = resetsAt;
  }

  /** A subscription can fail while nothing runs, which is no turn's failure. */
  failed(stream: Connection, outcome: Outcome): void {
    if (this.#current.stage !== 'ended') this.#end(this.#current.handle.via(stream), outcome);
  }

  /** Any action can be rejected, a rename too. */
  rejected(stream: Connection, outcome: Outcome, messageId: string | undefined): void {
    const { stage, promptId, replyId } = this.#current;
    if (messageId ? messageId === promptId || messageId === replyId : stage === 'sent') this.failed(stream, outcome);
  }

  update(stream: Connection, update: Update): void {
    this.#limitResetsAt = update.chat.limitResetsAt ?? this.#limitResetsAt;
    this.#findReply(stream, update);
    const status = this.#statusOfTurn(update);
    this.#current.apply(update, status);
    this.#report(stream, update, status);
    this.#status = update.chat.status ?? this.#status;
    this.#isLoaded = true;
  }

  #report(stream: Connection, update: Update, status: Status | undefined): void {
    const current = this.#current;
    const { chat, isSnapshot } = update;
    const live = current.handle.via(stream);
    const record = current.handle.recordVia(stream);
    // The asks of a snapshot from before the send are not this turn's, and those of the first one are history.
    if (!isSnapshot || current.stage !== 'sent')
      current.asks.update(isSnapshot && !this.#isLoaded ? record : live, update);
    if (isSnapshot) current.asks.list(live, current.isCutShort);
    if (current.stage === 'running') reportWork(live, current, update, status);

    const outcome = (status === 'error' && chat.error) || current.outcome(status);
    if (outcome) this.#end(isSnapshot && current.stage === 'ended' ? record.dated(chat.settledAt) : live, outcome);
    else if (status === 'idle' && current.stage === 'running' && !current.inBackground && !current.asks.any) {
      current.stage = 'may_resume';
      live.idle();
    }
  }

  #begin(current: TimelineTurn): TimelineTurn {
    this.#pastReplies.add(this.#current.replyId);
    // The page's own retry of a send has the same ids.
    this.#pastReplies.delete(current.replyId);
    this.#current = current;
    return current;
  }

  #end(turn: TurnHandle, outcome: Outcome, current: TimelineTurn = this.#current): void {
    const isFailure = outcome.kind === 'failed';
    current.stage = isFailure && outcome.graceMs ? 'may_resume' : 'ended';
    current.endReported = true;
    const isLimit = isFailure && outcome.reason === 'rate_limit';
    turn.end(isLimit ? { ...outcome, resetAt: outcome.resetAt ?? this.#limitResetsAt } : outcome);
  }

  /** Notices a turn that this page did not send, and a turn that moves on to another message. */
  #findReply(stream: Connection, update: Update): void {
    const current = this.#current;
    const isWorking = isActive(update.chat.status) && !update.chat.compacting;
    const newId = this.#newReplyIn(update, isWorking);
    if (current.stage !== 'ended') {
      if (newId) this.#moveOn(newId);
    } else if (newId || (isWorking && !current.replyId && !current.endReported)) {
      this.#begin(new TimelineTurn(this.#newHandle(), 'running', newId));
    } else if (isWorking && this.#status === 'error') {
      // The site rescued a failed turn.
      this.send(stream, current.replyId, current.promptId);
    } else if (update.isSnapshot) {
      const lastId = update.chat.replyId ?? update.replies.at(-1)?.id;
      if (this.#isNew(lastId)) this.#begin(new TimelineTurn(this.#newHandle(), 'ended', lastId));
    }
  }

  #moveOn(replyId: string): void {
    this.#pastReplies.add(this.#current.replyId);
    this.#current.follow(replyId);
  }

  #isNew(replyId: string | undefined): replyId is string {
    return replyId !== undefined && replyId !== this.#current.replyId && !this.#pastReplies.has(replyId);
  }

  #newReplyIn({ isSnapshot, chat, replies }: Update, isWorking: boolean): string | undefined {
    const current = this.#current;
    if (isWorking && chat.replyId) return this.#isNew(chat.replyId) ? chat.replyId : undefined;
    const reply = replies.at(-1);
    if (!reply || !this.#isNew(reply.id) || chat.compacting) return undefined;
    if (current.stage === 'running' && !current.replyId && !isSnapshot && !isWorking) return reply.id;
    if (reply.complete || (chat.status && !isWorking) || (isSnapshot && current.stage === 'sent')) return undefined;
    // Compaction adds an empty message after the reply, which is no new work.
    return current.replyId && reply.parentId === current.replyId && !current.isPaused ? undefined : reply.id;
  }

  /** Until a send shows on the timeline, a status that has not changed is still the previous turn's. */
  #statusOfTurn({ chat: { status, replyId } }: Update): Status | undefined {
    if (replyId && replyId === this.#current.replyId) return status;
    if (this.#current.stage === 'sent') {
      const hasChanged = !replyId && this.#status !== status && (this.#status !== undefined || isActive(status));
      return hasChanged ? status : undefined;
    }
    return status === 'error' && this.#pastReplies.has(replyId ?? '') ? undefined : status;
  }
}

/** A snapshot, or a status alone, says that the turn is open, and only changed content is new work. */
function reportWork(
  turn: TurnHandle,
  current: TimelineTurn,
  { isSnapshot, replies, blocks }: Update,
  status: Status | undefined,
): void {
  const hasContent = blocks.length > 0 || replies.some(({ id }) => id === current.replyId);
  if (hasContent && !isSnapshot && !current.asks.unnamed) turn.progress(current.activity);
  else if (status || isSnapshot) turn.busy(current.activity);
}
