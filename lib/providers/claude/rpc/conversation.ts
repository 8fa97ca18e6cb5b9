/**
 * One chat on the RPC transport. Its timeline repeats old messages and statuses at any time, so it follows one reply,
 * and only that reply, or a status about it, ends the turn.
 */
import { BoundedSet } from '../../shared/bounded';
import type { Connection, TurnHandle } from '../../types';
import { Subscriptions } from '../subscription';
import { announce, STOPPED, type Verdict } from '../verdict';
import { Run } from './run';
import { isActive, type Status, type Update } from './update';

const MAX_PAST_REPLIES = 64;

export class Conversation {
  readonly streams = new Subscriptions(() => (this.run.isLive ? this.run.turn : undefined));
  private readonly pastReplies = new BoundedSet<string | undefined>(MAX_PAST_REPLIES);
  private run: Run;
  private status: Status | undefined;
  private isLoaded = false;
  private limitResetsAt: number | undefined;

  constructor(private readonly id: string) {
    this.run = new Run(id, 'ended');
  }

  /** Returns what to call if the send is refused. */
  send(action: Connection, replyId: string | undefined, promptId: string | undefined): (verdict: Verdict) => void {
    const run = this.begin(new Run(this.id, 'sent', replyId, promptId));
    const turn = run.turn.on(action);
    turn.send();
    turn.release();
    this.streams.hold();
    return (verdict) => this.end(turn, verdict, run);
  }

  stop(connection: Connection): void {
    this.end(this.run.turn.on(connection), STOPPED);
  }

  answered(action: Connection, askId: string): void {
    const turn = this.run.turn.on(action);
    this.run.asks.answered(turn, askId);
    turn.release();
  }

  appended(stream: Connection, isText: boolean): void {
    const { run } = this;
    if (run.stage === 'ended' || run.asks.unnamed) return;
    run.appended(isText);
    run.turn.on(stream).progress(run.phase);
  }

  limited(resetsAt: number | undefined): void {
    this.limitResetsAt = resetsAt;
  }

  /** A subscription can fail while nothing runs, which is no turn's failure. */
  failed(stream: Connection, verdict: Verdict): void {
    if (this.run.stage !== 'ended') this.end(this.run.turn.on(stream), verdict);
  }

  /** Any action can be rejected, a rename too. */
  rejected(stream: Connection, verdict: Verdict, messageId: string | undefined): void {
    const { stage, promptId, replyId } = this.run;
    if (messageId ? messageId === promptId || messageId === replyId : stage === 'sent') this.failed(stream, verdict);
  }

  update(stream: Connection, update: Update): void {
    this.limitResetsAt = update.chat.limitResetsAt ?? this.limitResetsAt;
    this.findReply(stream, update);
    const status = this.statusOfRun(update);
    this.run.take(update, status);
    this.report(stream, update, status);
    this.status = update.chat.status ?? this.status;
    this.isLoaded = true;
  }

  private report(stream: Connection, update: Update, status: Status | undefined): void {
    const { run } = this;
    const { chat, isSnapshot } = update;
    const live = run.turn.on(stream);
    const record = run.turn.recordOn(stream);
    // The asks of a snapshot from before the send are not this turn's, and those of the first one are history.
    if (!isSnapshot || run.stage !== 'sent') run.asks.update(isSnapshot && !this.isLoaded ? record : live, update);
    if (isSnapshot) run.asks.list(live, run.isCutShort);
    if (run.stage === 'running') reportWork(live, run, update, status);

    const verdict = (status === 'error' && chat.error) || run.verdict(status);
    if (verdict) this.end(isSnapshot && run.stage === 'ended' ? record.dated(chat.settledAt) : live, verdict);
    else if (status === 'idle' && run.stage === 'running' && !run.inBackground && !run.asks.any) {
      run.stage = 'doubtful';
      live.idle();
    }
  }

  private begin(run: Run): Run {
    this.pastReplies.add(this.run.replyId);
    // The page's own retry of a send has the same ids.
    this.pastReplies.delete(run.replyId);
    this.run = run;
    return run;
  }

  private end(turn: TurnHandle, verdict: Verdict, run: Run = this.run): void {
    const isFailure = verdict.kind === 'failed';
    run.stage = isFailure && verdict.graceMs ? 'doubtful' : 'ended';
    run.wasAnnounced = true;
    const isLimit = isFailure && verdict.reason === 'rate_limit';
    announce(turn, isLimit ? { ...verdict, resetAt: verdict.resetAt ?? this.limitResetsAt } : verdict);
  }

  /** Notices a turn that this page did not send, and a turn that moves on to another message. */
  private findReply(stream: Connection, update: Update): void {
    const { run } = this;
    const isWorking = isActive(update.chat.status) && !update.chat.compacting;
    const newId = this.newReplyIn(update, isWorking);
    if (run.stage !== 'ended') {
      if (newId) this.moveOn(newId);
    } else if (newId || (isWorking && !run.replyId && !run.wasAnnounced)) {
      this.begin(new Run(this.id, 'running', newId));
    } else if (isWorking && this.status === 'error') {
      // The site rescued a failed turn.
      this.send(stream, run.replyId, run.promptId);
    } else if (update.isSnapshot) {
      const lastId = update.chat.replyId ?? update.replies.at(-1)?.id;
      if (this.isNew(lastId)) this.begin(new Run(this.id, 'ended', lastId));
    }
  }

  private moveOn(replyId: string): void {
    this.pastReplies.add(this.run.replyId);
    this.run.follow(replyId);
  }

  private isNew(replyId: string | undefined): replyId is string {
    return replyId !== undefined && replyId !== this.run.replyId && !this.pastReplies.has(replyId);
  }

  private newReplyIn({ isSnapshot, chat, replies }: Update, isWorking: boolean): string | undefined {
    const { run } = this;
    if (isWorking && chat.replyId) return this.isNew(chat.replyId) ? chat.replyId : undefined;
    const reply = replies.at(-1);
    if (!reply || !this.isNew(reply.id) || chat.compacting) return undefined;
    if (run.stage === 'running' && !run.replyId && !isSnapshot && !isWorking) return reply.id;
    if (reply.complete || (chat.status && !isWorking) || (isSnapshot && run.stage === 'sent')) return undefined;
    // Compaction adds an empty message after the reply, which is no new work.
    return run.replyId && reply.parentId === run.replyId && !run.isPaused ? undefined : reply.id;
  }

  /** Until a send shows on the timeline, a status that has not changed is still the previous turn's. */
  private statusOfRun({ chat: { status, replyId } }: Update): Status | undefined {
    if (replyId && replyId === this.run.replyId) return status;
    if (this.run.stage === 'sent') {
      const isNews = !replyId && this.status !== status && (this.status !== undefined || isActive(status));
      return isNews ? status : undefined;
    }
    return status === 'error' && this.pastReplies.has(replyId ?? '') ? undefined : status;
  }
}

/** A snapshot, or a status alone, says that the turn is open, and only changed content is new work. */
function reportWork(
  turn: TurnHandle,
  run: Run,
  { isSnapshot, replies, blocks }: Update,
  status: Status | undefined,
): void {
  const hasContent = blocks.length > 0 || replies.some(({ id }) => id === run.replyId);
  if (hasContent && !isSnapshot && !run.asks.unnamed) turn.progress(run.phase);
  else if (status || isSnapshot) turn.busy(run.phase);
}
