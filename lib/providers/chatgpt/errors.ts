import type { FailureReason } from '../../model/vocabulary';
import { jsonBody } from '../../wire/json';
import { isSuccess, reasonForStatus, retryAfter } from '../shared/http';
import { dig, listAt, lookUp, numberAt, textAt, timeAt } from '../shared/json';
import type { ResponseHead, ResponseReader } from '../types';

export interface Failure {
  reason: FailureReason;
  resetAt?: number;
}

const CODES: Record<string, FailureReason> = {
  token_expired: 'auth',
  model_cap_exceeded: 'rate_limit',
  usage_limit: 'rate_limit',
  work_usage_limit_exceeded: 'rate_limit',
  message_length_exceeds_limit: 'execution',
  conversation_too_large: 'execution',
  conversation_not_found: 'execution',
  conversation_deleted: 'execution',
  history_disabled_conversation_expired: 'execution',
  network_error: 'network',
};

function reasonForCode(code: string | undefined): FailureReason | undefined {
  return lookUp(CODES, code) ?? (/(?:rate|usage)_limit/.test(code ?? '') ? 'rate_limit' : undefined);
}

/** The failure that an event with a truthy `error` tells of. */
export function failureInStream(event: unknown): Failure {
  const codes = [textAt(event, 'error_code'), textAt(event, 'error_reason'), textAt(event, 'error', 'code')];
  return { reason: codes.map(reasonForCode).find(Boolean) ?? 'provider' };
}

function failureInResponse(head: ResponseHead, body: unknown): Failure {
  const seconds = numberAt(body, 'detail', 'clears_in');
  return {
    reason: reasonForCode(textAt(body, 'detail', 'code')) ?? reasonForStatus(head.status),
    resetAt: seconds ? Date.now() + seconds * 1000 : retryAfter(head),
  };
}

/** Leaves a successful response to `reader`. Any other is a failure, whether or not its body arrives. */
export function unlessRefused(
  reader: ResponseReader,
  onRefused: (failure: Failure, code: string | undefined) => void,
): ResponseReader {
  let refusal: ResponseHead | undefined;
  let body: unknown;
  return {
    response(head) {
      if (isSuccess(head)) return reader.response?.(head);
      refusal = head;
      if (!head.contentType.includes('json')) return undefined;
      return jsonBody((value) => {
        body = value;
      });
    },
    closed(how) {
      if (refusal) onRefused(failureInResponse(refusal, body), textAt(body, 'detail', 'code'));
      else reader.closed?.(how);
    },
  };
}

/** When used-up allowances return. The site tells this apart from its errors, and with successful turns too. */
export class Limits {
  private models: { slug: string | undefined; resetAt: number | undefined }[] = [];
  private features: (number | undefined)[] = [];

  note(metadata: unknown): void {
    this.models = listAt(metadata, 'model_limits').map((limit) => ({
      slug: textAt(limit, 'model_slug'),
      resetAt: timeAt(limit, 'resets_after'),
    }));
    const usedUp = listAt(metadata, 'limits_progress').filter((limit) => dig(limit, 'remaining') === 0);
    this.features = [
      ...listAt(metadata, 'blocked_features').map((feature) => timeAt(feature, 'resets_after')),
      ...usedUp.map((limit) => timeAt(limit, 'reset_after')),
    ];
  }

  /** The reset of that model, or else the soonest of any model, or else of any feature. */
  resetFor(model: string | undefined): number | undefined {
    const own = this.models.filter(({ slug }) => slug === model).map(({ resetAt }) => resetAt);
    return soonest(own) ?? soonest(this.models.map(({ resetAt }) => resetAt)) ?? soonest(this.features);
  }
}

function soonest(times: (number | undefined)[]): number | undefined {
  const now = Date.now();
  return times.filter((time): time is number => time !== undefined && time > now).sort((a, b) => a - b)[0];
}
