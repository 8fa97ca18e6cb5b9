import { parseJson } from './json';
import { jsonValues } from './json-values';
import { lines } from './lines';
import type { Sink } from './sink';
import { sse } from './sse';
import { textSink } from './text';

const SSE_START = /^(?:data|event|id|retry)?:/;
const MAX_FIELD_LENGTH = 'retry:'.length;

/** Parsed JSON, or else the text itself. */
export function parseEvent(text: string): unknown {
  return parseJson(text) ?? text;
}

/**
 * The events of a body in an unknown format: server-sent events, the members of a JSON array, JSON values back to back,
 * or lines. Its first characters decide, since proxies often drop or change a stream's content type.
 */
export function anyEvents(onEvent: (event: unknown) => void): Sink {
  let start = '';
  let parser: Sink | undefined;

  function choose(): Sink {
    if (SSE_START.test(start)) parser = sse(({ data }) => onEvent(parseEvent(data)));
    else if (/^[[{]/.test(start)) parser = jsonValues(start.startsWith('[') ? 1 : 0, (value) => onEvent(value));
    else parser = lines((line) => onEvent(parseEvent(line)));
    parser.push(start);
    return parser;
  }

  return textSink(
    (text) => {
      if (parser) return parser.push(text);
      start = (start + text).trimStart();
      if (start.length >= MAX_FIELD_LENGTH) choose();
    },
    () => (parser ?? choose()).end(),
  );
}
