import { dig, lookUp, textAt } from '../shared/json';
import { type Failure, RENEWABLE_LOGIN } from '../shared/stream-or-json';

const BY_REASON: Record<string, Failure> = {
  REASON_INVALID_AUTH_TOKEN: RENEWABLE_LOGIN,
  REASON_QUOTA_EXCEEDED: { reason: 'rate_limit' },
  REASON_COMPLETION_OVERLOADED: { reason: 'provider' },
};

const BY_CODE: Record<string, Failure> = {
  unauthenticated: RENEWABLE_LOGIN,
  resource_exhausted: { reason: 'rate_limit' },
  invalid_argument: { reason: 'execution' },
};

/** How the encoded detail starts when the service has too many users. Its code is the same as a quota's. */
const OVERLOADED_DETAIL = 'CHU';

/** A Connect error object. */
export function failureOf(error: unknown): Failure | undefined {
  const code = textAt(error, 'code');
  if (!code) return undefined;
  const detail = dig(error, 'details', 0);
  if (textAt(detail, 'value')?.startsWith(OVERLOADED_DETAIL)) return { reason: 'provider' };
  return lookUp(BY_REASON, dig(detail, 'debug', 'reason')) ?? lookUp(BY_CODE, code) ?? { reason: 'provider' };
}

export function failureInBlock(block: unknown): Failure | undefined {
  const exception = dig(block, 'exception');
  if (!exception) return undefined;
  return lookUp(BY_REASON, dig(exception, 'error', 'reason')) ?? { reason: 'provider' };
}
