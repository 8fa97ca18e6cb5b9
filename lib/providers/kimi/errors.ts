import { dig, lookUp, textAt } from '../shared/json';
import { failed, RENEWABLE_LOGIN } from '../shared/outcome';
import type { Failure } from '../types';

const BY_REASON: Record<string, Failure> = {
  REASON_INVALID_AUTH_TOKEN: RENEWABLE_LOGIN,
  REASON_QUOTA_EXCEEDED: failed('rate_limit'),
  REASON_COMPLETION_OVERLOADED: failed('provider'),
};

const BY_CODE: Record<string, Failure> = {
  unauthenticated: RENEWABLE_LOGIN,
  resource_exhausted: failed('rate_limit'),
  invalid_argument: failed('execution'),
};

/** How the encoded detail starts when the service has too many users. Its code is the same as a quota's. */
const OVERLOADED_DETAIL = 'CHU';

/** A Connect error object. */
export function failureOf(error: unknown): Failure | undefined {
  const code = textAt(error, 'code');
  if (!code) return undefined;
  const detail = dig(error, 'details', 0);
  if (textAt(detail, 'value')?.startsWith(OVERLOADED_DETAIL)) return failed('provider');
  return lookUp(BY_REASON, dig(detail, 'debug', 'reason')) ?? lookUp(BY_CODE, code) ?? failed('provider');
}

export function failureInBlock(block: unknown): Failure | undefined {
  const exception = dig(block, 'exception');
  if (!exception) return undefined;
  return lookUp(BY_REASON, dig(exception, 'error', 'reason')) ?? failed('provider');
}
