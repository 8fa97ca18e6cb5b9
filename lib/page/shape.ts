import { MAX_SHAPE_LENGTH } from '../messages/limits';

/** Protocol words are plain identifiers. Ids hold digits and text holds spaces, so neither passes. */
const PROTOCOL_WORD = /^[a-z][a-zA-Z_.:-]{0,39}$/;
const TYPE_KEYS = ['type', 'event', 'kind'];

/** The outline of an event for a diagnostic report: its top-level keys and its type, with no other value. */
export function shapeOf(event: unknown): string {
  if (event instanceof Uint8Array) return 'bytes';
  if (Array.isArray(event)) return `array(${event.length})`;
  if (typeof event !== 'object' || event === null) return event === undefined ? 'malformed' : typeof event;
  const fields = Object.entries(event).map(([key, value]) => {
    if (!PROTOCOL_WORD.test(key)) return '?';
    return TYPE_KEYS.includes(key) && typeof value === 'string' && PROTOCOL_WORD.test(value) ? `${key}=${value}` : key;
  });
  return `{${[...new Set(fields)].sort().join(',')}}`.slice(0, MAX_SHAPE_LENGTH);
}
