import { parseJson } from '../../wire/json';
import { toText } from '../../wire/text';
import { dig, listAt, textAt } from '../shared/json';
import type { Connection, SocketRoute, TurnHandle } from '../types';
import type { LiveTurn } from './live-turn';
import { readMessage } from './message';
import { Topics } from './topics';
import type { Turns } from './turns';

export function socketRoute(turns: Turns): SocketRoute {
  const topics = new Topics(turns);

  function command(socket: Connection, frame: unknown): void {
    const topicId = textAt(frame, 'command', 'topic_id') ?? '';
    const type = textAt(frame, 'command', 'type');
    if (type === 'subscribe') topics.subscribed(socket, topicId);
    if (type === 'unsubscribe') topics.unsubscribed(socket, topicId);
  }

  function envelope(socket: Connection, frame: unknown): void {
    const event = dig(frame, 'type') === 'message' ? dig(frame, 'payload') : frame;
    const payload = dig(event, 'payload');
    const type = textAt(event, 'type');
    if (type === 'conversation-turn-stream') topics.received(socket, textAt(frame, 'topic_id') ?? '', payload);
    if (type === 'conversation-turn-complete') turnComplete(turns, socket, payload);
    if (type === 'conversation-update') update(turns, socket, payload);
  }

  return {
    path: /^(?:\/p\d+)?\/ws\/user\/[^/]+\/?$/,
    read: (socket) => ({
      sent(data) {
        for (const frame of framesIn(data)) command(socket, frame);
      },
      received(data) {
        for (const frame of framesIn(data)) {
          for (const each of [frame, ...listAt(frame, 'reply', 'catchups')]) envelope(socket, each);
        }
      },
      closed: () => topics.socketClosed(socket),
    }),
  };
}

function framesIn(data: string | Uint8Array): unknown[] {
  return [parseJson(toText(data))].flat();
}

/** Reports an account-wide event. Closing the socket that brought it must not break the turn. */
function reportOn(socket: Connection, live: LiveTurn, report: (turn: TurnHandle) => void): void {
  const turn = live.handle.via(socket);
  report(turn);
  if (live.streams.size === 0) turn.release();
}

/**
 * Every tab hears of every turn's end, also of one that only started a job or asked. So only a page that knows the
 * turn passes it on.
 */
function turnComplete(turns: Turns, socket: Connection, payload: unknown): void {
  const conversationId = textAt(payload, 'conversation_id') ?? '';
  const messageId = textAt(payload, 'current_message_id');
  const live = turns.of(conversationId);
  if (!live || turns.isFromPreviousTurn(conversationId, messageId)) return;
  reportOn(socket, live, (turn) => live.completeEventReceived(turn, messageId));
}

function update(turns: Turns, socket: Connection, payload: unknown): void {
  const conversationId = textAt(payload, 'conversation_id');
  if (!conversationId) return;
  const type = textAt(payload, 'update_type');
  const content = dig(payload, 'update_content');
  // A steering message is the user's own, typed into a running job.
  if (type === 'add-messages' || type === 'async-task-update-message' || type === 'async-task-completed') {
    const single = dig(content, 'message');
    addMessages(turns, socket, conversationId, single ? [single] : listAt(content, 'messages'));
  }
  const live = turns.open(conversationId);
  if (!live) return;
  if (type === 'async-task-completed') reportOn(socket, live, (turn) => live.jobEnded(turn));
  if (type === 'set-conversation-async-status') {
    const status = dig(content, 'conversation_async_status');
    reportOn(socket, live, (turn) => live.asyncStatusChanged(turn, status));
  }
}

/** Messages go to the turn that is open or asking. With no such turn, only an ask is reported. */
function addMessages(turns: Turns, socket: Connection, conversationId: string, all: unknown[]): void {
  const messages = all.filter((raw) => {
    const { id, exchangeId } = readMessage(raw);
    return !turns.isFromPreviousTurn(conversationId, id, exchangeId);
  });
  const known = turns.of(conversationId);
  const continues = known && (!known.outcome || known.outcome.kind === 'asking');
  if (messages.length === 0 || !(continues || readMessage(messages.at(-1)).ask)) return;
  const live = continues ? known : turns.join(conversationId);
  reportOn(socket, live, (turn) => {
    for (const raw of messages) live.put(turn, raw);
    live.updated(turn);
  });
}
