import type { AskReason, FailureReason } from '../../model/vocabulary';
import type { Failure, MaybeId, Outcome } from '../types';

export const COMPLETED: Outcome = { kind: 'completed' };
/** The reply was cut at its output limit, and the site offers no way to continue it. */
export const TRUNCATED: Outcome = { kind: 'completed', truncated: true };
export const STOPPED: Outcome = { kind: 'stopped' };

export function failed(reason: FailureReason, details?: Pick<Failure, 'resetAt' | 'graceMs'>): Failure {
  return { kind: 'failed', reason, ...details };
}

export function asking(reason: AskReason, id?: MaybeId, tool?: unknown): Outcome {
  return { kind: 'asking', reason, id, tool };
}

/** For a page that renews its login and sends again by itself, which makes one 401 routine. */
export const RENEWABLE_LOGIN: Failure = failed('auth', { graceMs: 10_000 });
