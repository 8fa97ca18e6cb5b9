/** The socket of copilot.microsoft.com, last seen in August 2026: one JSON event a frame. */

import { parseJson } from '../../wire/json';
import { toText } from '../../wire/text';
import { BoundedSet, MAX_LIVE_TURNS } from '../shared/bounded';
import { dig, lookUp, textAt, timeAt } from '../shared/json';
import { COMPLETED, failed } from '../shared/outcome';
import type { Connection, Outcome, SocketReader, TurnHandle } from '../types';
import { runningTurns } from './running-turns';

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
  const byThread = runningTurns<unknown>();
  const byMessage = runningTurns<unknown>();
  const ended = new BoundedSet<unknown>(MAX_LIVE_TURNS);
  let open: TurnHandle | undefined;

  function turnOf(event: unknown): TurnHandle | undefined {
    const messageId = dig(event, 'messageId');
    return messageId ? byMessage.get(messageId) : open;
  }

  function start(event: unknown): void {
    const [threadId, messageId] = [textAt(event, 'conversationId'), dig(event, 'messageId')];
    if (ended.has(messageId)) return;
    const turn = byMessage.get(messageId) ?? byThread.get(threadId) ?? socket.turn(threadId);
    byThread.delete(threadId);
    byMessage.set(messageId, turn);
    turn.alias(messageId);
    turn.busy();
  }

  function end(turn: TurnHandle | undefined, outcome: Outcome): void {
    turn?.end(outcome);
    if (turn === open) open = undefined;
    if (byThread.get(turn?.threadId) === turn) byThread.delete(turn?.threadId);
    for (const messageId of turn?.ids ?? []) {
      byMessage.delete(messageId);
      ended.add(messageId);
    }
  }

  function fail(event: unknown): void {
    const resetAt = timeAt(event, 'errorDetail', 'nextAvailableAt');
    const isLimit = dig(event, 'errorCode') === 'throttled';
    end(turnOf(event) ?? open, isLimit ? failed('rate_limit', { resetAt }) : failed('provider'));
  }

  const readers: Record<string, (event: unknown) => void> = {
    startMessage: start,
    appendText: (event) => turnOf(event)?.progress('streaming'),
    done: (event) => end(turnOf(event), COMPLETED),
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
