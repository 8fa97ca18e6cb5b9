/** Turns OpenCode's objects, which are the same on its stream and in its records, into facts. */
import type { AskReason } from '../../model/vocabulary';
import { reasonForStatus } from '../shared/http';
import { dig, isObject, lookUp, numberAt, textAt } from '../shared/json';
import type { Fact, FactOf, Outcome, Work } from './facts';

/** Its own back-off stays far below this, so a longer wait is one that the model's provider imposed. */
const MAX_ORDINARY_RETRY_MS = 5 * 60_000;
const LIMITS = new Set<unknown>(['free_tier_limit', 'account_rate_limit']);

const ERRORS: Record<string, FactOf<'error'>['outcome']> = {
  MessageAbortedError: 'stopped',
  ProviderAuthError: 'auth',
  ContentFilterError: 'policy',
  ContextOverflowError: 'execution',
  MessageOutputLengthError: 'execution',
  StructuredOutputError: 'execution',
};

const FINISHES: Record<string, Outcome> = {
  stop: 'completed',
  length: 'completed',
  'content-filter': 'policy',
  error: 'provider',
};

export function parseError(error: unknown): FactOf<'error'> {
  const status = numberAt(error, 'data', 'statusCode');
  const byStatus = status !== undefined && status >= 400 ? reasonForStatus(status) : 'provider';
  return { kind: 'error', outcome: lookUp(ERRORS, dig(error, 'name')) ?? byStatus };
}

export function parseStatus(status: unknown): FactOf<'busy' | 'idle' | 'retry'> | undefined {
  const type = dig(status, 'type');
  if (type === 'busy' || type === 'idle') return { kind: type };
  if (type !== 'retry') return undefined;
  const next = numberAt(status, 'next');
  const isFarOff = next !== undefined && next - Date.now() > MAX_ORDINARY_RETRY_MS;
  const limited = isFarOff || LIMITS.has(dig(status, 'action', 'reason'));
  // A nearer time is only the next attempt, and says nothing of when the limit lifts.
  return { kind: 'retry', limited, resetAt: isFarOff ? next : undefined };
}

export function parseMessage(info: unknown): FactOf<'prompt' | 'reply'> | undefined {
  const id = textAt(info, 'id');
  const role = dig(info, 'role');
  if (!id) return undefined;
  // A prompt is sent again, with a summary of the files changed, while it is answered and afterwards.
  if (role === 'user') return dig(info, 'summary') ? undefined : { kind: 'prompt', id };
  if (role !== 'assistant') return undefined;
  const error = dig(info, 'error');
  const finish = textAt(info, 'finish');
  const outcome = isObject(error) ? parseError(error).outcome : lookUp(FINISHES, finish);
  const settled = Boolean(outcome || finish || dig(info, 'time', 'completed'));
  const blank = settled && !outcome && !finish;
  return { kind: 'reply', id, promptId: textAt(info, 'parentID'), settled, outcome, blank };
}

function natureOf(part: unknown): Work['nature'] | undefined {
  switch (dig(part, 'type')) {
    case 'step-start':
      return 'step';
    case 'reasoning':
      return dig(part, 'time', 'end') ? 'result' : 'reasoning';
    case 'tool':
      return /^(pending|running)$/.test(textAt(part, 'state', 'status') ?? '') ? 'tool' : 'result';
    case 'text':
    case 'step-finish':
      return 'result';
    default:
      return undefined;
  }
}

export function parsePart(part: unknown): Fact | undefined {
  const nature = natureOf(part);
  return nature && { kind: 'work', nature, messageId: textAt(part, 'messageID'), partId: textAt(part, 'id') };
}

export function parseDelta(delta: unknown): Fact {
  return { kind: 'work', nature: 'delta', messageId: textAt(delta, 'messageID'), partId: textAt(delta, 'partID') };
}

export function parseAsk(reason: AskReason, ask: unknown): FactOf<'ask'> | undefined {
  const id = textAt(ask, 'id');
  return id ? { kind: 'ask', id, reason, messageId: textAt(ask, 'tool', 'messageID') } : undefined;
}

export function parseAnswer(answer: unknown, refused: boolean): Fact | undefined {
  const id = textAt(answer, 'requestID');
  return id ? { kind: 'answer', id, refused } : undefined;
}
