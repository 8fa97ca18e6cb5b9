/** Chathub carries one turn at a time. Its deltas have no ids, and its only end is the final item. */
import { dig, listAt, textAt, timeAt } from '../shared/json';
import type { Connection, Page, SocketReader, TurnHandle } from '../types';
import { outcomeOf, readInterruptions, readUpdate, startTurn } from './messages';
import { eachRecord, isControlRecord, isHubError, RECORD } from './signalr';

export function readChathub(socket: Connection, page: Page): SocketReader {
  let current: { turn: TurnHandle; requestId: string | undefined; ended: boolean } | undefined;

  function sent(record: unknown): void {
    const target = dig(record, 'target');
    if (target === 'stop') current?.turn.stop();
    if (target !== 'chat' || dig(record, 'type') !== RECORD.streamInvocation) return;
    const request = dig(record, 'arguments', 0);
    const requestId = textAt(request, 'message', 'requestId');
    current = { turn: startTurn(socket, page, textAt(request, 'conversationId'), requestId), requestId, ended: false };
  }

  /** A turn outlives its socket, so its events may arrive on one that sent nothing. */
  function turnOf(body: unknown): TurnHandle | undefined {
    const requestId = textAt(body, 'requestId');
    const threadId = textAt(body, 'conversationId');
    const isCurrent = current && (!current.requestId || current.requestId === requestId);
    if (requestId && !isCurrent) {
      const turn = socket.turn(threadId ?? socket.url.searchParams.get('ConversationId'), requestId);
      current ??= { turn, requestId, ended: false };
      return turn;
    }
    current?.turn.identify(threadId);
    return current?.turn;
  }

  function received(record: unknown): void {
    const type = dig(record, 'type');
    if (type === RECORD.invocation && dig(record, 'target') === 'update') {
      const update = dig(record, 'arguments', 0);
      const turn = turnOf(update);
      if (turn) readUpdate(turn, update);
    } else if (type === RECORD.item && resultOf(dig(record, 'item'))) {
      const turn = turnOf(dig(record, 'item'));
      if (turn) readFinalItem(turn, dig(record, 'item'));
      if (current && current.turn === turn) current.ended = true;
    } else if (isHubError(record)) {
      if (current && !current.ended) current.turn.fail('provider');
    } else if (!isControlRecord(record)) socket.unrecognised(record);
  }

  return { sent: eachRecord(sent), received: eachRecord(received) };
}

function resultOf(item: unknown): string | undefined {
  const value = textAt(item, 'result', 'value');
  const state = dig(item, 'turnState');
  if (state === 'Failed') return value && value !== 'Success' ? value : state;
  return value ?? (state === 'Completed' ? 'Success' : undefined);
}

function readFinalItem(turn: TurnHandle, item: unknown): void {
  const title = textAt(item, 'defaultChatName');
  if (title) turn.describe({ title });
  const requestId = dig(item, 'requestId');
  const isOwn = (message: unknown): boolean => !requestId || (dig(message, 'requestId') ?? requestId) === requestId;
  readInterruptions(turn, listAt(item, 'messages').filter(isOwn));
  const spent = listAt(item, 'result', 'meteringInformation').find((meter) => dig(meter, 'hasAccess') === false);
  turn.end(outcomeOf(resultOf(item), timeAt(spent, 'resetAt')));
}
