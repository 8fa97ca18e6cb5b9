import type { FailureReason } from '../../model/vocabulary';
import { reasonForStatus } from '../shared/http';
import { dig, listAt, lookUp, numberAt, textAt, timeAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Failure, ResponseHead } from '../types';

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

/** Reads an event whose `error` is truthy. */
export function failureInStream(event: unknown): Failure {
  const codes = [textAt(event, 'error_code'), textAt(event, 'error_reason'), textAt(event, 'error', 'code')];
  return failed(codes.map(reasonForCode).find(Boolean) ?? 'provider');
}

export function failureInResponse(body: unknown, head: ResponseHead): Failure {
  const seconds = numberAt(body, 'detail', 'clears_in');
  const reason = reasonForCode(textAt(body, 'detail', 'code')) ?? reasonForStatus(head.status);
  return failed(reason, { resetAt: seconds ? Date.now() + seconds * 1000 : undefined });
}

/** Quota reset times. The site sends them separately from its errors, and with successful turns too. */
export class Limits {
  #models: { slug: string | undefined; resetAt: number | undefined }[] = [];
  #features: (number | undefined)[] = [];

  note(metadata: unknown): void {
    this.#models = listAt(metadata, 'model_limits').map((limit) => ({
      slug: textAt(limit, 'model_slug'),
      resetAt: timeAt(limit, 'resets_after'),
    }));
    const usedUp = listAt(metadata, 'limits_progress').filter((limit) => dig(limit, 'remaining') === 0);
    this.#features = [
      ...listAt(metadata, 'blocked_features').map((feature) => timeAt(feature, 'resets_after')),
      ...usedUp.map((limit) => timeAt(limit, 'reset_after')),
    ];
  }

  /** The reset of that model, or else the soonest of any model, or else of any feature. */
  resetFor(model: string | undefined): number | undefined {
    const own = this.#models.filter(({ slug }) => slug === model).map(({ resetAt }) => resetAt);
    return soonest(own) ?? soonest(this.#models.map(({ resetAt }) => resetAt)) ?? this.featureReset();
  }

  featureReset(): number | undefined {
    return soonest(this.#features);
  }
}

function soonest(times: (number | undefined)[]): number | undefined {
  const now = Date.now();
  return times.filter((time): time is number => time !== undefined && time > now).sort((a, b) => a - b)[0];
}
