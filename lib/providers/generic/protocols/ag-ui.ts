/** The AG-UI protocol. One call is one run. */
import { BoundedMap } from '../../shared/bounded';
import { dig, listAt, textAt } from '../../shared/json';
import { asking, COMPLETED, STOPPED } from '../../shared/outcome';
import type { Activity, Outcome, Protocol, ProtocolReader, ProtocolReply } from '../../types';
import { CONTINUES, type Ending, endCall, MAX_TOOL_CALLS } from './ending';
import { failureOf } from './errors';

function recognises(event: unknown): boolean {
  const type = dig(event, 'type');
  if (type === 'RUN_ERROR') return textAt(event, 'message') !== undefined;
  return type === 'RUN_STARTED' && textAt(event, 'runId') !== undefined;
}

function activityOf(type: string): Activity | undefined {
  if (type.startsWith('TEXT_MESSAGE_')) return 'streaming';
  if (/^(REASONING|THINKING)_/.test(type)) return 'reasoning';
  return /^(TOOL_CALL|SUBAGENT|STEP|ACTIVITY)_/.test(type) ? 'using_tools' : undefined;
}

function read(reply: ProtocolReply, request: unknown): ProtocolReader {
  const pageTools = new Set(listAt(request, 'tools').map((tool) => dig(tool, 'name')));
  /** The name of each call that has no result yet, by its id. */
  const openCalls = new BoundedMap<unknown, unknown>(MAX_TOOL_CALLS);
  let runId: unknown;

  function askOf(interrupt: unknown): Outcome {
    const callId = dig(interrupt, 'toolCallId');
    const reason = dig(interrupt, 'reason');
    const isApproval = reason === 'tool_call' || reason === 'confirmation' || (reason !== 'input_required' && callId);
    return asking(isApproval ? 'permission' : 'question', dig(interrupt, 'id'), openCalls.get(callId));
  }

  function endingOf(outcome: unknown): Ending | undefined {
    switch (dig(outcome, 'type') ?? outcome ?? 'success') {
      case 'success':
        return openCalls.size > 0 || listAt(outcome, 'pendingToolCallIds').length > 0 ? CONTINUES : COMPLETED;
      case 'interrupt':
        return askOf(dig(outcome, 'interrupts', 0));
      case 'cancelled':
        return STOPPED;
      default:
        return undefined;
    }
  }

  /** Not every agent reports the results of its own tools. That it writes on shows that it has them. */
  function closeAgentsCalls(): void {
    for (const [id, name] of openCalls) if (!pageTools.has(name)) openCalls.delete(id);
  }

  return {
    event(event: unknown): void {
      const type = textAt(event, 'type') ?? '';
      const activity = activityOf(type);
      if (activity) reply.progress(activity);
      switch (type) {
        case 'RUN_STARTED':
          // A later one is a run that this one spawned.
          if (runId === undefined) reply.identify(dig(event, 'threadId'));
          runId ??= dig(event, 'runId');
          break;
        case 'TOOL_CALL_START':
        case 'TOOL_CALL_CHUNK':
          if (dig(event, 'toolCallName')) openCalls.set(dig(event, 'toolCallId'), dig(event, 'toolCallName'));
          break;
        case 'TOOL_CALL_RESULT':
          openCalls.delete(dig(event, 'toolCallId'));
          break;
        case 'TEXT_MESSAGE_CONTENT':
        case 'TEXT_MESSAGE_CHUNK':
          closeAgentsCalls();
          break;
        case 'RUN_FINISHED':
          if ((dig(event, 'runId') ?? runId) === runId) endCall(reply, endingOf(dig(event, 'outcome')));
          break;
        case 'RUN_ERROR':
          reply.end(failureOf(event));
      }
    },
  };
}

export function agUiThread(request: unknown): string | undefined {
  const isRunInput = textAt(request, 'runId') !== undefined && Array.isArray(dig(request, 'messages'));
  return isRunInput ? textAt(request, 'threadId') : undefined;
}

export const agUi: Protocol = { recognises, read };
