/** OpenAI's chat completions and the older text completions, streamed or whole, as many other servers speak them too. */
import { dig, isObject, listAt, lookUp, numberAt } from '../../shared/json';
import { COMPLETED, failed, TRUNCATED } from '../../shared/outcome';
import type { Activity, Protocol, ProtocolReader, ProtocolReply } from '../../types';
import { CONTINUES, type Ending, endCall } from './ending';
import { failureOf, isApiError } from './errors';

const OBJECTS: unknown[] = ['chat.completion.chunk', 'chat.completion', 'text_completion'];

const ENDING_BY_FINISH_REASON: Record<string, Ending> = {
  stop: COMPLETED,
  length: TRUNCATED,
  tool_calls: CONTINUES,
  function_call: CONTINUES,
  content_filter: failed('policy'),
  // From compatible servers
  eos: COMPLETED,
  end_turn: COMPLETED,
  stop_sequence: COMPLETED,
  max_tokens: TRUNCATED,
  model_length: TRUNCATED,
  error: failed('provider'),
  insufficient_system_resource: failed('provider'),
};

function recognises(event: unknown): boolean {
  const choice = dig(event, 'choices', 0);
  if (!isObject(choice)) return isApiError(event);
  return OBJECTS.includes(dig(event, 'object')) || ('finish_reason' in choice && isObject(choice.delta));
}

function activityOf(choice: unknown): Activity | undefined {
  const part = dig(choice, 'delta') ?? dig(choice, 'message');
  if (listAt(part, 'tool_calls').length > 0 || dig(part, 'function_call')) return 'using_tools';
  if (dig(part, 'content') || dig(part, 'refusal') || dig(part, 'audio') || dig(choice, 'text')) return 'streaming';
  return dig(part, 'reasoning_content') || dig(part, 'reasoning') ? 'reasoning' : undefined;
}

function read(reply: ProtocolReply, request: unknown): ProtocolReader {
  const choicesAsked = numberAt(request, 'n') ?? 1;
  const finishedChoices = new Set<unknown>();
  let hasToolCalls = false;
  /** A server that runs the tools itself goes on in the same response, so this counts only at its end. */
  let awaitsTools = false;

  function finish(reason: unknown): void {
    const ending = lookUp(ENDING_BY_FINISH_REASON, reason);
    // Some servers say `stop` after tool calls.
    awaitsTools = ending === CONTINUES || (ending === COMPLETED && hasToolCalls);
    hasToolCalls = false;
    if (!awaitsTools) endCall(reply, ending);
  }

  function onChoice(choice: unknown): void {
    const activity = activityOf(choice);
    if (activity) {
      reply.progress(activity);
      hasToolCalls ||= activity === 'using_tools';
      awaitsTools = false;
    }
    const reason = dig(choice, 'finish_reason');
    // Some gateways repeat the finish reason beside the usage.
    if (!reason || awaitsTools) return;
    finishedChoices.add(dig(choice, 'index'));
    if (finishedChoices.size >= choicesAsked) finish(reason);
  }

  function ended(): void {
    if (awaitsTools) reply.callsTools();
    awaitsTools = false;
  }

  return {
    ended,
    event(event: unknown): void {
      const error = dig(event, 'error');
      if (event === '[DONE]') ended();
      else if (error) reply.end(failureOf(error));
      else for (const choice of listAt(event, 'choices')) onChoice(choice);
    },
  };
}

export const openAiChat: Protocol = { recognises, read };
