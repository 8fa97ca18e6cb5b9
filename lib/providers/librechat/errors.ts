import type { FailureReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import { dig, lookUp, textAt } from '../shared/json';

const TYPES: Record<string, FailureReason> = {
  no_user_key: 'model_key',
  expired_user_key: 'model_key',
  invalid_user_key: 'model_key',
  token_balance: 'rate_limit',
  model_rate_limit: 'rate_limit',
  message_limit: 'rate_limit',
  concurrent: 'rate_limit',
  tool_call_limit: 'rate_limit',
  INPUT_LENGTH: 'execution',
  empty_messages: 'execution',
  final_context_overflow: 'execution',
  invalid_request_error: 'execution',
  refusal: 'policy',
  moderation: 'policy',
  ban: 'policy',
};

/** The text of an error may itself be JSON with a `type`. */
export function knownReason(failure: unknown): FailureReason | undefined {
  const inner = parseJson(textAt(failure, 'error') ?? textAt(failure, 'text'));
  return lookUp(TYPES, dig(inner, 'type')) ?? lookUp(TYPES, dig(failure, 'type'));
}
