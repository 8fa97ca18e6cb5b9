import type { TurnHandle } from '../types';
import type { Standing } from './candidate';

/** Ends the turn if its reply does. The stream and the chat's history share this, so that both name one ask. */
export function reportEnd(turn: TurnHandle, turnId: string, standing: Standing | undefined): void {
  if (standing === 'failed') turn.fail('provider');
  if (standing === 'plan') turn.ask('permission', { id: `plan:${turnId}` });
  if (standing === 'plan' || standing === 'finished') turn.complete();
}
