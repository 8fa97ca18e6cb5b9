/** A streamed response is one growing array, `[[message, …], status?]`. A failure alone is `[, status]` or `status`. */
import type { FailureReason } from '../../model/vocabulary';
import { jsonValues } from '../../wire/json-values';
import type { Sink } from '../../wire/sink';
import { textSink } from '../../wire/text';
import { reasonForRpcCode } from '../shared/rpc-status';
import type { TurnHandle } from '../types';

export interface MessageReader {
  message(message: unknown): void;
  /** The array closed, whole and with no error status. */
  closed(): void;
}

/** Matches at the start of the body, or just after its last message. */
const STATUS = /^\s*(?:\[|(?:\]|\[\s*(?:null|\[\s*\])?)\s*,\s*\[)\s*([1-9]\d*)\s*[,\]]/;
const STATUS_WITHIN_CHARS = 64;

export function failureIn(text: string): FailureReason | undefined {
  const code = STATUS.exec(text)?.[1];
  return code ? reasonForRpcCode(code) : undefined;
}

export function messages(turn: TurnHandle, reader: MessageReader): Sink {
  let afterLastMessage = '';
  let wellFormed = true;
  const values = jsonValues(
    2,
    (value, [member]) => {
      if (member !== 0) return;
      afterLastMessage = '';
      wellFormed &&= value !== undefined;
      reader.message(value);
    },
    () => {
      const failure = failureIn(afterLastMessage);
      if (failure) turn.fail(failure);
      else if (wellFormed) reader.closed();
    },
  );
  // The status lies a level above the messages. Feeding the text bracket by bracket shows just where they end.
  function feed(text: string): void {
    for (let from = 0, to = 0; from < text.length; from = to) {
      to = text.indexOf(']', from) + 1 || text.length;
      const piece = text.slice(from, to);
      if (afterLastMessage.length < STATUS_WITHIN_CHARS) afterLastMessage += piece.slice(0, STATUS_WITHIN_CHARS);
      values.push(piece);
    }
  }
  return textSink(feed, () => values.end());
}
