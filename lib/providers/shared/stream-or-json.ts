import type { FailureReason } from '../../model/vocabulary';
import { jsonBody } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import type { ResponseHead, ResponseReader, TurnHandle } from '../types';
import { isSuccess, reasonForStatus, retryAfter } from './http';

export interface Failure {
  reason: FailureReason;
  resetAt?: number;
  graceMs?: number;
}

/** For a page that renews its login and sends again by itself, which makes one refusal routine. */
export const RENEWABLE_LOGIN: Failure = { reason: 'auth', graceMs: 10_000 };

export function reportFailure(turn: TurnHandle, { reason, ...options }: Failure): void {
  turn.fail(reason, options);
}

interface Readers {
  stream(): Sink | undefined;
  /** Any other body, undefined when it is not JSON. Returns whether it said what became of the turn. */
  json(body: unknown, head: ResponseHead): boolean;
  /** What a 401 means when its body does not say. */
  unauthorized?: Failure;
}

export function isStream(head: ResponseHead): boolean {
  return isSuccess(head) && head.contentType !== 'application/json' && head.contentType !== 'text/html';
}

/** Reads the response to a send, which is a stream or else one JSON value. An unexplained error status fails the turn. */
export function streamOrJson(turn: TurnHandle, readers: Readers): ResponseReader {
  let unexplained: Failure | undefined;
  return {
    response(head) {
      if (isStream(head)) return readers.stream();
      if (!isSuccess(head)) unexplained = (head.status === 401 && readers.unauthorized) || failureOfStatus(head);
      return jsonBody((body) => {
        if (readers.json(body, head)) unexplained = undefined;
      });
    },
    closed() {
      if (unexplained) reportFailure(turn, unexplained);
    },
  };
}

function failureOfStatus(head: ResponseHead): Failure {
  const reason = reasonForStatus(head.status);
  return { reason, resetAt: reason === 'rate_limit' ? retryAfter(head) : undefined };
}
