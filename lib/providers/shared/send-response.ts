import { parseRetryAfter } from '../../model/time';
import type { FailureReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { textBody } from '../../wire/whole';
import type { Closure, Failure, Outcome, ResponseHead, ResponseReader, TurnHandle } from '../types';
import { isSuccess, reasonForStatus } from './http';
import { failed } from './outcome';

/** What is particular to a site in the response to its send. */
export interface SendResponse {
  /** Which responses go to `stream`. The default is every 2xx. */
  isStream?(head: ResponseHead): boolean;
  stream(head: ResponseHead): Sink | undefined;
  /**
   * Reads any other response once it has closed. `json` is undefined if the body was cut or is not JSON.
   * Returns the outcome, null if there is none to report, or undefined to leave it to the status.
   */
  body?(json: unknown, head: ResponseHead, text: string): Outcome | null | undefined;
  /** Error statuses that mean something unusual on this site. Null: the turn goes on. */
  statuses?: Record<number, Failure | null>;
  /** Called last. `head` is undefined if no response came. */
  closed?(how: Closure, head: ResponseHead | undefined): void;
}

/**
 * Reads the response to a send. An error status fails the turn even if its body is cut or never read, and a rate limit
 * with no reset time takes that of `Retry-After`.
 */
export function readSendResponse(turn: Pick<TurnHandle, 'end'>, site: SendResponse): Required<ResponseReader> {
  const { isStream = isSuccess } = site;
  let head: ResponseHead | undefined;
  let text = '';
  return {
    response(received) {
      head = received;
      if (isStream(head)) return site.stream(head);
      if (!site.body) return undefined;
      return textBody((whole) => {
        text = whole;
      });
    },
    closed(how) {
      if (head && !isStream(head)) {
        const stated = site.body?.(parseJson(text), head, text);
        const outcome = stated === undefined ? failureOfStatus(head, site) : stated;
        if (outcome) turn.end(withResetTime(outcome, head));
      }
      site.closed?.(how, head);
    },
  };
}

/** An `isStream` for a site that answers a send with a JSON value or a web page when it has no reply to stream. */
export function isStreamType(head: ResponseHead): boolean {
  return isSuccess(head) && head.contentType !== 'application/json' && head.contentType !== 'text/html';
}

/** The failure that a body states, unless it only blames the provider and the status (a 401, a 429) says more. */
export function statedFailure(reason: FailureReason | undefined, head: ResponseHead): Failure | undefined {
  const isVague = reason === 'provider' && reasonForStatus(head.status) !== 'execution';
  return reason === undefined || isVague ? undefined : failed(reason);
}

/** What an error status means, unless its body has stated more. */
export function failureOfResponse(head: ResponseHead, stated?: Failure): Failure {
  return withResetTime(stated ?? failed(reasonForStatus(head.status)), head);
}

function failureOfStatus(head: ResponseHead, { statuses = {} }: SendResponse): Failure | null | undefined {
  if (isSuccess(head)) return null;
  return head.status in statuses ? statuses[head.status] : failed(reasonForStatus(head.status));
}

function withResetTime<Kind extends Outcome>(outcome: Kind, head: ResponseHead): Kind {
  const isLimit = outcome.kind === 'failed' && outcome.reason === 'rate_limit';
  if (!isLimit || outcome.resetAt !== undefined) return outcome;
  return { ...outcome, resetAt: parseRetryAfter(head.header('retry-after'), Date.now()) ?? undefined };
}
