/** OpenAI's Responses API, streamed, whole or polled. */
import { dig, listAt, lookUp, numberAt, textAt } from '../../shared/json';
import { asking, COMPLETED, failed, STOPPED, TRUNCATED } from '../../shared/outcome';
import type { Activity, Protocol, ProtocolReader, ProtocolReply } from '../../types';
import { CONTINUES, type Ending, endCall, MAX_TOOL_CALLS } from './ending';
import { failureOf } from './errors';

const ENDING_BY_INCOMPLETE_REASON: Record<string, Ending> = {
  max_output_tokens: TRUNCATED,
  max_messages: TRUNCATED,
  reasoning_deadline_exceeded: TRUNCATED,
  content_filter: failed('policy'),
  steered: CONTINUES,
};

const STATUS_BY_TERMINAL_EVENT: Record<string, string> = {
  'response.completed': 'completed',
  'response.incomplete': 'incomplete',
  'response.failed': 'failed',
};

function isResponse(value: unknown): boolean {
  return dig(value, 'object') === 'response' && textAt(value, 'status') !== undefined;
}

function recognises(event: unknown): boolean {
  const type = textAt(event, 'type');
  if (type === undefined) return isResponse(event);
  if (type === 'error') return numberAt(event, 'sequence_number') !== undefined && dig(event, 'code') !== undefined;
  return type.startsWith('response.') && isResponse(dig(event, 'response'));
}

/** The type of an event or of an output item names what it is about. */
function activityOf(type: string): Activity | undefined {
  if (type.includes('reasoning') || type.includes('compact')) return 'reasoning';
  if (type.includes('_call') || type.includes('mcp_')) return 'using_tools';
  return type.endsWith('.delta') ? 'streaming' : undefined;
}

function needsApproval(item: unknown): boolean {
  return dig(item, 'type') === 'mcp_approval_request' || listAt(item, 'pending_safety_checks').length > 0;
}

/** A call that the server ran itself has its output among the items, or has no `call_id`. */
function hasOpenCall(items: unknown[]): boolean {
  const isOutput = (item: unknown): boolean => textAt(item, 'type')?.endsWith('_output') === true;
  const answered = new Set(items.filter(isOutput).map((item) => dig(item, 'call_id')));
  return items.some((item) => textAt(item, 'call_id') !== undefined && !answered.has(dig(item, 'call_id')));
}

function endingOf(status: unknown, response: unknown, streamedItems: unknown[]): Ending | undefined {
  switch (status) {
    case 'completed': {
      const items = [...listAt(response, 'output'), ...streamedItems];
      const approval = items.find(needsApproval);
      if (approval) return asking('permission', dig(approval, 'id'), dig(approval, 'name'));
      return hasOpenCall(items) ? CONTINUES : COMPLETED;
    }
    case 'incomplete':
      return lookUp(ENDING_BY_INCOMPLETE_REASON, dig(response, 'incomplete_details', 'reason'));
    case 'failed':
      return failureOf(dig(response, 'error'));
    case 'cancelled':
      return STOPPED;
    // A background response, which the page will poll.
    case 'queued':
    case 'in_progress':
      return CONTINUES;
    default:
      return undefined;
  }
}

function read(reply: ProtocolReply): ProtocolReader {
  /** Some servers leave the output out of the terminal event. */
  const toolItems: unknown[] = [];

  function onItemDone(item: unknown): void {
    if ((dig(item, 'call_id') || needsApproval(item)) && toolItems.length < MAX_TOOL_CALLS) toolItems.push(item);
  }

  return {
    event(event: unknown): void {
      const type = textAt(event, 'type') ?? '';
      const status = lookUp(STATUS_BY_TERMINAL_EVENT, type);
      const activity = activityOf(textAt(event, 'item', 'type') ?? type);
      if (activity) reply.progress(activity);
      if (type === 'response.output_item.done') onItemDone(dig(event, 'item'));
      else if (status) endCall(reply, endingOf(status, dig(event, 'response'), toolItems));
      else if (isResponse(event)) endCall(reply, endingOf(dig(event, 'status'), event, []));
      else if (type === 'error' || dig(event, 'error')) reply.end(failureOf(dig(event, 'error') ?? event));
    },
  };
}

export const openAiResponses: Protocol = { recognises, read };
