import { parseJson } from '../../wire/json';
import { textBody } from '../../wire/whole';
import { BoundedMap } from '../shared/bounded';
import { isSuccess } from '../shared/http';
import { dig, textAt } from '../shared/json';
import type { Connection, Exchange, Page, ResponseReader, SocketReader, TurnHandle } from '../types';
import type { Chats } from './chats';
import { type ChatEvent, EventReader } from './events';
import type { TurnTracker } from './tracker';

/** Socket.IO packets. Those that carry the login token, connect (`40`) and `user-join`, match neither. */
const EVENT = /^42(\d*)(?=\[\s*"events"\s*,)/;
const ACK = /^43(\d+)\[/;
const POLL_SEPARATOR = '\x1e';
const MAX_UNACKNOWLEDGED = 100;

/** The page's Socket.IO connection, over a WebSocket or by long polling. */
export class EventChannel {
  readonly #events: EventReader;
  readonly #unacknowledged = new BoundedMap<string, ChatEvent>(MAX_UNACKNOWLEDGED);
  #socket: Connection | undefined;
  readonly #chats: Chats;

  constructor(chats: Chats, page: Page) {
    this.#chats = chats;
    this.#events = new EventReader(chats, page);
  }

  /** Has the socket hold a turn before its first event, so that losing the socket is noticed. */
  follow(tracker: TurnTracker): void {
    if (this.#socket && tracker.isOpen) tracker.turn.via(this.#socket).busy();
  }

  readSocket(socket: Connection): SocketReader {
    this.#socket = socket;
    return {
      received: (data) => typeof data === 'string' && this.#onReceived(socket, data),
      sent: (data) => typeof data === 'string' && this.#onSent(socket, data),
      closed: () => {
        if (this.#socket === socket) this.#socket = undefined;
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
    if (!chatId || !type) return undefined;
    // The numbers start again on each connection, so the time tells two asks of one turn apart.
    const ackId = ackNumber ? `ack-${ackNumber}-${Date.now()}` : undefined;
    const event = { chatId, replyId: textAt(envelope, 'message_id') ?? '', type, ackId, data: undefined };
    if (ackNumber) this.#unacknowledged.set(ackNumber, event);
    return this.#events.read(connection, { ...event, data: dig(envelope, 'data', 'data') });
  }

  #onSent(connection: Connection, packet: string): TurnHandle | undefined {
    const ackNumber = ACK.exec(packet)?.[1] ?? '';
    const event = this.#unacknowledged.get(ackNumber);
    this.#unacknowledged.delete(ackNumber);
    const tracker = event && this.#chats.find(event.chatId, event.replyId);
    const turn = tracker?.turn.via(connection);
    if (turn) tracker?.closeAsks(turn, (ask) => ask.id === event?.ackId);
    return turn;
  }
}
