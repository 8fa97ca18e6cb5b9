import type { Sink } from './sink';
import { textSink } from './text';
import { TextBuffer } from './text-buffer';

/** The whole body as text, once it has ended. */
export function textBody(onText: (text: string) => void): Sink {
  const body = new TextBuffer('body');
  return textSink(
    (text) => body.add(text),
    () => onText(body.take()),
  );
}
