import { COMPLETED, STOPPED } from '../../shared/outcome';
import type { Activity, Outcome, TurnHandle } from '../../types';
import { reportAsk } from '../reports';
import type { Ask, End, Job, Retry, Work } from './events';

/** A sub-agent's report, or an item in the inbox, starts the next execution within milliseconds. */
const NEXT_EXECUTION_MS = 5000;
/** A background shell may be a server that never exits, so the turn waits for it only this long. */
export const SHELL_WAIT_MS = 120_000;

const ACTIVITIES: Partial<Record<Work['type'], Activity>> = {
  step: 'streaming',
  text: 'streaming',
  reasoning: 'reasoning',
  compaction: 'thinking',
  tool_ended: 'thinking',
};

/**
 * Follows one turn of a root session: an execution, the background work that it leaves, and the executions that this
 * work starts. It reports no send and uses only the server's ids, so that all tabs report the same turn.
 * Each method takes `turn` as carried by the connection that brought the news.
 */
export class TurnTracker {
  isExecuting = false;
  /** The turn is only a `!command` of the user's. */
  isCommand = false;
  /** It has been reported blocked by a usage limit, though the server still means to retry. */
  isLimited = false;
  /** False once its stream has broken or a snapshot has left it out, until something shows it running again. */
  isConfirmed = true;
  /** It was waiting for sub-agents when it was last confirmed, so the session's own outcome is not the turn's. */
  hadSubAgents = false;
  /** The descendant sessions that are executing. */
  readonly subAgents = new Set<string>();

  /** What will start another execution, by id, and how long to wait for it. */
  readonly #awaited = new Map<string, number>();
  /** The session that each open ask belongs to. */
  readonly #asks = new Map<string, string>();
  readonly #tools = new Set<string | undefined>();
  #activity: Activity = 'thinking';
  #wasRefused = false;
  #outcome: Outcome | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #onEnded: () => void;

  constructor(
    readonly turn: TurnHandle,
    onEnded: () => void,
  ) {
    this.#onEnded = onEnded;
  }

  /** Something shows the session, or this sub-agent of it, executing. */
  markRunning(subAgentId?: string): void {
    clearTimeout(this.#timer);
    this.isConfirmed = true;
    if (subAgentId) this.subAgents.add(subAgentId);
    else {
      this.isExecuting = true;
      this.isCommand = false;
      this.#outcome = undefined;
    }
  }

  markUnconfirmed(): void {
    clearTimeout(this.#timer);
    if (this.isConfirmed) this.hadSubAgents = this.subAgents.size > 0;
    this.isConfirmed = false;
  }

  /** What the row shows while nothing more particular is known. */
  get activity(): Activity {
    if (!this.isExecuting) return 'background';
    return this.#tools.size > 0 ? 'using_tools' : this.#activity;
  }

  onStarted(turn: TurnHandle): void {
    this.markRunning();
    this.#activity = 'streaming';
    this.#tools.clear();
    turn.busy(this.activity);
  }

  onWork(turn: TurnHandle, { type, replyId, callId, job }: Work, position: number | undefined): void {
    if (type === 'tool_ended' && job) this.awaitJob(job);
    if (type === 'tool_ended') this.#tools.delete(callId);
    else if (type !== 'update') this.markRunning();
    if (type === 'tool_started') this.#tools.add(callId);
    if (type === 'step') {
      this.#tools.clear();
      this.#wasRefused = false;
    }
    this.#activity = ACTIVITIES[type] ?? this.#activity;
    turn.alias(replyId);
    turn.progress(this.activity, position);
  }

  onRetry(turn: TurnHandle, { replyId, resetAt }: Retry): void {
    this.markRunning();
    if (this.isLimited) return;
    this.#activity = 'retrying';
    turn.alias(replyId);
    turn.busy('retrying');
    this.isLimited = resetAt !== undefined;
    if (this.isLimited) turn.fail('rate_limit', { resetAt });
  }

  onAsk(turn: TurnHandle, sessionId: string, ask: Ask): void {
    this.#asks.set(ask.id, sessionId);
    reportAsk(turn, ask);
  }

  onAnswer(turn: TurnHandle, askId: string, refused: boolean): void {
    this.#wasRefused ||= refused;
    this.#asks.delete(askId);
    turn.answer(askId);
  }

  awaitJob({ kind, id }: Job, shellWaitMs = SHELL_WAIT_MS): void {
    this.#awaited.set(id, kind === 'shell' ? shellWaitMs : NEXT_EXECUTION_MS);
  }

  onEnqueued(itemId: string, jobId: string | undefined): void {
    if (jobId) this.#awaited.delete(jobId);
    this.#awaited.set(itemId, NEXT_EXECUTION_MS);
  }

  onDequeued(itemId: string): void {
    this.#awaited.delete(itemId);
  }

  onEnded(turn: TurnHandle, sessionId: string, { outcome, isSuperseded }: End): void {
    this.isExecuting = false;
    this.isConfirmed = true;
    // A denial is reported as a shutdown, and only the answer before it tells the two apart.
    this.#outcome = outcome ?? (this.#wasRefused ? STOPPED : undefined);
    if (isSuperseded) this.#awaited.set(sessionId, NEXT_EXECUTION_MS);
    if (this.#outcome !== COMPLETED && !isSuperseded) {
      this.#end(turn);
      return;
    }
    this.#closeAsksOf(turn, sessionId);
    this.#endUnlessWaiting(turn);
  }

  onSubAgentEnded(turn: TurnHandle, sessionId: string): void {
    this.subAgents.delete(sessionId);
    this.#closeAsksOf(turn, sessionId);
    if (this.isExecuting) return;
    this.awaitJob({ kind: 'sub_agent', id: sessionId });
    this.#endUnlessWaiting(turn);
  }

  /** No event withdraws the asks of an execution that has ended. */
  #closeAsksOf(turn: TurnHandle, sessionId: string): void {
    for (const [askId, owner] of this.#asks) if (owner === sessionId) this.onAnswer(turn, askId, false);
  }

  #endUnlessWaiting(turn: TurnHandle): void {
    clearTimeout(this.#timer);
    if (this.subAgents.size === 0 && this.#awaited.size === 0) {
      this.#end(turn);
      return;
    }
    turn.busy('background');
    if (this.subAgents.size === 0) this.#timer = setTimeout(() => this.#end(turn), Math.max(...this.#awaited.values()));
  }

  #end(turn: TurnHandle): void {
    clearTimeout(this.#timer);
    this.#onEnded();
    // Also closes an ask whose answer no tab saw. A failure or a Stop does that by itself.
    if (!this.#outcome || this.#outcome === COMPLETED) turn.asksListed([]);
    if (this.#outcome) turn.end(this.#outcome);
    else turn.idle();
  }
}
