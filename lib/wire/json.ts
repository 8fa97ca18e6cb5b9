import type { Sink } from './sink';
import { textBody } from './whole';

/** Undefined when the text is absent or malformed. */
export function parseJson(text: string | undefined): unknown {
  if (!text) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The whole body as JSON, once it has ended: undefined when it is malformed. */
export function jsonBody(onValue: (value: unknown) => void): Sink {
  return { ...textBody((text) => onValue(parseJson(text))), parsed: onValue };
}
