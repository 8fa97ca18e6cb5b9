import { latch } from './latch';
import type { Sink } from './sink';

const BYTE_ORDER_MARK = 0xfeff;
const STREAM = { stream: true };
const wholeDecoder = new TextDecoder();

export function toText(data: string | Uint8Array): string {
  return typeof data === 'string' ? data : wholeDecoder.decode(data);
}

/** The base of every text framer: decodes UTF-8 that is split anywhere, and drops a leading byte order mark. */
export function textSink(onText: (text: string) => void, onEnd: () => void): Sink {
  let decoder: TextDecoder | undefined;
  let atStart = true;

  function deliver(text: string): void {
    if (text === '') return;
    const marked = atStart && text.charCodeAt(0) === BYTE_ORDER_MARK;
    atStart = false;
    onText(marked ? text.slice(1) : text);
  }

  return latch({
    push(chunk: Uint8Array | string): void {
      if (typeof chunk === 'string') {
        deliver(chunk);
        return;
      }
      decoder ??= new TextDecoder('utf-8', { ignoreBOM: true });
      deliver(decoder.decode(chunk, STREAM));
    },
    end(): void {
      if (decoder) deliver(decoder.decode());
      onEnd();
    },
  });
}
