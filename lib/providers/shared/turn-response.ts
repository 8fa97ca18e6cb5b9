import type { FailureReason } from '../../model/vocabulary';
import type { Sink } from '../../wire/sink';
import { textBody } from '../../wire/whole';
import type { Closure, ResponseHead, ResponseReader, TurnHandle } from '../types';
import { isSuccess, reasonForStatus, retryAfter } from './http';

export interface TurnResponse {
  /** Reads a successful response. */
  body(head: ResponseHead): Sink;
  /** What the body of a failing response says, where it says more than its status. */
  reasonInBody?(text: string): FailureReason | undefined;
  reasonForStatus?(status: number): FailureReason;
  /** Not called after a failing status. */
  closed?(how: Closure): void;
}

/** Reads the response to a send. A failing status fails the turn, even if its body is cut or never read. */
export function readTurnResponse(turn: TurnHandle, site: TurnResponse): ResponseReader {
  let refusal: ResponseHead | undefined;
  let stated: FailureReason | undefined;
  return {
    response(head) {
      if (isSuccess(head)) return site.body(head);
      refusal = head;
      const { reasonInBody } = site;
      if (!reasonInBody) return undefined;
      return textBody((text) => {
        stated = reasonInBody(text);
      });
    },
    closed(how) {
      if (!refusal) return site.closed?.(how);
      const byStatus = (site.reasonForStatus ?? reasonForStatus)(refusal.status);
      // A body that only blames the provider says less than a 401 or a 429.
      const reason = stated === undefined || (stated === 'provider' && byStatus !== 'execution') ? byStatus : stated;
      turn.fail(reason, reason === 'rate_limit' ? { resetAt: retryAfter(refusal) } : {});
    },
  };
}
