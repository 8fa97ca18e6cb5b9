import type { FailureReason } from '../../model/vocabulary';
import { jsonBody, parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { isSuccess, reasonForStatus, retryAfter } from '../shared/http';
import { dig, lookUp, textAt, timeAt } from '../shared/json';
import type { Closure, ResponseHead, ResponseReader } from '../types';
import { type Failure, failed, RETRY_GRACE_MS } from './verdict';

/** The site already has this send, which the page repeated. The first one goes on. */
const DUPLICATE_SEND = 409;

/** By an error's code, or else its type. */
const REASONS: Record<string, FailureReason> = {
  account_session_invalid: 'auth',
  authentication_error: 'auth',
  rate_limit_error: 'rate_limit',
  concurrent_limit_reached: 'rate_limit',
  billing_error: 'rate_limit',
  model_not_available: 'provider',
  permission_error: 'provider',
  chat_conversation_not_found: 'execution',
  not_found_error: 'execution',
  invalid_request_error: 'execution',
};

export function reasonForCode(code: unknown): FailureReason | undefined {
  return lookUp(REASONS, code);
}

/** Reads an error body, which comes with a failing status or, with no `head`, as an event in a stream. */
export function failureOf(body: unknown, head?: ResponseHead): Failure {
  const error = dig(body, 'error');
  const named = reasonForCode(dig(error, 'details', 'error_code')) ?? reasonForCode(dig(error, 'type'));
  const reason = named ?? (head ? reasonForStatus(head.status) : 'provider');
  if (reason === 'rate_limit') {
    // The limit's details are JSON inside the message string.
    const resetAt = timeAt(parseJson(textAt(error, 'message')), 'resetsAt');
    return failed(reason, { resetAt: resetAt ?? (head && retryAfter(head)) });
  }
  const isRetried = head ? head.status >= 500 : named === undefined;
  return failed(reason, isRetried ? { graceMs: RETRY_GRACE_MS } : {});
}

export interface SendListener {
  accepted?(): Sink | undefined;
  refused(failure: Failure): void;
}

/** Reads the answer to a send. A failing status is a failure even if its body is cut or never read. */
export function readSend(listener: SendListener): Required<ResponseReader> {
  let answer: ResponseHead | undefined;
  let errorBody: unknown;
  return {
    response(head: ResponseHead): Sink | undefined {
      answer = head;
      if (isSuccess(head)) return listener.accepted?.();
      return jsonBody((body) => {
        errorBody = body;
      });
    },
    closed(how: Closure): void {
      if (!answer) {
        if (how === 'failed') listener.refused(failed('network', { graceMs: RETRY_GRACE_MS }));
      } else if (!isSuccess(answer) && answer.status !== DUPLICATE_SEND) listener.refused(failureOf(errorBody, answer));
    },
  };
}
