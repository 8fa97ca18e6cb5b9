import { dig, numberAt, timeAt } from '../shared/json';
import type { TurnHandle } from '../types';

/** Reports a job's status if it is an outcome, and returns whether it was. */
export function reportOutcome(turn: TurnHandle, status: unknown): boolean {
  if (status === 'complete') turn.complete();
  else if (status === 'error') turn.fail('provider');
  else if (status === 'aborted') turn.stop();
  else return false;
  return true;
}

export function reportAction(turn: TurnHandle, action: unknown): void {
  if (!action) return;
  turn.ask(dig(action, 'payload', 'type') === 'tool_approval' ? 'permission' : 'question', {
    id: dig(action, 'actionId'),
    closesOnWork: true,
    expiresAt: numberAt(action, 'expiresAt') ?? timeAt(action, 'expiresAt'),
  });
}

/** A stream is named after its conversation, so a turn goes by the id of its prompt. */
export function promptIdIn(holder: unknown): unknown {
  return dig(holder, 'resumeState', 'userMessage', 'messageId');
}

/** The open action in a status or a `sync` frame. */
export function actionIn(holder: unknown): unknown {
  return dig(holder, 'pendingAction') ?? dig(holder, 'resumeState', 'pendingAction');
}
