/** The error objects of the model APIs. Gateways pass one maker's errors on in another's protocol, so one table has all. */
import type { FailureReason } from '../../../model/vocabulary';
import { reasonForStatus } from '../../shared/http';
import { dig, isObject, listAt, lookUp, numberAt, textAt } from '../../shared/json';
import { failed } from '../../shared/outcome';
import type { Failure } from '../../types';

const REASON_BY_NAME: Record<string, FailureReason> = {
  // OpenAI: `code` or `type`
  invalid_api_key: 'model_key',
  insufficient_quota: 'rate_limit',
  rate_limit_exceeded: 'rate_limit',
  content_filter: 'policy',
  content_policy_violation: 'policy',
  image_content_policy_violation: 'policy',
  bio_policy: 'policy',
  misalignment_policy_violation: 'policy',
  invalid_prompt: 'policy',
  context_length_exceeded: 'execution',
  server_error: 'provider',
  // Anthropic: `type`
  authentication_error: 'model_key',
  billing_error: 'rate_limit',
  rate_limit_error: 'rate_limit',
  not_found_error: 'execution',
  request_too_large: 'execution',
  overloaded_error: 'provider',
  // Google: `status`, or the `reason` of a detail
  API_KEY_INVALID: 'model_key',
  UNAUTHENTICATED: 'model_key',
  RESOURCE_EXHAUSTED: 'rate_limit',
};

/** The most specific name counts. */
function namedReason(error: unknown): FailureReason | undefined {
  const details = listAt(error, 'details').map((detail) => dig(detail, 'reason'));
  const names = [...details, dig(error, 'code'), dig(error, 'type'), dig(error, 'status')];
  return names.map((name) => lookUp(REASON_BY_NAME, name)).find((reason) => reason !== undefined);
}

/** `status` is the response's, where it failed. Some errors carry one as their `code`. */
export function failureOf(error: unknown, status = numberAt(error, 'code') ?? 0): Failure {
  const named = namedReason(error);
  if (named) return failed(named);
  if (status >= 400) return failed(status === 401 ? 'model_key' : reasonForStatus(status));
  return failed(dig(error, 'type') === 'invalid_request_error' ? 'execution' : 'provider');
}

/** `{ error: { message, … } }` with the fields of a model API. A site's own errors seldom have a `type` or a `status`. */
export function isApiError(body: unknown): boolean {
  const error = dig(body, 'error');
  if (!isObject(error) || typeof error.message !== 'string') return false;
  return typeof error.type === 'string' || (typeof error.code === 'number' && typeof error.status === 'string');
}

/** What a failing response says, if its body is a model API's error. Gemini's may come as a list of one. */
export function failureOfBody(json: unknown, status: number): Failure | undefined {
  const body = Array.isArray(json) ? json[0] : json;
  const error = dig(body, 'error');
  const isKnown = isApiError(body) || (textAt(error, 'message') !== undefined && namedReason(error) !== undefined);
  return isKnown ? failureOf(error, status) : undefined;
}
