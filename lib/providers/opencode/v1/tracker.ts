import { COMPLETED } from '../../shared/outcome';
import type { Activity, Outcome, TurnHandle } from '../../types';
import type { EventOf, Reply, Work } from './events';

/** Some errors are survived: an overflowing context is compacted, and the turn goes on. */
const RECOVERY_MS = 5000;

/**
 * Follows one turn of a root session, from busy to idle. Idle has no outcome, so this remembers what came before it.
 * It reports no send and uses only the server's ids, so that all tabs report the same turn.
 */
export class TurnTracker {
  /** False while only a turn's trailing events have been seen. */
  live = false;
  /** This tab has asked the server to stop it. */
  stopping = false;
  /** It has been reported blocked by a usage limit, though the server still means to retry. */
  limited = false;
  /** Its stream broke, or a snapshot left it out, and none has listed it since. */
  unconfirmed = false;

  #replyId: string | undefined;
  #outcome: Outcome | undefined;
  /** It waits to retry, or an ask was refused: if it ends here, the user ended it. */
  #interrupted = false;
  #ranTool = false;
  #reasoningPart: string | undefined;
  /** The calls of the current reply that have no result yet. */
  readonly #tools = new Set<string>();

  constructor(readonly turn: TurnHandle) {}

  onReply(turn: TurnHandle, reply: Reply, position: number | undefined): void {
    if (reply.id !== this.#replyId && !reply.finished) {
      this.#interrupted = false;
      this.#outcome = undefined;
      this.#ranTool = false;
      this.#tools.clear();
    }
    this.#replyId = reply.id;
    turn.alias(reply.promptId, reply.id);
    // A shell command's reply has no outcome; nor has one that was stopped while it waited to retry.
    const isShellDone = reply.noOutcome && this.#ranTool && !this.#interrupted;
    this.#outcome = reply.outcome ?? this.#outcome ?? (isShellDone ? COMPLETED : undefined);
    this.live ||= !reply.finished;
    const isWork = reply.outcome ? reply.outcome.kind === 'completed' : !reply.noOutcome;
    if (this.live && isWork) turn.progress(this.#activity(), position);
  }

  onWork(turn: TurnHandle, { activity, messageId, partId }: Work, position: number | undefined): void {
    if (activity === 'result') {
      if (partId) this.#tools.delete(partId);
    } else {
      this.live = true;
      turn.alias(messageId);
    }
    if (activity === 'tool' && partId) this.#tools.add(partId);
    this.#ranTool ||= activity === 'tool';
    if (activity === 'reasoning') this.#reasoningPart = partId;
    if (activity === 'step' || activity === 'delta') this.#interrupted = false;
    const isReasoning = partId !== undefined && partId === this.#reasoningPart;
    if (this.live) turn.progress(isReasoning ? 'reasoning' : this.#activity(), position);
  }

  onRetry(turn: TurnHandle, { limited, resetAt }: EventOf<'retry'>): void {
    this.live = true;
    this.#interrupted = true;
    if (this.limited) return;
    turn.busy('retrying');
    this.limited = limited;
    if (limited) turn.fail('rate_limit', { resetAt });
  }

  onError(turn: TurnHandle, { outcome }: EventOf<'error'>): void {
    this.#outcome = outcome;
    turn.end(outcome.kind === 'failed' ? { ...outcome, graceMs: RECOVERY_MS } : outcome);
  }

  onRefusal(): void {
    this.#interrupted = true;
  }

  finish(turn: TurnHandle): void {
    // Some models finish a tool call with `stop`, so a refused call can look like a completion.
    const isCutShort = this.#interrupted && (this.#outcome === undefined || this.#outcome.kind === 'completed');
    if (this.stopping || isCutShort) turn.stop();
    else if (this.#outcome) turn.end(this.#outcome);
    else turn.idle();
  }

  #activity(): Activity {
    return this.#tools.size > 0 ? 'using_tools' : 'streaming';
  }
}
