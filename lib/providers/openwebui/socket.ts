import { parseJson } from '../../wire/json';
import { textBody } from '../../wire/whole';
import { isSuccess } from '../shared/http';
import { dig, textAt } from '../shared/json';
import type { Connection, Exchange, Page, ResponseReader, SocketReader, TurnHandle } from '../types';
import type { Chats } from './chats';
import { EventReader } from './events';
import type { TurnTracker } from './tracker';

/** Socket.IO packets. Those that carry the login token, connect (`40`) and `user-join`, match neither. */
const EVENT = /^42(\d*)(?=\[\s*"events"\s*,)/;
const ACK = /^43(\d+)\[/;
const POLL_SEPARATOR = '\x1e';

/** The page's Socket.IO connection, over a WebSocket or by long polling. */
export class EventChannel {
  readonly #events: EventReader;
  #socket: Connection | undefined;
  readonly #chats: Chats;

  constructor(chats: Chats, page: Page) {
    this.#chats = chats;
    this.#events = new EventReader(chats, page);
  }

  /** Has the socket hold a turn before its first event, so that losing the socket is noticed. */
  follow(tracker: TurnTracker): void {
    if (this.#socket && tracker.hasOpenReply) tracker.turn.via(this.#socket).busy();
  }

  readSocket(socket: Connection): SocketReader {
    this.#socket = socket;
    return {
      received: (data) => typeof data === 'string' && this.#onReceived(socket, data),
      sent: (data) => typeof data === 'string' && this.#onSent(socket, data),
      closed: () => {
        if (this.#socket !== socket) return;
        this.#socket = undefined;
        this.#events.asks.onSocketClosed();
        this.#chats.subAgents.onSocketClosed();
      },
    };
  }

  /** Every poll closes, which says nothing about any turn. */
  readPoll(exchange: Exchange): ResponseReader | undefined {
    if (exchange.method === 'POST') {
      for (const packet of exchange.body.text().split(POLL_SEPARATOR)) this.#onSent(exchange, packet)?.release();
      return undefined;
    }
    const onBody = (body: string): void => {
      for (const packet of body.split(POLL_SEPARATOR)) this.#onReceived(exchange, packet)?.release();
    };
    return { response: (head) => (isSuccess(head) ? textBody(onBody) : undefined) };
  }

  #onReceived(connection: Connection, packet: string): TurnHandle | undefined {
    const [prefix, ackNumber] = EVENT.exec(packet) ?? [];
    if (!prefix) return undefined;
    const envelope = dig(parseJson(packet.slice(prefix.length)), 1);
    const chatId = textAt(envelope, 'chat_id');
    const type = textAt(envelope, 'data', 'type');
    // A `shared` event is a copy for everyone who has the chat open, of our own turn or of another user's.
    if (!chatId || !type || dig(envelope, 'shared')) return undefined;
    return this.#events.read(connection, {
      chatId,
      replyId: textAt(envelope, 'message_id') ?? '',
      type,
      data: dig(envelope, 'data', 'data'),
      isInternal: dig(envelope, 'internal') === true,
      ackNumber: ackNumber || undefined,
    });
  }

  #onSent(connection: Connection, packet: string): TurnHandle | undefined {
    const ackNumber = ACK.exec(packet)?.[1];
    return ackNumber ? this.#events.asks.acknowledge(connection, ackNumber) : undefined;
  }
}
