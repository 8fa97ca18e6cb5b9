import type { AskReason } from '../../model/vocabulary';
import { dig, listAt, lookUp, textAt } from '../shared/json';
import type { TurnHandle } from '../types';
import type { TurnTracker } from './tracker';

/** Other events are acknowledged in the same way, but by the page alone. */
const LIVE_ASKS: Record<string, AskReason> = {
  confirmation: 'permission',
  input: 'question',
  'request:user_input': 'question',
};

const UNRESOLVED = new Set<unknown>(['pending', 'queued', 'requires_approval']);

export function liveAskReason(type: unknown): AskReason | undefined {
  return lookUp(LIVE_ASKS, type);
}

/** The first tool call in a reply's output that waits for the user. The page puts them one at a time. */
function waitingCall(output: unknown[]): unknown {
  const ofType = (type: string): unknown[] => output.filter((item) => dig(item, 'type') === type);
  const answered = new Set(ofType('function_call_output').map((item) => dig(item, 'call_id')));
  return ofType('function_call').find(
    (call) => UNRESOLVED.has(dig(call, 'status')) && !dig(call, 'approved') && !answered.has(dig(call, 'call_id')),
  );
}

/** Brings a reply's saved ask in line with its output, and returns whether it has one. */
export function reportSavedAsk(tracker: TurnTracker, turn: TurnHandle, replyId: string, reply: unknown): boolean {
  const call = waitingCall(listAt(reply, 'output'));
  const id = textAt(call, 'call_id');
  tracker.closeAsks(turn, (ask) => ask.saved && ask.replyId === replyId && ask.id !== id);
  if (!id) return false;
  tracker.asks.set(id, { id, replyId, saved: true });
  turn.ask(dig(call, 'name') === 'ask_user' ? 'question' : 'permission', { id });
  return true;
}
