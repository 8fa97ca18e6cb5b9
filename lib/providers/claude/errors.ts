import type { FailureReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { reasonForStatus } from '../shared/http';
import { dig, lookUp, textAt, timeAt } from '../shared/json';
import { failed } from '../shared/outcome';
import { readSendResponse } from '../shared/send-response';
import type { Failure, ResponseHead, ResponseReader, TurnHandle } from '../types';
import { RETRY_GRACE_MS } from './outcomes';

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
    return failed(reason, { resetAt });
  }
  const isRetried = head ? head.status >= 500 : named === undefined;
  return failed(reason, isRetried ? { graceMs: RETRY_GRACE_MS } : {});
}

/** Reads the response to a send. `stream` reads a successful one, where the reply comes in it. */
export function readSend(
  turn: Pick<TurnHandle, 'end'>,
  stream: () => Sink | undefined = () => undefined,
): Required<ResponseReader> {
  return readSendResponse(turn, {
    stream,
    body: (error, head) => (head.status === DUPLICATE_SEND ? null : failureOf(error, head)),
    closed(how, head) {
      if (!head && how === 'failed') turn.end(failed('network', { graceMs: RETRY_GRACE_MS }));
    },
  });
}
