/** What Chathub and StreamHub have in common: the messages of a reply, and the words for its result. */

import type { AskReason, FailureReason } from '../../model/vocabulary';
import { dig, listAt, lookUp, textAt } from '../shared/json';
import { COMPLETED, failed } from '../shared/outcome';
import type { Activity, Connection, Outcome, Page, TurnHandle } from '../types';
import { agentPath } from './site';

/** The client declares these types. Their payloads have not been seen, so their meaning is read from their names. */
const ASK_BY_TYPE: Record<string, AskReason> = {
  ConfirmationCard: 'permission',
  TriggerConfirmation: 'permission',
  TriggerUserInputRequest: 'question',
  TriggerPluginAuth: 'sign_in',
  AuthError: 'sign_in',
};

const ACTIVITY_BY_TYPE: Record<string, Activity> = {
  Progress: 'thinking',
  InternalLoaderMessage: 'thinking',
  InternalSearchQuery: 'using_tools',
  GeneratedCode: 'using_tools',
};

const REASON_BY_RESULT: Record<string, FailureReason> = {
  Throttled: 'rate_limit',
  OutOfCredits: 'rate_limit',
  InvalidRequest: 'execution',
};

export function startTurn(
  socket: Connection,
  page: Page,
  threadId: string | undefined,
  requestId: unknown,
): TurnHandle {
  const turn = socket.turn(threadId ?? socket.url.searchParams.get('ConversationId'), requestId);
  // The page opens a private chat's socket with memory switched off.
  if (socket.url.searchParams.get('disableMemory') === '1') turn.describe({ temporary: true });
  // A new chat gets its address only after its first answer, by when the user may have left the agent.
  const agent = agentPath(page.url());
  if (agent && turn.threadId) turn.describe({ path: `${agent}/conversation/${turn.threadId}` });
  turn.send();
  return turn;
}

export function readUpdate(turn: TurnHandle, update: unknown): void {
  const messages = listAt(update, 'messages');
  const isDelta = (textAt(update, 'writeAtCursor') ?? textAt(update, 'w')) !== undefined;
  const activity = isDelta ? 'streaming' : messages.map(workIn).findLast(Boolean);
  if (activity) turn.progress(activity);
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

function workIn(message: unknown): Activity | undefined {
  const type = dig(message, 'messageType') ?? 'Chat';
  const isReply = type === 'Chat' && dig(message, 'author') !== 'user' && !dig(message, 'suggestedResponses');
  return isReply ? 'streaming' : lookUp(ACTIVITY_BY_TYPE, type);
}
