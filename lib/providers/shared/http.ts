import type { FailureReason } from '../../model/vocabulary';
import { jsonBody } from '../../wire/json';
import type { ResponseHead, ResponseReader } from '../types';

export function isSuccess(head: ResponseHead): boolean {
  return head.status >= 200 && head.status < 300;
}

/** What a failing status means when its body says no more. A 403 is a refusal, and no proof of being signed out. */
export function reasonForStatus(status: number): FailureReason {
  if (status === 401) return 'auth';
  if (status === 402 || status === 429) return 'rate_limit';
  if (status === 403 || status === 408 || status >= 500) return 'provider';
  return 'execution';
}

/** Reads a successful JSON response, such as history. A failed read of a record says nothing about any turn. */
export function readRecord(onRecord: (record: unknown) => void): ResponseReader {
  return { response: (head) => (isSuccess(head) ? jsonBody(onRecord) : undefined) };
}

/** An answer to an ask counts once the site has taken it: until then the ask is still on the page. */
export function whenAccepted(onAccepted: () => void): ResponseReader {
  return {
    response(head: ResponseHead): undefined {
      if (isSuccess(head)) onAccepted();
    },
  };
}
