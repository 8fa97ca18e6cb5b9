import type { Sink } from './sink';
import { textSink } from './text';
import { TextBuffer } from './text-buffer';

/** Lines that end in LF or CRLF. Blank ones are skipped, and the last needs no ending. */
export function lines(onLine: (line: string) => void): Sink {
  return everyLine((line) => {
    if (line.trim() !== '') onLine(line);
  });
}

/** Blank lines too. What follows the last line ending, even if it is nothing, is the last line. */
export function everyLine(onLine: (line: string) => void, onEnd?: () => void): Sink {
  const partial = new TextBuffer('line');

  function finishLine(rest: string): void {
    const line = partial.take(rest);
    onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }

  return textSink(
    (text) => {
      let start = 0;
      for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', start)) {
        finishLine(text.slice(start, end));
        start = end + 1;
      }
      partial.add(text.slice(start));
    },
    () => {
      finishLine('');
      onEnd?.();
    },
  );
}
