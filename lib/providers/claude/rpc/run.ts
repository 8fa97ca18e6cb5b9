import type { Phase } from '../../../model/vocabulary';
import { BoundedSet } from '../../shared/bounded';
import { FollowedTurn } from '../subscription';
import { FINISHED, FINISHED_UNLESS_WOKEN, type Verdict } from '../verdict';
import { Asks } from './asks';
import { type Block, isActive, type Reply, type Status, type Update } from './update';

const MAX_RUNNING_TOOLS = 64;

/**
 * `sent`: the timeline has yet to show it, so a resting status may be from before it.
 * `doubtful`: it failed or fell idle, but may go on.
 */
export type Stage = 'sent' | 'running' | 'doubtful' | 'ended';

/** What the timeline has said of one turn, and whether that adds up to an end. */
export class Run {
  readonly turn: FollowedTurn;
  readonly asks = new Asks();
  /** An end was reported, so a snapshot of old background work does not revive it. */
  wasAnnounced = false;
  private readonly runningTools = new BoundedSet<string | undefined>(MAX_RUNNING_TOOLS);
  private reply: Reply | undefined;
  private lastWasText = true;
  private research: Block['research'];
  private backgroundWork = false;
  private outlivedReply = false;
  /** The status said that the chat still runs when its reply ended, or has said so since. */
  private outrunsReply = false;

  constructor(
    chatId: string,
    public stage: Stage,
    public replyId?: string,
    readonly promptId?: string,
  ) {
    this.turn = new FollowedTurn(chatId, replyId);
  }

  get isLive(): boolean {
    return this.stage === 'sent' || this.stage === 'running';
  }

  get inBackground(): boolean {
    return this.research?.active === true || (this.backgroundWork && this.reply?.verdict !== undefined);
  }

  get isCutShort(): boolean {
    return this.reply?.verdict?.kind === 'cut_short';
  }

  /** The reply has stopped for a reason that does not end the turn. */
  get isPaused(): boolean {
    return this.reply?.hasStopReason === true && !this.reply.verdict;
  }

  get phase(): Phase {
    if (this.inBackground) return 'background';
    return this.lastWasText && this.runningTools.size === 0 ? 'streaming' : 'thinking';
  }

  /** The turn goes on in another message. */
  follow(replyId: string): void {
    this.replyId = replyId;
    this.turn.alias(replyId);
    this.reply = undefined;
  }

  appended(isText: boolean): void {
    this.lastWasText = isText;
    if (this.stage === 'doubtful') this.stage = 'running';
  }

  /** `status` is the chat's, if the update gives one that is about this turn. */
  take({ isSnapshot, chat, replies, blocks }: Update, status: Status | undefined): void {
    const reply = replies.findLast(({ id }) => id === this.replyId);
    this.reply = reply ?? this.reply;
    if (reply) this.lastWasText = false;
    if (chat.status) this.outrunsReply = isActive(chat.status);
    else if (reply) this.outrunsReply = false;
    this.backgroundWork = chat.backgroundWork ?? this.backgroundWork;
    if (isSnapshot) this.runningTools.clear();
    for (const block of blocks) {
      // A snapshot holds the blocks of earlier turns too.
      if (!isSnapshot || (block.messageId ?? this.replyId) === this.replyId) this.takeBlock(block);
    }
    if (chat.preparing) this.lastWasText = false;
    this.outlivedReply ||= this.backgroundWork && this.reply?.verdict !== undefined;

    const showsReply = reply !== undefined && (this.stage === 'sent' || (!isSnapshot && !status));
    const goesOn = this.stage === 'ended' ? this.inBackground && !this.wasAnnounced : isActive(status) || showsReply;
    if (goesOn) this.stage = 'running';
  }

  /** Undefined while anything still runs. */
  verdict(status: Status | undefined): Verdict | undefined {
    const { reply } = this;
    if (reply?.verdict?.kind === 'stopped') return reply.verdict;
    if (this.outrunsReply) return undefined;
    const isOver = status === 'completed' || (status === 'idle' && reply?.complete && !reply.hasStopReason);
    const verdict = reply?.verdict ?? (isOver ? FINISHED : undefined);
    if (verdict?.kind !== 'finished') return verdict;
    if (this.inBackground) return undefined;
    return this.research?.abortion ?? (this.outlivedReply ? FINISHED_UNLESS_WOKEN : verdict);
  }

  private takeBlock({ id, isText, running, research }: Block): void {
    this.lastWasText = isText;
    this.research = research ?? this.research;
    if (running) this.runningTools.add(id);
    else this.runningTools.delete(id);
  }
}
