import type { FailureReason } from '../../model/vocabulary';
import { lookUp } from '../shared/json';
import type { TurnHandle } from '../types';

const FAILURES: Record<string, FailureReason> = {
  CONTENT_FILTER: 'policy',
  CONTEXT_LENGTH_EXCEEDED: 'execution',
  TIMEOUT: 'provider',
};

const AUTO_CONTINUE_HOLD_MS = 5000;

/** Reports a reply's `status`, and returns whether it is one that we know. */
export function reportStatus(turn: TurnHandle, status: unknown, mayAutoContinue = false): boolean {
  const failure = lookUp(FAILURES, status);
  if (failure) turn.fail(failure);
  else if (status === 'FINISHED') turn.complete();
  else if (status === 'WIP') turn.busy();
  else if (status === 'INCOMPLETE') {
    // A Stop leaves this status too, and outranks the ask.
    const holdMs = mayAutoContinue ? AUTO_CONTINUE_HOLD_MS : undefined;
    turn.ask('continue', { id: 'continue', closesOnWork: true, holdMs });
    turn.release();
  } else return false;
  return true;
}
