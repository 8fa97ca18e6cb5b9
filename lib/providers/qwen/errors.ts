import { isSuccess } from '../shared/http';
import { dig, listAt, lookUp, numberAt, textAt } from '../shared/json';
import { asking, failed, RENEWABLE_LOGIN } from '../shared/outcome';
import type { Failure, Outcome, ResponseHead } from '../types';

const HOUR_MS = 3_600_000;

/** By lower-case code. Any other is the provider's, even `quota_limit`, which means that the service is busy. */
const FAILURES: Record<string, Failure> = {
  unauthorized: RENEWABLE_LOGIN,
  ratelimited: failed('rate_limit'),
  data_inspection_failed: failed('policy'),
  invalid_input: failed('execution'),
  bad_request: failed('execution'),
  chat_in_progress: failed('execution'),
};

export function failureOf(error: unknown): Failure {
  const failure = lookUp(FAILURES, textAt(error, 'code')?.toLowerCase()) ?? failed('provider');
  const hours = failure.reason === 'rate_limit' && numberAt(error, 'num');
  return hours ? { ...failure, resetAt: Date.now() + hours * HOUR_MS } : failure;
}

/** The daily image limit comes as an ordinary finished answer with an upgrade offer. */
export function isQuotaNotice(part: unknown): boolean {
  return dig(part, 'extra', 'update_member') === true;
}

/** The outcome of a body that came in place of a reply, if it is a refusal or a human check. */
export function refusalOf(body: unknown, head: ResponseHead): Outcome | undefined {
  const isCheckPage = isSuccess(head) && head.contentType === 'text/html';
  if (isCheckPage || listAt(body, 'ret').includes('FAIL_SYS_USER_VALIDATE')) return asking('sign_in');
  return dig(body, 'success') === false ? failureOf(dig(body, 'data')) : undefined;
}
