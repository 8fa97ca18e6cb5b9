import type { FailureReason } from '../../model/vocabulary';
import { reasonForStatus } from '../shared/http';
import { dig, lookUp, numberAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Failure } from '../types';

const REASON_BY_CODE: Record<number, FailureReason> = {
  1037: 'rate_limit', // the model's usage limit
  1095: 'rate_limit', // requests too close together
  1050: 'execution', // the model does not fit the chat
  1100: 'execution', // an attachment was refused
};
const HARMLESS_AFTER_AN_ANSWER = 1096;
const SIGNED_OUT_RPC_STATUSES: unknown[] = [7, 16];

/** Unlike most sites, this one answers an expired login with 403 as well as 401. */
export const SIGNED_OUT_STATUSES: Record<number, Failure> = { 403: failed('auth') };

/** What a `google.rpc.Status` means, by the site's own code in its details where it has one. */
export function reasonOfStatus(status: unknown): FailureReason {
  const code = codeOf(status);
  if (code !== undefined) return lookUp(REASON_BY_CODE, code) ?? 'provider';
  const httpStatus = numberAt(status, 'error', 'code');
  if (httpStatus) return reasonOfHttpStatus(httpStatus);
  return SIGNED_OUT_RPC_STATUSES.includes(dig(status, 0)) ? 'auth' : 'provider';
}

export function failureInRecord(record: unknown, isAnswered: boolean): FailureReason | undefined {
  if (dig(record, 0) === 'er') return reasonOfHttpStatus(numberAt(record, 5) ?? 500);
  const status = dig(record, 0) === 'wrb.fr' ? dig(record, 5) : undefined;
  const code = codeOf(status);
  if (code === HARMLESS_AFTER_AN_ANSWER && isAnswered) return undefined;
  return code !== undefined || numberAt(status, 0) ? reasonOfStatus(status) : undefined;
}

function codeOf(status: unknown): number | undefined {
  return numberAt(status, 2, 0, 1, 0);
}

function reasonOfHttpStatus(status: number): FailureReason {
  return SIGNED_OUT_STATUSES[status]?.reason ?? reasonForStatus(status);
}
