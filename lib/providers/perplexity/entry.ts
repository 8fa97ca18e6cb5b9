/** An entry is one turn. Stream events and history describe it with the same fields. */

import type { FailureReason, Phase } from '../../model/vocabulary';
import { dig, textAt } from '../shared/json';
import { COMPLETED, failed, STOPPED } from '../shared/outcome';
import type { Outcome, ThreadDetails } from '../types';

export function statusOf(entry: unknown): string | undefined {
  return textAt(entry, 'status')?.toUpperCase();
}

/** Takes a request's `params` too. */
export function isComputerTask(entry: unknown): boolean {
  const modes = ['mode', 'search_mode'].map((key) => textAt(entry, key)?.toLowerCase());
  const model = textAt(entry, 'display_model') ?? textAt(entry, 'model_preference');
  return modes.includes('asi') || Boolean(model?.startsWith('pplx_asi'));
}

/** Takes a request's `params` too. Research and Computer tasks may be silent for long. */
export function phaseOf(entry: unknown): Phase {
  const isResearch = dig(entry, 'search_mode') === 'RESEARCH' || dig(entry, 'model_preference') === 'pplx_alpha';
  return isResearch || isComputerTask(entry) ? 'background' : 'streaming';
}

/** `id` is the one in the thread's address. Whether `/search/<id>` opens a Computer task is not known. */
export function detailsOf(entry: unknown, id: string | null): ThreadDetails {
  const path = id && isComputerTask(entry) ? `/computer/tasks/${id}` : undefined;
  return { title: textAt(entry, 'thread_title'), path };
}

export function failureIn(entry: unknown): FailureReason | undefined {
  // The login wall is worded as an answer, and ends like one.
  if (dig(entry, 'upsell_information', 'name') === 'fraud_authwall_upsell') return 'auth';
  const code = textAt(entry, 'error_code');
  // A Computer task is `BLOCKED` when the account has no credits.
  if (code?.includes('RATE_LIMIT') || statusOf(entry) === 'BLOCKED') return 'rate_limit';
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
