import type { TurnHandle } from '../types';
import type { ReplyStatus } from './candidate';

/** Ends the turn if its reply does. The stream and the chat's history share this, so that both name one ask. */
export function reportEnd(turn: TurnHandle, turnId: string, status: ReplyStatus | undefined): void {
  if (status === 'failed') turn.fail('provider');
  if (status === 'plan') turn.ask('permission', { id: `plan:${turnId}` });
  if (status === 'plan' || status === 'finished') turn.complete();
}
