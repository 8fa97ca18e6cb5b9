import type { TurnHandle } from '../types';

/** Reports a reply's status if it is one that ends the reply, and returns whether it was. */
export function reportEnd(turn: TurnHandle, status: unknown): boolean {
  if (status === 'MESSAGE_STATUS_COMPLETED') turn.complete();
  else if (status === 'MESSAGE_STATUS_CANCELLED') turn.stop();
  else if (status === 'MESSAGE_STATUS_ERROR') turn.fail('provider');
  else if (status === 'MESSAGE_STATUS_TRUNCATED') {
    turn.ask('continue', { id: 'continue', closesOnWork: true });
    turn.release();
  } else return false;
  return true;
}
