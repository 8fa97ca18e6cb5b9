/** The messages of `GenerateContent`, which serves text, images and speech. */

import type { FailureReason } from '../../model/vocabulary';
import { dig, listAt, numberAt } from '../shared/json';
import { asking, COMPLETED, TRUNCATED } from '../shared/outcome';
import type { Exchange, Outcome, TurnHandle } from '../types';
import type { MessageReader } from './messages';

const ANSWERED: Record<number, Outcome> = { 1: COMPLETED, 2: TRUNCATED };
const FAILED: [FailureReason, number[]][] = [
  ['policy', [3, 4, 7, 8, 9, 11, 14, 17, 19]],
  ['execution', [10, 12, 13, 18]],
  ['provider', [5, 6, 15, 16]],
];

export function contentReader(exchange: Exchange, turn: TurnHandle): MessageReader {
  let outcome: Outcome | undefined;
  let functionCall: unknown;
  return {
    message(message) {
      const parts = listAt(message, 0, 0, 0, 0).filter(Array.isArray);
      const finishReason = numberAt(message, 0, 0, 1) ?? 0;
      const isMetadata = Boolean(dig(message, 2) ?? dig(message, 3));
      if (parts.length === 0 && !finishReason) return isMetadata ? undefined : exchange.unrecognised(message);
      turn.alias(dig(message, 7));
      turn.progress(dig(parts.at(-1), 12) ? 'reasoning' : 'streaming');
      functionCall ??= parts.map((part) => dig(part, 10)).find(Boolean);
      outcome ??= ANSWERED[finishReason];
      const failure = FAILED.find(([, reasons]) => reasons.includes(finishReason));
      if (failure) turn.fail(failure[0]);
    },
    closed() {
      if (!outcome) return;
      // The model cannot go on until the user supplies the function's result.
      turn.end(functionCall ? asking('question', 'function-result', dig(functionCall, 0)) : outcome);
    },
  };
}
