import { numberAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Failure } from '../types';

const MESSAGE_LIMIT = 6200;

export function limitOf(error: unknown): Failure | undefined {
  const seconds = numberAt(error, 'retryAfterSeconds');
  if (seconds) return failed('rate_limit', { resetAt: Date.now() + seconds * 1000 });
  return numberAt(error, 'internalCode') === MESSAGE_LIMIT ? failed('rate_limit') : undefined;
}
