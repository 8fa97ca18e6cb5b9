import { isSuccess } from '../shared/http';
import { dig, listAt, lookUp, numberAt, textAt } from '../shared/json';
import { type Failure, RENEWABLE_LOGIN, reportFailure } from '../shared/stream-or-json';
import type { ResponseHead, TurnHandle } from '../types';

const HOUR_MS = 3_600_000;

/** By lower-case code. Any other is the provider's, even `quota_limit`, which means that the service is busy. */
const FAILURES: Record<string, Failure> = {
  unauthorized: RENEWABLE_LOGIN,
  ratelimited: { reason: 'rate_limit' },
  data_inspection_failed: { reason: 'policy' },
  invalid_input: { reason: 'execution' },
  bad_request: { reason: 'execution' },
  chat_in_progress: { reason: 'execution' },
};

export function failureOf(error: unknown): Failure {
  const failure = lookUp(FAILURES, textAt(error, 'code')?.toLowerCase()) ?? { reason: 'provider' };
  const hours = failure.reason === 'rate_limit' && numberAt(error, 'num');
  return hours ? { ...failure, resetAt: Date.now() + hours * HOUR_MS } : failure;
}

/** The daily image limit comes as an ordinary finished answer with an upgrade offer. */
export function isQuotaNotice(part: unknown): boolean {
  return dig(part, 'extra', 'update_member') === true;
}

/** How to report a body that came in place of a reply, if it is a refusal. */
export function refusalOf(body: unknown, head: ResponseHead): ((turn: TurnHandle) => void) | undefined {
  const isCheckPage = isSuccess(head) && head.contentType === 'text/html';
  if (isCheckPage || listAt(body, 'ret').includes('FAIL_SYS_USER_VALIDATE')) return askForHumanCheck;
  if (dig(body, 'success') !== false) return undefined;
  return (turn) => reportFailure(turn, failureOf(dig(body, 'data')));
}

function askForHumanCheck(turn: TurnHandle): void {
  turn.ask('sign_in');
  turn.release();
}
