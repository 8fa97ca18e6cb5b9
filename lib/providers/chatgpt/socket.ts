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

/** Account-wide news makes no socket a turn's carrier. */
function tell(socket: Connection, conversationId: string, live: LiveTurn, news: (turn: TurnHandle) => void): void {
  const turn = live.handleOn(socket, conversationId);
  news(turn);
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
  if (!live || turns.isOld(conversationId, messageId)) return;
  tell(socket, conversationId, live, (turn) => live.announced(turn, messageId));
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
  if (type === 'async-task-completed') tell(socket, conversationId, live, (turn) => live.jobEnded(turn));
  if (type === 'set-conversation-async-status') {
    const status = dig(content, 'conversation_async_status');
    tell(socket, conversationId, live, (turn) => live.asyncStatusChanged(turn, status));
  }
}

/** Messages go to the turn that is open or asking. With no such turn, only an ask is news. */
function addMessages(turns: Turns, socket: Connection, conversationId: string, all: unknown[]): void {
  const messages = all.filter((raw) => {
    const { id, exchangeId } = readMessage(raw);
    return !turns.isOld(conversationId, id, exchangeId);
  });
  const known = turns.of(conversationId);
  const goesOn = known && (!known.end || known.end === 'asking');
  if (messages.length === 0 || !(goesOn || readMessage(messages.at(-1)).ask)) return;
  const live = goesOn ? known : turns.join(conversationId);
  tell(socket, conversationId, live, (turn) => {
    for (const raw of messages) live.put(turn, raw);
    live.updated(turn);
  });
}
