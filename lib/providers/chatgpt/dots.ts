/**
 * A Dot is a standing agent in a chat room. It has no turns, so one is made of what the room shows: it runs from the
 * user's message or the Dot's typing, and finishes at the Dot's next message. The thread's id is the room's.
 */
import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { readRecord, whenAccepted } from '../shared/http';
import { dig, isObject, listAt, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import { readSendResponse } from '../shared/send-response';
import type { Connection, Exchange, Outcome, Page, ResponseReader, Route, TurnHandle } from '../types';
import { api } from './conversation';
import { failureInResponse } from './errors';

export const DOTS_TOPIC = 'calpico-chatgpt-messaging';

const DOT_PATH = /^\/dots\/(?!home\/?$)[^/]+\/?$/;
const MESSAGES = 'messaging/rooms/([^/]+)/messages';
/** A heartbeat lasts 15 s. */
const TYPING_LAPSE_MS = 15_000;
/** A heartbeat this soon after a message was sent before it. */
const TRAILING_TYPING_MS = 1000;
/** Messages this close together, with no typing between them, are one reply. */
const SAME_REPLY_MS = 60_000;
const REPLIED: Outcome = { kind: 'completed', holdMs: 3000 };

interface Room {
  /** Set while a reply is awaited. */
  turn?: TurnHandle;
  /** The user has written since the last reply, so the Dot's silence is not the end of anything. */
  isPrompted?: boolean;
  /** When the site took the user's message. History from before that ends with an older reply. */
  acceptedAt?: number;
  repliedAt?: number;
  typingTimer?: ReturnType<typeof setTimeout>;
}

export class Dots {
  readonly #page: Page;
  readonly #rooms = new BoundedMap<string, Room>(MAX_LIVE_TURNS, {
    isLive: (room) => room.turn !== undefined,
    onOverflow: (room) => room.turn?.broke('over_limit'),
  });
  readonly #paths = new BoundedMap<string, string>(MAX_LIVE_TURNS);

  constructor(page: Page) {
    this.#page = page;
  }

  get routes(): Route[] {
    const elicitation = api(`${MESSAGES}/([^/]+)/elicitation`);
    return [
      { method: 'GET', path: api('tbo'), read: () => readRecord((list) => this.#readList(list)) },
      { method: 'POST', path: api(MESSAGES), read: (exchange) => this.#readSend(exchange) },
      { method: 'GET', path: api(MESSAGES), read: (exchange) => this.#readHistory(exchange) },
      { method: 'GET', path: elicitation, read: (exchange) => this.#readElicitation(exchange) },
      { method: 'POST', path: elicitation, read: (exchange) => whenAccepted(() => answer(exchange)) },
    ];
  }

  /** An event on the socket's topic for Dots. */
  received(socket: Connection, type: string | undefined, payload: unknown): void {
    const roomId = textAt(payload, 'room_id');
    if (!roomId) return;
    const message = dig(payload, 'message');
    if (type === 'calpico-is-responding-heartbeat') {
      if (isByDot(dig(payload, 'source')) && dig(payload, 'typing') !== false) this.#typing(socket, roomId);
    } else if (type === 'calpico-message-add') {
      if (isByDot(message) || isError(message)) this.#replied(socket, roomId, message);
      else this.#room(roomId).isPrompted = true;
    } else if (type === 'calpico-message-update' && isError(message)) this.#replied(socket, roomId, message);
  }

  /** Under which key the list holds its Dots is not known, so any list at the top is read. */
  #readList(list: unknown): void {
    for (const dot of [isObject(list) ? Object.values(list) : list].flat(2)) {
      const roomId = textAt(dot, 'messaging_room_id');
      const id = textAt(dot, 'id');
      if (!roomId || !id) continue;
      const path = `/dots/${encodeURIComponent(id)}`;
      this.#paths.set(roomId, path);
      this.#page.describe(roomId, { path });
    }
  }

  #readSend(exchange: Exchange): ResponseReader {
    const [roomId = ''] = exchange.params;
    const { pathname } = this.#page.url();
    if (DOT_PATH.test(pathname)) this.#paths.set(roomId, pathname);
    const room = this.#room(roomId);
    const sent = this.#begin(roomId, room);
    const turn = sent.via(exchange);
    room.isPrompted = true;
    turn.send('thinking');
    const refused = (outcome: Outcome): void => {
      if (room.turn === sent) room.turn = undefined;
      turn.end(outcome);
    };
    const accepted = (): undefined => {
      // The reply can come by the socket before this response does.
      if (room.turn !== sent) return;
      room.acceptedAt = Date.now();
      turn.handOff('room', 'thinking');
    };
    return readSendResponse({ end: refused }, { stream: accepted, body: failureInResponse });
  }

  /** Ends a turn whose reply the socket missed. A query other than a limit may ask for an older page. */
  #readHistory(exchange: Exchange): ResponseReader | undefined {
    const [roomId = ''] = exchange.params;
    if ([...exchange.url.searchParams.keys()].some((name) => name !== 'limit')) return undefined;
    const room = this.#rooms.get(roomId);
    const awaited = room?.acceptedAt === undefined ? undefined : room.turn;
    return readRecord((history) => {
      const last = listAt(history, 'items').at(-1);
      if (!isByDot(last)) return;
      if (awaited && awaited === room?.turn) this.#end(room, awaited.recordVia(exchange), last);
      else if (!room?.turn) exchange.unwatched(roomId).end(outcomeOf(last));
    });
  }

  #readElicitation(exchange: Exchange): ResponseReader {
    const [roomId = '', messageId] = exchange.params;
    return readRecord((elicitation) => {
      const isOpen = dig(elicitation, 'runtime_status') === 'pending' && dig(elicitation, 'can_respond') === true;
      if (!isOpen) {
        exchange.record(roomId).answer(messageId);
        return;
      }
      this.#describe(roomId);
      // The Dot's next message is a new reply, however soon it comes.
      this.#room(roomId).repliedAt = 0;
      exchange.record(roomId).ask('permission', { id: messageId, closesOnWork: true });
    });
  }

  #typing(socket: Connection, roomId: string): void {
    const room = this.#room(roomId);
    if (!room.turn && Date.now() - (room.repliedAt ?? 0) < TRAILING_TYPING_MS) return;
    const turn = (room.turn ?? this.#begin(roomId, room)).via(socket);
    // With no ids, only `busy` opens a turn after an end.
    turn.busy('thinking');
    turn.handOff('room', 'thinking');
    turn.progress('thinking');
    turn.release();
    clearTimeout(room.typingTimer);
    room.typingTimer = setTimeout(() => room.isPrompted || turn.idle(), TYPING_LAPSE_MS);
  }

  #replied(socket: Connection, roomId: string, message: unknown): void {
    const room = this.#rooms.get(roomId);
    const id = textAt(message, 'id');
    if (!room?.turn && room?.repliedAt === undefined) {
      socket.unwatched(roomId).end(outcomeOf(message));
      return;
    }
    if (!room.turn && Date.now() - (room.repliedAt ?? 0) < SAME_REPLY_MS && !isError(message)) return;
    // The message's id makes one reply of it in every tab that hears it.
    const turn = (room.turn ?? this.#page.turn(roomId)).via(socket);
    turn.alias(id);
    turn.progress('thinking');
    this.#end(room, turn, message);
  }

  #begin(roomId: string, room: Room): TurnHandle {
    clearTimeout(room.typingTimer);
    this.#describe(roomId);
    room.acceptedAt = undefined;
    room.turn = this.#page.turn(roomId);
    return room.turn;
  }

  #end(room: Room, turn: TurnHandle, message: unknown): void {
    clearTimeout(room.typingTimer);
    Object.assign(room, { turn: undefined, isPrompted: false, repliedAt: Date.now() });
    turn.end(outcomeOf(message));
  }

  #describe(roomId: string): void {
    this.#page.describe(roomId, { path: this.#paths.get(roomId) ?? '/dots/home' });
  }

  #room(roomId: string): Room {
    const room = this.#rooms.get(roomId) ?? {};
    this.#rooms.set(roomId, room);
    return room;
  }
}

function answer(exchange: Exchange): void {
  const [roomId, messageId] = exchange.params;
  const turn = exchange.turn(roomId);
  turn.answer(messageId);
  turn.release();
}

/** A Dot's messages have the role `user` too. */
function isByDot(messageOrSource: unknown): boolean {
  return textAt(messageOrSource, 'account_user_id')?.startsWith('calpico-member') === true;
}

function isError(message: unknown): boolean {
  return dig(message, 'content', 'type') === 'message_error';
}

function outcomeOf(message: unknown): Outcome {
  return isError(message) ? failed('provider') : REPLIED;
}
