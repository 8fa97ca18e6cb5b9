/** Anthropic's Messages API, streamed or whole. */
import { dig, isObject, lookUp, textAt } from '../../shared/json';
import { COMPLETED, failed, TRUNCATED } from '../../shared/outcome';
import type { Activity, Protocol, ProtocolReader, ProtocolReply } from '../../types';
import { CONTINUES, type Ending, endCall } from './ending';
import { failureOf } from './errors';

const ENDING_BY_STOP_REASON: Record<string, Ending> = {
  end_turn: COMPLETED,
  stop_sequence: COMPLETED,
  max_tokens: TRUNCATED,
  model_context_window_exceeded: TRUNCATED,
  tool_use: CONTINUES,
  pause_turn: CONTINUES,
  compaction: CONTINUES,
  refusal: failed('policy'),
  schema_enforcement_failed: failed('execution'),
  server_timeout: failed('provider'),
};

function isMessage(value: unknown): boolean {
  return dig(value, 'type') === 'message' && dig(value, 'role') === 'assistant' && isObject(dig(value, 'usage'));
}

function recognises(event: unknown): boolean {
  return isMessage(dig(event, 'type') === 'message_start' ? dig(event, 'message') : event);
}

function activityOf(blockType = ''): Activity {
  if (blockType.includes('tool_')) return 'using_tools';
  return blockType.includes('thinking') || blockType === 'compaction' ? 'reasoning' : 'streaming';
}

function read(reply: ProtocolReply): ProtocolReader {
  let activity: Activity = 'streaming';
  let stopReason: unknown;
  return {
    event(event: unknown): void {
      switch (dig(event, 'type')) {
        case 'content_block_start':
          activity = activityOf(textAt(event, 'content_block', 'type'));
          reply.progress(activity);
          break;
        case 'content_block_delta':
          reply.progress(activity);
          break;
        case 'message_delta':
          stopReason = dig(event, 'delta', 'stop_reason') ?? stopReason;
          break;
        case 'message_stop':
          endCall(reply, lookUp(ENDING_BY_STOP_REASON, stopReason));
          break;
        case 'message':
          endCall(reply, lookUp(ENDING_BY_STOP_REASON, dig(event, 'stop_reason')));
          break;
        case 'error':
          reply.end(failureOf(dig(event, 'error')));
      }
    },
  };
}

export const anthropic: Protocol = { recognises, read };
