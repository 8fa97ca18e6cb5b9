/** An entry is one turn. Stream events and history describe it with the same fields. */

import type { FailureReason, Phase } from '../../model/vocabulary';
import { dig, textAt } from '../shared/json';
import { COMPLETED, failed, STOPPED } from '../shared/outcome';
import type { Outcome } from '../types';

export function statusOf(entry: unknown): string | undefined {
  return textAt(entry, 'status')?.toUpperCase();
}

/** Takes a request's `params` too. Research and Computer tasks may be silent for long. */
export function phaseOf(entry: unknown): Phase {
  const isLong =
    dig(entry, 'search_mode') === 'RESEARCH' ||
    dig(entry, 'model_preference') === 'pplx_alpha' ||
    textAt(entry, 'mode')?.toLowerCase() === 'asi';
  return isLong ? 'background' : 'streaming';
}

export function failureIn(entry: unknown): FailureReason | undefined {
  // The login wall is worded as an answer, and ends like one.
  if (dig(entry, 'upsell_information', 'name') === 'fraud_authwall_upsell') return 'auth';
  const code = textAt(entry, 'error_code');
  if (code?.includes('RATE_LIMIT')) return 'rate_limit';
  if (code === 'INVALID_MODEL_SELECTION') return 'execution';
  return statusOf(entry) === 'FAILED' ? 'provider' : undefined;
}

/** Undefined while the entry is open. `final` and `text_completed` turn true one event before the end. */
export function outcomeOf(entry: unknown): Outcome | undefined {
  const failure = failureIn(entry);
  if (failure) return failed(failure);
  if (statusOf(entry) !== 'COMPLETED' || dig(entry, 'final_sse_message') === false) return undefined;
  return dig(entry, 'text_completed') === false ? STOPPED : COMPLETED;
}
