import { BoundedSet } from '../../shared/bounded';
import { COMPLETED } from '../../shared/outcome';
import type { Activity, Outcome, TurnHandle } from '../../types';
import { COMPLETED_WITH_HOLD } from '../outcomes';
import { Asks } from './asks';
import { type Block, isActive, type Reply, type Status, type Update } from './update';

const MAX_RUNNING_TOOLS = 64;

/**
 * `sent`: the timeline has yet to show it, so an idle status may be from before it.
 * `may_resume`: it failed or fell idle, but may go on.
 */
export type Stage = 'sent' | 'running' | 'may_resume' | 'ended';

/** The state of one turn, accumulated from timeline updates. */
export class TimelineTurn {
  readonly asks = new Asks();
  /** An end was reported, so a snapshot of old background work does not revive it. */
  endReported = false;
  readonly #runningTools = new BoundedSet<string | undefined>(MAX_RUNNING_TOOLS);
  #reply: Reply | undefined;
  #writing: Activity = 'streaming';
  #isRetrying = false;
  #research: Block['research'];
  #backgroundWork = false;
  #hadBackgroundWork = false;
  /** The status said that the chat still runs when its reply ended, or has said so since. */
  #chatStillRuns = false;

  constructor(
    readonly handle: TurnHandle,
    public stage: Stage,
    public replyId?: string,
    readonly promptId?: string,
  ) {
    handle.alias(replyId);
  }

  get isLive(): boolean {
    return this.stage === 'sent' || this.stage === 'running';
  }

  get inBackground(): boolean {
    return this.#research?.active === true || (this.#backgroundWork && this.#reply?.outcome !== undefined);
  }

  get isCutShort(): boolean {
    return this.#reply?.outcome?.kind === 'asking';
  }

  /** The reply has stopped for a reason that does not end the turn. */
  get isPaused(): boolean {
    return this.#reply?.hasStopReason === true && !this.#reply.outcome;
  }

  get activity(): Activity {
    if (this.inBackground) return 'background';
    if (this.#isRetrying) return 'retrying';
    if (this.#runningTools.size > 0) return 'using_tools';
    return this.#writing;
  }

  /** The turn goes on in another message. */
  follow(replyId: string): void {
    this.replyId = replyId;
    this.handle.alias(replyId);
    this.#reply = undefined;
  }

  appended(isText: boolean): void {
    this.#writing = isText ? 'streaming' : 'reasoning';
    this.#isRetrying = false;
    if (this.stage === 'may_resume') this.stage = 'running';
  }

  /** `status` is the chat's, if the update gives one that is about this turn. */
  apply({ isSnapshot, chat, replies, blocks }: Update, status: Status | undefined): void {
    const reply = replies.findLast(({ id }) => id === this.replyId);
    this.#reply = reply ?? this.#reply;
    if (reply) this.#writing = 'thinking';
    if (chat.status) this.#chatStillRuns = isActive(chat.status);
    else if (reply) this.#chatStillRuns = false;
    this.#backgroundWork = chat.backgroundWork ?? this.#backgroundWork;
    if (isSnapshot) this.#runningTools.clear();
    for (const block of blocks) {
      // A snapshot holds the blocks of earlier turns too.
      if (!isSnapshot || (block.messageId ?? this.replyId) === this.replyId) this.#applyBlock(block);
    }
    if (chat.status) this.#isRetrying = chat.retrying;
    if (chat.preparing) this.#writing = 'thinking';
    this.#hadBackgroundWork ||= this.#backgroundWork && this.#reply?.outcome !== undefined;

    const showsReply = reply !== undefined && (this.stage === 'sent' || (!isSnapshot && !status));
    const continues = this.stage === 'ended' ? this.inBackground && !this.endReported : isActive(status) || showsReply;
    if (continues) this.stage = 'running';
  }

  /** Undefined while anything still runs. */
  outcome(status: Status | undefined): Outcome | undefined {
    const reply = this.#reply;
    if (reply?.outcome?.kind === 'stopped') return reply.outcome;
    if (this.#chatStillRuns) return undefined;
    const isOver = status === 'completed' || (status === 'idle' && reply?.complete && !reply.hasStopReason);
    const outcome = reply?.outcome ?? (isOver ? COMPLETED : undefined);
    if (outcome?.kind !== 'completed') return outcome;
    if (this.inBackground) return undefined;
    return this.#research?.stopOrFailure ?? (this.#hadBackgroundWork ? COMPLETED_WITH_HOLD : outcome);
  }

  #applyBlock({ id, isText, running, research }: Block): void {
    this.#writing = isText ? 'streaming' : 'thinking';
    this.#research = research ?? this.#research;
    if (running) this.#runningTools.add(id);
    else this.#runningTools.delete(id);
  }
}
