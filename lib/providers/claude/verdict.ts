import type { FailureReason } from '../../model/vocabulary';
import type { TurnHandle } from '../types';

/** The page retries an overload, a server error or a broken connection by itself, for about this long. */
export const RETRY_GRACE_MS = 30_000;

/** The id of the ask that a Continue button stands for. A turn has one at most. */
export const CONTINUE_ASK = 'continue';

export interface Failure {
  kind: 'failed';
  reason: FailureReason;
  resetAt?: number;
  graceMs?: number;
}

/** How a reply ended, whichever transport told of it. */
export type Verdict = { kind: 'finished'; holdMs?: number } | { kind: 'cut_short' } | { kind: 'stopped' } | Failure;

export const FINISHED: Verdict = { kind: 'finished' };
export const CUT_SHORT: Verdict = { kind: 'cut_short' };
export const STOPPED: Verdict = { kind: 'stopped' };

/** The end of background work usually wakes the model for a last word, which takes this completion back. */
export const FINISHED_UNLESS_WOKEN: Verdict = { kind: 'finished', holdMs: 5000 };

export function failed(reason: FailureReason, details?: Pick<Failure, 'resetAt' | 'graceMs'>): Failure {
  return { kind: 'failed', reason, ...details };
}

export function announce(turn: TurnHandle, verdict: Verdict): void {
  if (verdict.kind === 'stopped') turn.stop();
  else if (verdict.kind === 'failed') turn.fail(verdict.reason, { resetAt: verdict.resetAt, graceMs: verdict.graceMs });
  else if (verdict.kind === 'finished') turn.complete({ holdMs: verdict.holdMs });
  else {
    // The ask goes first, so that the turn is never finished even for a moment.
    turn.ask('continue', { id: CONTINUE_ASK });
    turn.complete();
  }
}
