/** Parses OpenCode 1's objects, which are the same on its stream and in its records. */
import type { AskReason } from '../../../model/vocabulary';
import { reasonForStatus } from '../../shared/http';
import { dig, isObject, lookUp, numberAt, textAt } from '../../shared/json';
import { COMPLETED, failed, STOPPED, TRUNCATED } from '../../shared/outcome';
import type { Outcome } from '../../types';
import { MAX_ORDINARY_RETRY_MS } from '../reports';
import type { SessionInfo } from '../session-tree';
import type { EventOf, SessionEvent, Work } from './events';

const LIMITS = new Set<unknown>(['free_tier_limit', 'account_rate_limit']);
const UNNAMED = /^New session - \d{4}-/;

const ERRORS: Record<string, Outcome> = {
  MessageAbortedError: STOPPED,
  ProviderAuthError: failed('model_key'),
  ContentFilterError: failed('policy'),
  ContextOverflowError: failed('execution'),
  MessageOutputLengthError: failed('execution'),
  StructuredOutputError: failed('execution'),
};

const FINISHES: Record<string, Outcome> = {
  stop: COMPLETED,
  length: TRUNCATED,
  'content-filter': failed('policy'),
  error: failed('provider'),
};

export function parseError(error: unknown): EventOf<'error'> {
  const status = numberAt(error, 'data', 'statusCode');
  const byStatus = status !== undefined && status >= 400 ? reasonForStatus(status) : 'provider';
  // The status is the model's, so a 401 is no sign of being signed out of OpenCode.
  const reason = byStatus === 'auth' ? 'model_key' : byStatus;
  return { kind: 'error', outcome: lookUp(ERRORS, dig(error, 'name')) ?? failed(reason) };
}

export function parseStatus(status: unknown): EventOf<'busy' | 'idle' | 'retry'> | undefined {
  const type = dig(status, 'type');
  if (type === 'busy' || type === 'idle') return { kind: type };
  if (type !== 'retry') return undefined;
  const next = numberAt(status, 'next');
  const isFarOff = next !== undefined && next - Date.now() > MAX_ORDINARY_RETRY_MS;
  const limited = isFarOff || LIMITS.has(dig(status, 'action', 'reason'));
  // A nearer time is only the next attempt, and says nothing of when the limit lifts.
  return { kind: 'retry', limited, resetAt: isFarOff ? next : undefined };
}

export function parseMessage(info: unknown): EventOf<'prompt' | 'reply'> | undefined {
  const id = textAt(info, 'id');
  const role = dig(info, 'role');
  if (!id) return undefined;
  // A prompt is sent again, with a summary of the files changed, while it is answered and afterwards.
  if (role === 'user') return dig(info, 'summary') ? undefined : { kind: 'prompt', id };
  if (role !== 'assistant') return undefined;
  const error = dig(info, 'error');
  const finish = textAt(info, 'finish');
  const outcome = isObject(error) ? parseError(error).outcome : lookUp(FINISHES, finish);
  const finished = Boolean(outcome || finish || dig(info, 'time', 'completed'));
  const noOutcome = finished && !outcome && !finish;
  return { kind: 'reply', id, promptId: textAt(info, 'parentID'), finished, outcome, noOutcome };
}

function activityOf(part: unknown): Work['activity'] | undefined {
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

export function parsePart(part: unknown): SessionEvent | undefined {
  const activity = activityOf(part);
  return activity && { kind: 'work', activity, messageId: textAt(part, 'messageID'), partId: textAt(part, 'id') };
}

export function parseDelta(delta: unknown): SessionEvent {
  return { kind: 'work', activity: 'delta', messageId: textAt(delta, 'messageID'), partId: textAt(delta, 'partID') };
}

export function parseAsk(reason: AskReason, ask: unknown): EventOf<'ask'> | undefined {
  const id = textAt(ask, 'id');
  return id
    ? { kind: 'ask', id, reason, tool: textAt(ask, 'permission'), messageId: textAt(ask, 'tool', 'messageID') }
    : undefined;
}

export function parseAnswer(answer: unknown, refused: boolean): SessionEvent | undefined {
  const id = textAt(answer, 'requestID');
  return id ? { kind: 'answer', id, refused } : undefined;
}

const PARSERS: Record<string, (properties: unknown) => SessionEvent | undefined> = {
  'session.status': (properties) => parseStatus(dig(properties, 'status')),
  'session.idle': () => ({ kind: 'idle' }),
  'session.error': (properties) => parseError(dig(properties, 'error')),
  'session.deleted': () => ({ kind: 'deleted' }),
  'message.updated': (properties) => parseMessage(dig(properties, 'info')),
  'message.part.updated': (properties) => parsePart(dig(properties, 'part')),
  'message.part.delta': parseDelta,
  'permission.asked': (properties) => parseAsk('permission', properties),
  'permission.replied': (properties) => parseAnswer(properties, dig(properties, 'reply') === 'reject'),
  'question.asked': (properties) => parseAsk('question', properties),
  'question.replied': (properties) => parseAnswer(properties, false),
  'question.rejected': (properties) => parseAnswer(properties, true),
};

export function isEventType(type: string): boolean {
  return Object.hasOwn(PARSERS, type);
}

export function parseEvent(type: string, properties: unknown): SessionEvent | undefined {
  return lookUp(PARSERS, type)?.(properties);
}

/** Undefined until the session has been named. */
export function titleOf(info: unknown): string | undefined {
  const title = textAt(info, 'title');
  return title && !UNNAMED.test(title) ? title : undefined;
}

/** One session's record, or a list of them. */
export function parseSessions(records: unknown): [string, SessionInfo][] {
  return [records].flat().flatMap((info): [string, SessionInfo][] => {
    const id = textAt(info, 'id');
    const parent = textAt(info, 'parentID') ?? null;
    return id ? [[id, { parent, title: titleOf(info), directory: textAt(info, 'directory') }]] : [];
  });
}

/** The tool that starts a sub-agent names its session. */
export function parseSubAgents(parts: unknown[]): [string, SessionInfo][] {
  return parts.flatMap((part): [string, SessionInfo][] => {
    const child = textAt(part, 'state', 'metadata', 'sessionId');
    const parent = textAt(part, 'sessionID');
    return dig(part, 'tool') === 'task' && child && parent ? [[child, { parent }]] : [];
  });
}
