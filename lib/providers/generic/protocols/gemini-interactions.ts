/** The Gemini API's streamed interactions. */
import { dig, lookUp, textAt } from '../../shared/json';
import { COMPLETED, failed, STOPPED, TRUNCATED } from '../../shared/outcome';
import type { Activity, Protocol, ProtocolReader, ProtocolReply } from '../../types';
import { CONTINUES, type Ending, endCall } from './ending';
import { failureOf } from './errors';

const ENDING_BY_STATUS: Record<string, Ending> = {
  completed: COMPLETED,
  incomplete: TRUNCATED,
  requires_action: CONTINUES,
  requires_continuation: CONTINUES,
  cancelled: STOPPED,
  failed: failed('provider'),
  budget_exceeded: failed('rate_limit'),
};

function recognises(event: unknown): boolean {
  return dig(event, 'event_type') === 'interaction.created' && textAt(event, 'interaction', 'status') !== undefined;
}

function activityOf(stepType = ''): Activity {
  if (stepType === 'thought') return 'reasoning';
  return /_(call|result)$/.test(stepType) ? 'using_tools' : 'streaming';
}

function read(reply: ProtocolReply): ProtocolReader {
  let activity: Activity = 'streaming';
  return {
    event(event: unknown): void {
      switch (dig(event, 'event_type')) {
        case 'step.start':
          activity = activityOf(textAt(event, 'step', 'type'));
          reply.progress(activity);
          break;
        case 'step.delta':
          reply.progress(activity);
          break;
        case 'interaction.status_update':
        case 'interaction.completed':
          endCall(reply, lookUp(ENDING_BY_STATUS, dig(event, 'status') ?? dig(event, 'interaction', 'status')));
          break;
        case 'error':
          reply.end(failureOf(dig(event, 'error')));
      }
    },
  };
}

export const geminiInteractions: Protocol = { recognises, read };
