import { ID_PATTERN, MAX_ID_LENGTH } from '../messages/limits';

/** An id as it may leave the page, or undefined for anything that could be text. */
export function toId(value: unknown): string | undefined {
  const id = typeof value === 'number' && Number.isFinite(value) ? String(value) : value;
  return typeof id === 'string' && id.length <= MAX_ID_LENGTH && ID_PATTERN.test(id) ? id : undefined;
}

/** Unique among tabs. `crypto.randomUUID` is missing on the plain HTTP of many self-hosted sites. */
export function uniqueId(): string {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join('');
}
