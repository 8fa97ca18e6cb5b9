/** The AI SDK's UI message stream. One response can hold several steps, with the tools that the server ran between them. */
import { BoundedMap } from '../../shared/bounded';
import { dig, listAt, lookUp, textAt } from '../../shared/json';
import { asking, COMPLETED, failed, STOPPED, TRUNCATED } from '../../shared/outcome';
import type { Activity, Protocol, ProtocolReader, ProtocolReply } from '../../types';
import { CONTINUES, type Ending, endCall, MAX_TOOL_CALLS } from './ending';

const ENDING_BY_FINISH_REASON: Record<string, Ending> = {
  stop: COMPLETED,
  // The SDK's words for a model that ended and did not say why.
  other: COMPLETED,
  unknown: COMPLETED,
  length: TRUNCATED,
  'tool-calls': CONTINUES,
  'content-filter': failed('policy'),
  error: failed('provider'),
};

/** `start` is left out: many formats have one, and a more telling chunk follows it. */
function recognises(event: unknown): boolean {
  const type = textAt(event, 'type') ?? '';
  if (type === 'error') return textAt(event, 'errorText') !== undefined;
  if (/^(text|reasoning)-(start|delta)$/.test(type)) return textAt(event, 'id') !== undefined;
  if (/^tool-(input|output|approval)-/.test(type)) return textAt(event, 'toolCallId') !== undefined;
  return type === 'start-step';
}

function activityOf(type: string): Activity | undefined {
  if (type.startsWith('tool-')) return 'using_tools';
  if (type.startsWith('reasoning-')) return 'reasoning';
  return /^(text-|source-|file$|start-step$)/.test(type) ? 'streaming' : undefined;
}

interface ToolCall {
  name: unknown;
  approvalId?: unknown;
  /** The model's provider runs it, and need not send its output. */
  isProviders?: boolean;
}

function read(reply: ProtocolReply): ProtocolReader {
  /** The calls that have no output yet, by their id. */
  const openCalls = new BoundedMap<unknown, ToolCall>(MAX_TOOL_CALLS);
  let isInText = false;
  let isInStep = false;
  let hasFinished = false;

  function endingOf(finishReason: unknown): Ending | undefined {
    const ending = lookUp(ENDING_BY_FINISH_REASON, finishReason ?? 'stop');
    if (ending !== COMPLETED && ending !== CONTINUES) return ending;
    const calls = [...openCalls.values()];
    const approval = calls.find((call) => call.approvalId !== undefined);
    if (approval) return asking('permission', approval.approvalId, approval.name);
    return calls.some((call) => !call.isProviders) ? CONTINUES : ending;
  }

  function onToolChunk(type: string, chunk: unknown): void {
    const id = dig(chunk, 'toolCallId');
    const approvalId = dig(chunk, 'approvalId');
    if (type === 'tool-input-available') {
      openCalls.set(id, { name: dig(chunk, 'toolName'), isProviders: dig(chunk, 'providerExecuted') === true });
    } else if (type === 'tool-approval-request' && !dig(chunk, 'isAutomatic')) {
      openCalls.set(id, { name: openCalls.get(id)?.name, approvalId });
    } else if (type === 'tool-approval-response') {
      for (const call of openCalls.values()) if (call.approvalId === approvalId) call.approvalId = undefined;
    } else if (type.startsWith('tool-output-') && !dig(chunk, 'preliminary')) openCalls.delete(id);
  }

  function onChunk(type: string, chunk: unknown): void {
    if (type.startsWith('tool-')) onToolChunk(type, chunk);
    else if (type.startsWith('text-')) isInText = type !== 'text-end';
    else if (type === 'start-step' || type === 'finish-step') isInStep = type === 'start-step';
    else if (type === 'error') reply.end(failed('provider'));
    // The server's own time limit aborts the stream just as the user's Stop does.
    else if (type === 'abort')
      reply.end(/timed? ?out/i.test(textAt(chunk, 'reason') ?? '') ? failed('provider') : STOPPED);
    else if (type === 'finish') {
      hasFinished = true;
      endCall(reply, endingOf(dig(chunk, 'finishReason')));
    }
  }

  return {
    event(event: unknown): void {
      const type = textAt(event, 'type') ?? '';
      const activity = activityOf(type);
      if (activity) reply.progress(activity);
      // A stream that a server writes by hand need have no `finish`.
      if (event === '[DONE]' && !hasFinished && !isInText && !isInStep) endCall(reply, endingOf(undefined));
      else onChunk(type, event);
    },
  };
}

/** The chat's id, in the SDK's own request or in the variant that sends only the newest message. */
export function aiSdkThread(request: unknown): string | undefined {
  const message = listAt(request, 'messages')[0] ?? dig(request, 'message');
  return Array.isArray(dig(message, 'parts')) && dig(message, 'role') ? textAt(request, 'id') : undefined;
}

export const aiSdk: Protocol = { recognises, read };
