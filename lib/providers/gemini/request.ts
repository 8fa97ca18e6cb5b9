/** The request that starts a turn, which is the same on all three transports. */
import type { Connection, TurnHandle } from '../types';
import { slot, textSlot, threadIdOf } from './rpc';

export interface TurnRequest {
  /** Absent on a new chat. */
  threadId?: string;
  id?: string;
  isTemporary?: boolean;
  hasPrompt?: boolean;
}

export function parseRequest(request: unknown): TurnRequest {
  return {
    threadId: threadIdOf(slot(request, 71, 0)) ?? threadIdOf(slot(request, 2, 0)),
    id: textSlot(request, 59),
    isTemporary: slot(request, 45) === 1,
    hasPrompt: Boolean(textSlot(request, 0, 0)?.trim()),
  };
}

export function turnFor(connection: Connection, request: TurnRequest): TurnHandle {
  const turn = connection.turn(request.threadId, request.id);
  if (request.isTemporary) turn.describe({ temporary: true });
  return turn;
}
