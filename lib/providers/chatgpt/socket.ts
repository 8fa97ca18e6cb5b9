import { parseJson } from '../../wire/json';
import { toText } from '../../wire/text';
import { dig, listAt, textAt } from '../shared/json';
import type { Connection, SocketRoute } from '../types';
import { AccountEvents } from './account-events';
import { DOTS_TOPIC, type Dots } from './dots';
import { Topics } from './topics';
import type { Turns } from './turns';

export function socketRoute(turns: Turns, dots: Dots): SocketRoute {
  const topics = new Topics(turns);
  const account = new AccountEvents(turns);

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
    if (textAt(frame, 'topic_id') === DOTS_TOPIC) dots.received(socket, type, payload);
    if (type === 'conversation-turn-stream') topics.received(socket, textAt(frame, 'topic_id') ?? '', payload);
    if (type === 'conversation-turn-complete') account.turnComplete(socket, payload);
    if (type === 'conversation-update') account.update(socket, payload);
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
