import type { FailureReason } from '../../model/vocabulary';
import { reasonForStatus } from '../shared/http';
import { dig, lookUp, numberAt } from '../shared/json';

const REASON_BY_CODE: Record<number, FailureReason> = {
  1037: 'rate_limit', // the model's usage limit
  1095: 'rate_limit', // requests too close together
  1050: 'execution', // the model does not fit the chat
  1100: 'execution', // an attachment was refused
};
const HARMLESS_AFTER_AN_ANSWER = 1096;
const SIGNED_OUT_RPC_STATUSES = [7, 16];

/** Unlike most sites, this one answers an expired login with 403 as well as 401. */
function reasonForHttpStatus(status: number): FailureReason {
  return status === 403 ? 'auth' : reasonForStatus(status);
}

export function failureIn(record: unknown, answered: boolean): FailureReason | undefined {
  if (dig(record, 0) === 'er') return reasonForHttpStatus(numberAt(record, 5) ?? 500);
  if (dig(record, 0) !== 'wrb.fr') return undefined;
  const code = numberAt(record, 5, 2, 0, 1, 0);
  if (code === HARMLESS_AFTER_AN_ANSWER && answered) return undefined;
  if (code !== undefined) return lookUp(REASON_BY_CODE, code) ?? 'provider';
  const status = numberAt(record, 5, 0);
  if (!status) return undefined;
  return SIGNED_OUT_RPC_STATUSES.includes(status) ? 'auth' : 'provider';
}
