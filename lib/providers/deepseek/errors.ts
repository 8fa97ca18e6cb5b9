import type { FailureReason } from '../../model/vocabulary';
import { dig, lookUp, numberAt, timeAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Failure } from '../types';

const FINISH_REASONS: Record<string, FailureReason> = {
  rate_limit_reached: 'rate_limit',
  parallel_chat_limit: 'rate_limit',
  input_exceeds_limit: 'execution',
  context_length_exceeded: 'execution',
};

const CODES: Record<number, FailureReason> = {
  3: 'execution', // the chat holds too many messages
  15: 'rate_limit', // the thinking quota
  40003: 'auth',
  40029: 'policy', // the address is restricted
  40300: 'provider', // the request check failed
  40301: 'provider',
};

/** A `hint` or `toast` event. Timeouts and busy models are the provider's, as is any reason that is not listed. */
export function reasonOfNotice(notice: unknown): FailureReason | undefined {
  if (dig(notice, 'type') !== 'error') return undefined;
  return lookUp(FINISH_REASONS, dig(notice, 'finish_reason')) ?? 'provider';
}

/** The outer code is about the request, and the inner one about the chat. Zero is success. */
export function codeOf(body: unknown): number | undefined {
  return numberAt(body, 'code') || numberAt(body, 'data', 'biz_code') || undefined;
}

/** JSON that came in place of a stream. */
export function refusalOf(body: unknown): Failure | undefined {
  const details = dig(body, 'data', 'biz_data');
  // The code for a suspension differs by endpoint.
  if (dig(details, 'is_muted')) return failed('policy', { resetAt: timeAt(details, 'mute_until') });
  const code = codeOf(body);
  return code ? failed(lookUp(CODES, code) ?? 'execution') : undefined;
}
