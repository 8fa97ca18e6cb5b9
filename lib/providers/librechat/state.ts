import { dig, lookUp, numberAt, timeAt } from '../shared/json';
import { COMPLETED, failed, STOPPED } from '../shared/outcome';
import type { Outcome, TurnHandle } from '../types';

const OUTCOMES: Record<string, Outcome> = { complete: COMPLETED, error: failed('provider'), aborted: STOPPED };

export function outcomeOf(jobStatus: unknown): Outcome | undefined {
  return lookUp(OUTCOMES, jobStatus);
}

export function reportAction(turn: TurnHandle, action: unknown): void {
  if (!action) return;
  turn.ask(dig(action, 'payload', 'type') === 'tool_approval' ? 'permission' : 'question', {
    id: dig(action, 'actionId'),
    tool: dig(action, 'payload', 'action_requests', 0, 'name'),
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
