import type { FailureReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import { dig, lookUp, textAt } from '../shared/json';

const TYPES: Record<string, FailureReason> = {
  no_user_key: 'auth',
  expired_user_key: 'auth',
  invalid_user_key: 'auth',
  token_balance: 'rate_limit',
  model_rate_limit: 'rate_limit',
  INPUT_LENGTH: 'execution',
  moderation: 'policy',
  ban: 'policy',
};

/** The text of an error may itself be JSON with a `type`. */
export function knownReason(failure: unknown): FailureReason | undefined {
  const inner = parseJson(textAt(failure, 'error') ?? textAt(failure, 'text'));
  return lookUp(TYPES, dig(inner, 'type')) ?? lookUp(TYPES, dig(failure, 'type'));
}
