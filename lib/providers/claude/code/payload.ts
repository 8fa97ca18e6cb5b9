/** Reads one message of a Claude Code session, which is an Agent SDK message, into ids and enums. */
import type { AskReason, FailureReason } from '../../../model/vocabulary';
import { reasonForStatus } from '../../shared/http';
import { dig, listAt, lookUp, numberAt, textAt, timeAt } from '../../shared/json';
import type { Activity } from '../../types';

export type SdkMessage =
  | { kind: 'prompt' }
  /** It can trail a result, whereas a `reply` proves that a turn is open. */
  | { kind: 'work'; activity: Activity; finishedCalls?: string[] }
  | { kind: 'reply'; error: FailureReason | undefined; activity: Activity }
  | { kind: 'ask'; id: string; reason: AskReason; callId: string | undefined; tool: string | undefined }
  | { kind: 'answer'; id: string | undefined; interrupts: boolean }
  | { kind: 'interrupt'; id: string | undefined }
  | { kind: 'tasks'; live: (string | undefined)[] }
  | { kind: 'limit'; reached: boolean; resetAt: number | undefined }
  | { kind: 'result'; isError: boolean; aborted: boolean; reason: FailureReason | undefined; moreQueued: boolean }
  | { kind: 'bookkeeping' };

/** An interrupt or an answer. */
export type Control = Extract<SdkMessage, { kind: 'interrupt' | 'answer' }>;

export const BOOKKEEPING: SdkMessage = { kind: 'bookkeeping' };
export const SILENT_WORK: SdkMessage = { kind: 'work', activity: 'thinking' };

const TOOL_WORK: SdkMessage = { kind: 'work', activity: 'using_tools' };

const DELTAS: Record<string, Activity> = {
  text_delta: 'streaming',
  thinking_delta: 'reasoning',
  input_json_delta: 'using_tools',
};

const ERRORS: Record<string, FailureReason> = {
  authentication_failed: 'auth',
  billing_error: 'rate_limit',
  rate_limit: 'rate_limit',
  overloaded: 'provider',
  server_error: 'provider',
};

const SYSTEM_WORK = new Set(['init', 'compact_boundary', 'task_started', 'task_progress']);

/** Undefined for a type that we do not know. */
export function readPayload(payload: unknown, source?: unknown): SdkMessage | undefined {
  switch (dig(payload, 'type')) {
    case 'user':
      return readUser(payload, source);
    case 'assistant':
      return isSubAgent(payload) ? TOOL_WORK : readReply(payload);
    case 'stream_event':
      return { kind: 'work', activity: lookUp(DELTAS, dig(payload, 'event', 'delta', 'type')) ?? 'thinking' };
    case 'tool_progress':
      return TOOL_WORK;
    case 'system':
      return readSystem(payload);
    case 'control_request':
      return readRequest(payload);
    case 'control_response': {
      const interrupts = dig(payload, 'response', 'response', 'interrupt') === true;
      return { kind: 'answer', id: textAt(payload, 'response', 'request_id'), interrupts };
    }
    case 'control_cancel_request':
      return { kind: 'answer', id: textAt(payload, 'request_id'), interrupts: false };
    case 'rate_limit_event': {
      const limit = dig(payload, 'rate_limit_info');
      return { kind: 'limit', reached: dig(limit, 'status') === 'rejected', resetAt: timeAt(limit, 'resetsAt') };
    }
    case 'result':
      return isSubAgent(payload) ? TOOL_WORK : readResult(payload);
    default:
      return undefined;
  }
}

function isSubAgent(payload: unknown): boolean {
  return Boolean(dig(payload, 'parent_tool_use_id'));
}

/** Tool results, a sub-agent's brief and the worker's own notes are all "user" messages too. */
function readUser(payload: unknown, source: unknown): SdkMessage {
  const results = listAt(payload, 'message', 'content').filter((block) => dig(block, 'type') === 'tool_result');
  const finishedCalls = results.flatMap((result) => textAt(result, 'tool_use_id') ?? []);
  if (results.length > 0 || isSubAgent(payload)) return { kind: 'work', activity: 'thinking', finishedCalls };
  const isNote = source === 'worker' || dig(payload, 'shouldQuery') === false || dig(payload, 'isSynthetic') === true;
  return isNote ? BOOKKEEPING : { kind: 'prompt' };
}

function readReply(payload: unknown): SdkMessage {
  const error = dig(payload, 'error');
  const callsTool = listAt(payload, 'message', 'content').some((block) => dig(block, 'type') === 'tool_use');
  const activity = callsTool ? 'using_tools' : 'thinking';
  return { kind: 'reply', activity, error: error ? (lookUp(ERRORS, error) ?? 'execution') : undefined };
}

function readSystem(payload: unknown): SdkMessage {
  const subtype = textAt(payload, 'subtype') ?? '';
  if (subtype === 'api_retry') return { kind: 'work', activity: 'retrying' };
  if (subtype !== 'background_tasks_changed') return SYSTEM_WORK.has(subtype) ? SILENT_WORK : BOOKKEEPING;
  const live = listAt(payload, 'tasks').filter((task) => !dig(task, 'ambient'));
  return { kind: 'tasks', live: live.map((task) => textAt(task, 'task_id')) };
}

function readRequest(payload: unknown): SdkMessage {
  const request = dig(payload, 'request');
  const id = textAt(payload, 'request_id');
  if (dig(request, 'subtype') === 'interrupt') return { kind: 'interrupt', id };
  const reason = askReason(request);
  const holdsTurn = dig(request, 'non_blocking') !== true && dig(payload, 'non_blocking') !== true;
  if (!id || !reason || !holdsTurn) return BOOKKEEPING;
  return { kind: 'ask', id, reason, callId: textAt(request, 'tool_use_id'), tool: textAt(request, 'tool_name') };
}

export function reasonForTool(name: unknown): AskReason {
  return name === 'AskUserQuestion' ? 'question' : 'permission';
}

function askReason(request: unknown): AskReason | undefined {
  const subtype = dig(request, 'subtype');
  if (subtype === 'can_use_tool') return reasonForTool(dig(request, 'tool_name'));
  return subtype === 'elicitation' || subtype === 'request_user_dialog' ? 'question' : undefined;
}

function readResult(payload: unknown): SdkMessage | undefined {
  const subtype = textAt(payload, 'subtype');
  const isError = dig(payload, 'is_error');
  if (subtype !== 'success' && !subtype?.startsWith('error') && typeof isError !== 'boolean') return undefined;
  const status = numberAt(payload, 'api_error_status');
  return {
    kind: 'result',
    // A "success" can be an error too.
    isError: isError === true || subtype?.startsWith('error') === true,
    aborted: textAt(payload, 'terminal_reason')?.startsWith('aborted') === true,
    reason: status ? reasonForStatus(status) : undefined,
    moreQueued: (numberAt(payload, 'queued_turn_count') ?? 0) > 0,
  };
}
