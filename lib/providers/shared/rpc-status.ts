import type { FailureReason } from '../../model/vocabulary';
import { lookUp } from './json';

const REASON_BY_CODE: Record<number, FailureReason> = {
  3: 'execution', // invalid argument
  5: 'execution', // not found
  8: 'rate_limit', // resource exhausted
  16: 'auth', // unauthenticated; 7, permission denied, is no proof of being signed out
};

/** What a `google.rpc.Status` code other than 0 means. */
export function reasonForRpcCode(code: unknown): FailureReason {
  return lookUp(REASON_BY_CODE, code) ?? 'provider';
}
