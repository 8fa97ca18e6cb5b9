import { numberAt } from '../shared/json';
import type { Failure } from '../shared/stream-or-json';

const MESSAGE_LIMIT = 6200;

export function limitOf(error: unknown): Failure | undefined {
  const seconds = numberAt(error, 'retryAfterSeconds');
  if (seconds) return { reason: 'rate_limit', resetAt: Date.now() + seconds * 1000 };
  return numberAt(error, 'internalCode') === MESSAGE_LIMIT ? { reason: 'rate_limit' } : undefined;
}
