import type { AskReason } from '../../model/vocabulary';
import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { dig, lookUp, numberAt, textAt } from '../shared/json';
import type { Connection, TurnHandle } from '../types';
import type { ChatEvent } from './events';

/** Other events are acknowledged in the same way, but by the page alone. */
const REASONS: Record<string, AskReason> = {
  confirmation: 'permission',
  input: 'question',
  'request:user_input': 'question',
  'request:elicitation': 'question',
};
/** The page cancels most asks of a chat that it does not show, at once. */
const AUTO_CANCEL_MS = 1000;

export function isLiveAsk(type: string): boolean {
  return Object.hasOwn(REASONS, type);
}

/** Asks that wait on this socket's acknowledgement, unlike those that are saved in a reply. */
export class LiveAsks {
  /** By the number of the acknowledgement that answers it. */
  readonly #open = new BoundedMap<string, { id: string; turn: TurnHandle }>(MAX_LIVE_TURNS);

  raise(turn: TurnHandle, { type, data, ackNumber }: ChatEvent, isShown: boolean): void {
    const reason = lookUp(REASONS, type);
    if (!reason || !ackNumber) return;
    // Older servers give no id. Their numbers start again on each connection, so the time is added.
    const id = textAt(data, 'interaction_id') ?? `ack-${ackNumber}-${Date.now()}`;
    const timeoutMs = numberAt(data, 'timeout_ms');
    this.#open.set(ackNumber, { id, turn });
    turn.ask(reason, {
      id,
      tool: dig(data, 'tool_call', 'name') ?? dig(data, 'server_name'),
      expiresAt: timeoutMs ? Date.now() + timeoutMs : undefined,
      holdMs: isShown ? undefined : AUTO_CANCEL_MS,
    });
  }

  /** Returns the handle that it reported on. */
  acknowledge(connection: Connection, ackNumber: string): TurnHandle | undefined {
    const ask = this.#open.get(ackNumber);
    this.#open.delete(ackNumber);
    const turn = ask?.turn.via(connection);
    turn?.answer(ask?.id);
    return turn;
  }

  /** The next socket uses the same numbers for other events. */
  onSocketClosed(): void {
    this.#open.clear();
  }
}
