/** Parses the events of OpenCode 2's stream, and the objects that they share with its records. */
import type { AskReason, FailureReason } from '../../../model/vocabulary';
import { dig, lookUp, numberAt, textAt } from '../../shared/json';
import { COMPLETED, failed, STOPPED } from '../../shared/outcome';
import type { Failure, Outcome } from '../../types';
import { MAX_ORDINARY_RETRY_MS } from '../reports';
import type { SessionInfo } from '../session-tree';
import type { Ask, Job, Retry, SessionEvent, Work } from './events';

const LIMIT = /^provider\.(?:quota|[\w-]+-limit)$/;
const ERRORS: Record<string, FailureReason> = {
  'provider.auth': 'model_key',
  'provider.content-filter': 'policy',
  'provider.invalid-request': 'execution',
  'provider.unsupported-operation': 'execution',
  'provider.no-route': 'execution',
};

const INTERRUPTIONS: Record<string, Outcome> = { user: STOPPED, inactivity: failed('execution') };

export function parseError(error: unknown): Failure {
  const type = textAt(error, 'type') ?? '';
  if (!LIMIT.test(type)) return failed(lookUp(ERRORS, type) ?? 'provider');
  const waitMs = numberAt(error, 'retryAfterMs');
  return failed('rate_limit', { resetAt: waitMs && Date.now() + waitMs });
}

/** The `outcome` of a session's record, or of an `idle` entry among its messages. */
export function parseOutcome(record: unknown): Outcome | undefined {
  const outcomes = { succeeded: COMPLETED, interrupted: STOPPED, failed: parseError(dig(record, 'error')) };
  return lookUp(outcomes, dig(record, 'outcome'));
}

/** `serverNow` is the time on the server's clock, which dates the next attempt. */
export function parseRetry(retry: unknown, replyId: string | undefined, serverNow: number): Retry {
  const waitMs = (numberAt(retry, 'at') ?? serverNow) - serverNow;
  // It tries again after 15 minutes at most, however long the provider asked it to wait.
  const limitMs = Math.max(waitMs, numberAt(retry, 'error', 'retryAfterMs') ?? 0);
  return { replyId, resetAt: waitMs > MAX_ORDINARY_RETRY_MS ? Date.now() + limitMs : undefined };
}

/** From the metadata of a tool's result. */
export function parseJob(metadata: unknown): Job | undefined {
  if (dig(metadata, 'status') !== 'running') return undefined;
  const [sessionId, shellId] = [textAt(metadata, 'sessionID'), textAt(metadata, 'shellID')];
  if (sessionId) return { kind: 'sub_agent', id: sessionId };
  return shellId ? { kind: 'shell', id: shellId } : undefined;
}

/** From the metadata of a synthetic message. */
export function reportedJobId(metadata: unknown): string | undefined {
  return textAt(metadata, 'childID') ?? textAt(metadata, 'shellID');
}

export function parseAsk(reason: AskReason, ask: unknown): Ask | undefined {
  const id = textAt(ask, 'id');
  return id ? { id, reason, tool: textAt(ask, 'action') } : undefined;
}

/** A session's record, or the data of `session.created`. */
export function parseSession(record: unknown): SessionInfo {
  return {
    parent: textAt(record, 'parentID') ?? null,
    title: textAt(record, 'title'),
    directory: textAt(record, 'location', 'directory'),
  };
}

type Parser = (data: unknown, serverNow: number) => SessionEvent | undefined;

function work(type: Work['type']): Parser {
  return (data) => ({
    kind: 'work',
    type,
    replyId: textAt(data, 'assistantMessageID'),
    callId: textAt(data, 'id'),
    job: parseJob(dig(data, 'metadata')),
  });
}

function asked(reason: AskReason): Parser {
  return (data) => {
    const ask = parseAsk(reason, dig(data, 'form') ?? data);
    return ask && { kind: 'ask', ...ask };
  };
}

function answered(isRefusal: boolean): Parser {
  return (data) => {
    const id = textAt(data, 'requestID') ?? textAt(data, 'id');
    return id ? { kind: 'answer', id, refused: isRefusal || dig(data, 'reply') === 'reject' } : undefined;
  };
}

function enqueued(data: unknown): SessionEvent | undefined {
  const itemId = textAt(data, 'inboxID');
  const jobId = reportedJobId(dig(data, 'item', 'payload', 'metadata'));
  return itemId ? { kind: 'enqueued', itemId, jobId, isPrompt: dig(data, 'item', 'type') === 'user' } : undefined;
}

function dequeued(data: unknown): SessionEvent | undefined {
  const itemId = textAt(data, 'inboxID');
  return itemId ? { kind: 'dequeued', itemId } : undefined;
}

function interrupted(data: unknown): SessionEvent {
  const reason = dig(data, 'reason');
  return { kind: 'ended', outcome: lookUp(INTERRUPTIONS, reason), isSuperseded: reason === 'superseded' };
}

const PARSERS: Record<string, Parser> = {
  'session.execution.started': () => ({ kind: 'started' }),
  'session.execution.succeeded': () => ({ kind: 'ended', outcome: COMPLETED }),
  'session.execution.failed': (data) => ({ kind: 'ended', outcome: parseError(dig(data, 'error')) }),
  'session.execution.interrupted': interrupted,
  'session.deleted': () => ({ kind: 'ended', outcome: STOPPED }),
  'session.retry.scheduled': (data, now) => ({
    kind: 'retry',
    ...parseRetry(data, textAt(data, 'assistantMessageID'), now),
  }),
  'session.inbox.enqueued': enqueued,
  'session.inbox.delivered': dequeued,
  'session.inbox.cancelled': dequeued,
  'session.shell.started': () => ({ kind: 'command_started' }),
  'session.shell.ended': () => ({ kind: 'command_ended' }),
  'session.step.started': work('step'),
  'session.text.started': work('text'),
  'session.text.delta': work('text'),
  'session.reasoning.started': work('reasoning'),
  'session.reasoning.delta': work('reasoning'),
  'session.compaction.started': work('compaction'),
  'session.compaction.delta': work('compaction'),
  'session.tool.input.started': work('tool_started'),
  'session.tool.input.delta': work('tool_started'),
  'session.tool.called': work('tool_started'),
  'session.tool.success': work('tool_ended'),
  'session.tool.failed': work('tool_ended'),
  'permission.asked': asked('permission'),
  'permission.replied': answered(false),
  'permission.rejected': answered(true),
  'form.created': asked('question'),
  'form.replied': answered(false),
  'form.cancelled': answered(true),
  // The names under which OpenCode 1's page expects these from a server that speaks this protocol.
  'permission.v2.asked': asked('permission'),
  'permission.v2.replied': answered(false),
  'question.v2.asked': asked('question'),
  'question.v2.replied': answered(false),
  'question.v2.rejected': answered(true),
};

const OTHER_WORK =
  /^session\.(?:(?:step|text|reasoning|compaction|tool\.input)\.(?:ended|failed)|step\.streamed|tool\.progress)$/;

/** Undefined for a type that says nothing about a turn. */
export function parserFor(type: string): Parser | undefined {
  return lookUp(PARSERS, type) ?? (OTHER_WORK.test(type) ? work('update') : undefined);
}
