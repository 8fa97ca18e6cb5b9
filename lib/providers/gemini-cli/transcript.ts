/** Reads from the transcript what no hook tells: Esc, a refusal, and a failure. */
import type { FailureReason } from '../../model/vocabulary';
import type { LogReader } from '../shared/agent/system';
import { reasonForModelStatus } from '../shared/agent/turn';
import type { TurnEnd } from '../shared/agent/types';
import { dig, isObject, textAt, timeAt } from '../shared/json';
import { failed, STOPPED } from '../shared/outcome';

const CANCELLED = 'Request cancelled.';
/** Other errors, such as an extension's, end no turn. */
const API_ERROR = '[API Error';

/** The text holds the API's body, perhaps quoted once more. */
function failureOf(text: string): FailureReason {
  if (text.includes('API_KEY_INVALID')) return 'model_key';
  const status = /"code\\*":\s*(\d{3})\b/.exec(text)?.[1];
  if (status) return reasonForModelStatus(Number(status));
  return /quota/i.test(text) ? 'rate_limit' : 'provider';
}

export class Transcript implements LogReader {
  /** Hooks name the turn, so the last records are enough. */
  readonly knowsTurn = true;
  title: string | undefined;
  /** The newest stop or failure, unless the model has spoken since. */
  end: TurnEnd | undefined;

  read(record: unknown): boolean {
    const at = timeAt(record, 'timestamp') ?? 0;
    const type = dig(record, 'type');
    const text = textAt(record, 'content') ?? '';
    this.title = textAt(record, '$set', 'summary') ?? this.title;
    if (type === 'info' && text === CANCELLED) this.end = { at, outcome: STOPPED };
    else if (type === 'error' && text.startsWith(API_ERROR)) this.end = { at, outcome: failed(failureOf(text)) };
    else if (type === 'gemini' && this.end && at > this.end.at) this.end = undefined;
    return isObject(record);
  }
}
