/** What Chathub and StreamHub have in common: the messages of a reply, and the words for its result. */

import type { AskReason, FailureReason, Phase } from '../../model/vocabulary';
import { dig, listAt, lookUp, textAt } from '../shared/json';
import { COMPLETED, failed } from '../shared/outcome';
import type { Connection, Outcome, TurnHandle } from '../types';

/** The client declares these types. Their payloads have not been seen, so their meaning is read from their names. */
const ASK_BY_TYPE: Record<string, AskReason> = {
  ConfirmationCard: 'permission',
  TriggerConfirmation: 'permission',
  TriggerUserInputRequest: 'question',
  TriggerPluginAuth: 'sign_in',
  AuthError: 'sign_in',
};

const TOOL_TYPES: unknown[] = ['Progress', 'InternalSearchQuery', 'InternalLoaderMessage', 'GeneratedCode'];

const REASON_BY_RESULT: Record<string, FailureReason> = {
  Throttled: 'rate_limit',
  OutOfCredits: 'rate_limit',
  InvalidRequest: 'execution',
};

export function startTurn(socket: Connection, threadId: string | undefined, requestId: unknown): TurnHandle {
  const turn = socket.turn(threadId ?? socket.url.searchParams.get('ConversationId'), requestId);
  // The page opens a private chat's socket with memory switched off.
  if (socket.url.searchParams.get('disableMemory') === '1') turn.describe({ temporary: true });
  turn.send();
  return turn;
}

export function readUpdate(turn: TurnHandle, update: unknown): void {
  const messages = listAt(update, 'messages');
  const isDelta = (textAt(update, 'writeAtCursor') ?? textAt(update, 'w')) !== undefined;
  const phase = isDelta ? 'streaming' : messages.map(workIn).findLast(Boolean);
  if (phase) turn.progress(phase);
  readInterruptions(turn, messages);
}

export function askIn(message: unknown): AskReason | undefined {
  return lookUp(ASK_BY_TYPE, dig(message, 'messageType'));
}

/** The content filter ends a chat with this message, and then calls the turn a success. */
export function isRefusal(message: unknown): boolean {
  return dig(message, 'messageType') === 'Disengaged';
}

export function readInterruptions(turn: TurnHandle, messages: unknown[]): void {
  for (const message of messages) {
    const reason = askIn(message);
    // Named by its reason, since one request for the user may come as both a trigger and a card.
    if (reason) turn.ask(reason, { id: reason });
    if (isRefusal(message)) turn.fail('policy');
  }
}

export function outcomeOf(result: unknown, resetAt?: number): Outcome {
  if (result === 'Success') return COMPLETED;
  const reason = lookUp(REASON_BY_RESULT, result) ?? 'provider';
  return failed(reason, reason === 'rate_limit' ? { resetAt } : {});
}

function workIn(message: unknown): Phase | undefined {
  const type = dig(message, 'messageType') ?? 'Chat';
  if (TOOL_TYPES.includes(type)) return 'thinking';
  const isReply = type === 'Chat' && dig(message, 'author') !== 'user' && !dig(message, 'suggestedResponses');
  return isReply ? 'streaming' : undefined;
}
