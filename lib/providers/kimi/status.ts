import type { TurnHandle } from '../types';

/** Reports a reply's status if it is one that ends or pauses the reply. */
export function reportStatus(turn: TurnHandle, status: unknown): void {
  if (status === 'MESSAGE_STATUS_COMPLETED') turn.complete();
  else if (status === 'MESSAGE_STATUS_CANCELLED') turn.stop();
  else if (status === 'MESSAGE_STATUS_ERROR') turn.fail('provider');
  else if (status === 'MESSAGE_STATUS_TRUNCATED') {
    turn.ask('continue', { id: 'continue', closesOnWork: true });
    turn.release();
  }
}
