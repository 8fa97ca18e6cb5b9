/** Reads a reply's `output`: its messages, reasoning, tool calls and their results, live or in history. */
import type { AskReason, FailureReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import { dig, textAt } from '../shared/json';
import type { Activity } from '../types';

const UNRESOLVED = new Set<unknown>(['pending', 'queued', 'requires_approval']);
const BAD_KEY = /\b(?:incorrect|invalid|missing) (?:x-)?api[ _-]key|api key not valid/i;
const RATE_LIMIT = /\brate[ _-]limit|\bexceeded your current quota/i;

/** An ask that is stored in the reply, and so outlives its task. */
export interface SavedAsk {
  id: string;
  reason: AskReason;
  tool: string | undefined;
}

function itemsOfType(output: unknown[], type: string): unknown[] {
  return output.filter((item) => dig(item, 'type') === type);
}

function callsWithoutResult(output: unknown[]): unknown[] {
  const answered = new Set(itemsOfType(output, 'function_call_output').map((item) => dig(item, 'call_id')));
  return itemsOfType(output, 'function_call').filter((call) => !answered.has(dig(call, 'call_id')));
}

/** The first tool call that waits for the user. The page shows them one at a time. */
export function savedAskIn(output: unknown[]): SavedAsk | undefined {
  const call = callsWithoutResult(output).find((each) => UNRESOLVED.has(dig(each, 'status')) && !dig(each, 'approved'));
  const id = textAt(call, 'call_id');
  const tool = textAt(call, 'name');
  if (!id) return undefined;
  return tool === 'ask_user' ? { id, reason: 'question', tool: undefined } : { id, reason: 'permission', tool };
}

export function isDelegating(output: unknown[]): boolean {
  return callsWithoutResult(output).some((call) => dig(call, 'name') === 'delegate_task');
}

/** The chats of the sub-agents that were left to work in the background. */
export function dispatchedIn(output: unknown[]): string[] {
  return itemsOfType(output, 'function_call_output').flatMap((result) => {
    const text = textAt(result, 'output', 0, 'text');
    const isDispatch = text !== undefined && /^\{"status": ?"dispatched"/.test(text);
    return (isDispatch && textAt(parseJson(text), 'subagent_chat_id')) || [];
  });
}

/** A cancelled task marks what it was writing. */
export function wasStopped(output: unknown[]): boolean {
  return dig(output.at(-1), 'status') === 'incomplete';
}

/** `data` is that of a completion event: a whole output, one item of it, a delta or the model's own chunk. */
export function activityIn(data: unknown, output: unknown[]): Activity {
  const type = textAt(data, 'type') ?? '';
  const isToolCall = type.includes('function_call') || dig(data, 'choices', 0, 'finish_reason') === 'tool_calls';
  if (isToolCall || callsWithoutResult(output).length > 0) return 'using_tools';
  if (type.includes('reasoning') || dig(output.at(-1), 'type') === 'reasoning') return 'reasoning';
  // The result of one call may come while another still runs.
  return dig(output.at(-1), 'type') === 'function_call_output' ? 'thinking' : 'streaming';
}

/** The server passes on a model's error without its status, so only the common wordings can be told apart. */
export function reasonForError(error: unknown): FailureReason {
  const text = JSON.stringify(error) ?? '';
  if (BAD_KEY.test(text)) return 'model_key';
  return RATE_LIMIT.test(text) ? 'rate_limit' : 'provider';
}
