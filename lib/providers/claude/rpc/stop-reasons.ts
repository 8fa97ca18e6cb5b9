/** The RPC schema's stop reasons and errors. Numbers are as of 2026-10. */
import type { Message } from '../../../wire/protobuf';
import { lookUp } from '../../shared/json';
import { COMPLETED, failed, STOPPED } from '../../shared/outcome';
import type { Outcome } from '../../types';
import { CUT_SHORT, RETRY_GRACE_MS } from '../outcomes';

const ERROR = { retryable: 4, rateLimit: 5, invalidRequest: 7, authentication: 8, notFound: 10, api: 11 };
const MESSAGE_LIMIT_EXCEEDED = 2;

/** Left out, since the turn goes on: tool use (3), a pause (7), and giving way to a queued message (13, 14). */
const STOP_REASONS: Record<number, Outcome> = {
  1: COMPLETED, // end of turn
  2: CUT_SHORT, // max tokens
  4: failed('policy'), // refusal
  5: COMPLETED, // stop sequence
  6: failed('policy'), // prompt injection risk
  8: failed('execution'), // conversation too long
  9: failed('execution'), // context window exceeded
  10: STOPPED,
  11: failed('provider'), // error
  12: CUT_SHORT, // tool use limit
  15: COMPLETED, // declined to reply
};

const ERROR_CLASSES: [Outcome, number[]][] = [
  // Rate limit, spend limit, credits required, too many chats at once.
  [failed('rate_limit'), [1, 12, 13, 20]],
  // Authentication failed, sign-in required, device verification.
  [failed('auth'), [3, 23, 24]],
  // Content filter.
  [failed('policy'), [11]],
  // Not found, invalid, too large, context exceeded, stopped, turn limit, interrupted, workspace, refused, mode.
  [failed('execution'), [5, 6, 7, 8, 16, 17, 19, 21, 22, 26]],
  // Max output tokens.
  [CUT_SHORT, [15]],
];

/** Any other class, such as an overload or a lost worker, is the provider's fault. */
export function outcomeOfClass(errorClass: number | undefined): Outcome {
  return ERROR_CLASSES.find(([, classes]) => classes.includes(errorClass ?? 0))?.[0] ?? failed('provider');
}

/** An error's class says more than the stop reason: a prompt that is too long can come as a refusal. */
export function outcomeOfStop(stopReason: number | undefined, errorClass: number | undefined): Outcome | undefined {
  const outcome = lookUp(STOP_REASONS, stopReason);
  return outcome?.kind === 'failed' && errorClass ? outcomeOfClass(errorClass) : outcome;
}

export function outcomeOfError(error: Message | undefined): Outcome {
  const invalid = error?.message(ERROR.invalidRequest);
  if (error?.has(ERROR.rateLimit) || invalid?.has(MESSAGE_LIMIT_EXCEEDED)) {
    const seconds = error?.message(ERROR.rateLimit)?.number(1);
    return failed('rate_limit', { resetAt: seconds ? Date.now() + seconds * 1000 : undefined });
  }
  if (error?.has(ERROR.authentication)) return failed('auth');
  if (invalid || error?.has(ERROR.notFound)) return failed('execution');
  const outcome = outcomeOfClass(error?.message(ERROR.api)?.number(1));
  const isRetried = outcome.kind === 'failed' && outcome.reason === 'provider' && error?.number(ERROR.retryable);
  return isRetried ? { ...outcome, graceMs: RETRY_GRACE_MS } : outcome;
}
