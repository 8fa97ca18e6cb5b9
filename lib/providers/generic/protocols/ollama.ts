/** Ollama's chat and generate endpoints, streamed or whole. */
import { dig, isObject, listAt, lookUp, textAt } from '../../shared/json';
import { COMPLETED, failed, TRUNCATED } from '../../shared/outcome';
import type { Protocol, ProtocolReader, ProtocolReply } from '../../types';
import { CONTINUES, type Ending, endCall } from './ending';

const ENDING_BY_DONE_REASON: Record<string, Ending> = {
  stop: COMPLETED,
  length: TRUNCATED,
  // The page only had the model loaded, or put away, ahead of the real call.
  load: CONTINUES,
  unload: CONTINUES,
};

function recognises(event: unknown): boolean {
  if (typeof dig(event, 'done') !== 'boolean' || textAt(event, 'model') === undefined) return false;
  return isObject(dig(event, 'message')) || textAt(event, 'response') !== undefined;
}

function read(reply: ProtocolReply): ProtocolReader {
  let hasToolCalls = false;

  function noteWork(event: unknown): void {
    const message = dig(event, 'message');
    if (listAt(message, 'tool_calls').length > 0) {
      hasToolCalls = true;
      reply.progress('using_tools');
    } else if (dig(message, 'content') || dig(event, 'response')) reply.progress('streaming');
    else if (dig(message ?? event, 'thinking')) reply.progress('reasoning');
  }

  return {
    event(event: unknown): void {
      noteWork(event);
      if (dig(event, 'error')) reply.end(failed('provider'));
      else if (dig(event, 'done') === true) {
        const ending = lookUp(ENDING_BY_DONE_REASON, dig(event, 'done_reason') ?? 'stop');
        // Tool calls have no reason of their own.
        endCall(reply, ending === COMPLETED && hasToolCalls ? CONTINUES : ending);
      }
    },
  };
}

export const ollama: Protocol = { recognises, read };
