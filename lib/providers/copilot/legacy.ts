/** The socket of copilot.microsoft.com, last seen in August 2026: one JSON event a frame. */
import { parseJson } from '../../wire/json';
import { toText } from '../../wire/text';
import { BoundedMap } from '../shared/bounded';
import { dig, lookUp, textAt, timeAt } from '../shared/json';
import type { Connection, SocketReader, TurnHandle } from '../types';

const BOOKKEEPING: unknown[] = [
  'connected',
  'received',
  'partCompleted',
  'titleUpdate',
  'suggestedFollowups',
  'challenge',
  'ping',
  'pong',
];

export function readLegacySocket(socket: Connection): SocketReader {
  const byThread = new BoundedMap<unknown, TurnHandle>(20);
  const byMessage = new BoundedMap<unknown, TurnHandle>(20);
  let open: TurnHandle | undefined;

  function turnOf(event: unknown): TurnHandle | undefined {
    const messageId = dig(event, 'messageId');
    return messageId ? byMessage.get(messageId) : open;
  }

  function start(event: unknown): void {
    const [threadId, messageId] = [textAt(event, 'conversationId'), dig(event, 'messageId')];
    const turn = byMessage.get(messageId) ?? byThread.get(threadId) ?? socket.turn(threadId);
    byThread.delete(threadId);
    byMessage.set(messageId, turn);
    turn.alias(messageId);
    turn.busy();
  }

  function finish(event: unknown): void {
    const turn = turnOf(event);
    turn?.complete();
    if (turn === open) open = undefined;
  }

  function fail(event: unknown): void {
    const turn = turnOf(event) ?? open;
    if (dig(event, 'errorCode') !== 'throttled') turn?.fail('provider');
    else turn?.fail('rate_limit', { resetAt: timeAt(event, 'errorDetail', 'nextAvailableAt') });
  }

  const readers: Record<string, (event: unknown) => void> = {
    startMessage: start,
    appendText: (event) => turnOf(event)?.progress('streaming'),
    done: finish,
    error: fail,
    chatMessageError: fail,
  };

  return {
    sent(data) {
      const event = parseJson(toText(data));
      if (dig(event, 'event') !== 'send') return;
      const threadId = textAt(event, 'conversationId');
      open = socket.turn(threadId);
      byThread.set(threadId, open);
      open.send();
    },
    received(data) {
      const event = parseJson(toText(data));
      const read = lookUp(readers, dig(event, 'event'));
      if (read) read(event);
      else if (!BOOKKEEPING.includes(dig(event, 'event'))) socket.unrecognised(event);
    },
  };
}
