/**
 * StreamHub replays a chat's old turns, ends included, whenever the page subscribes. So only a request that this page
 * sent is live; any other is a record, which can end a turn that was seen running and do nothing else.
 */
import { dig, listAt, textAt } from '../shared/json';
import type { Connection, Page, SocketReader, TurnHandle } from '../types';
import { askIn, isRefusal, outcomeOf, readUpdate, startTurn } from './messages';
import { eachRecord, isControlRecord, isHubError, RECORD } from './signalr';
import { copilot } from './site';

const BOOKKEEPING: unknown[] = ['request_pending', 'request_start', 'answer_complete', 'billing_info'];

/** The requests that the page sent and that have not ended, by id. They outlive a socket. */
export type OpenRequests = Map<string, TurnHandle>;

export function readStreamHub(socket: Connection, page: Page, open: OpenRequests): SocketReader {
  const hub = new StreamHub(socket, page, open);
  return { sent: eachRecord((record) => hub.sent(record)), received: eachRecord((record) => hub.received(record)) };
}

class StreamHub {
  readonly #socket: Connection;
  readonly #page: Page;
  readonly #open: OpenRequests;
  #lastSent = '';
  /** Deltas carry no id, and belong to the request named last. */
  #lastNamed = '';
  #replayWithAsk = '';

  constructor(socket: Connection, page: Page, open: OpenRequests) {
    this.#socket = socket;
    this.#page = page;
    this.#open = open;
  }

  sent(record: unknown): void {
    const item = dig(record, 'item');
    if (dig(item, 'type') === 'stop') {
      const requestId = textAt(item, 'requestId') ?? this.#lastSent;
      (this.#liveTurn(requestId) ?? this.#recordOf(requestId))?.stop();
    }
    if (dig(item, 'type') !== 'chat_request') return;
    const request = dig(item, 'chatStreamRequest');
    const requestId = textAt(request, 'requestId') ?? textAt(request, 'message', 'requestId') ?? '';
    const turn = startTurn(this.#socket, this.#page, textAt(request, 'conversationId'), requestId);
    this.#open.set(requestId, turn);
    this.#lastSent = requestId;
    this.#lastNamed = requestId;
  }

  received(record: unknown): void {
    if (dig(record, 'type') === RECORD.item) this.#readItem(dig(record, 'item'));
    else if (isHubError(record)) this.#liveTurn(this.#lastSent)?.fail('provider');
    else if (!isControlRecord(record)) this.#socket.unrecognised(record);
  }

  #readItem(item: unknown): void {
    const type = dig(item, 'type');
    const named = textAt(item, 'requestId') ?? textAt(item, 'argument', 'requestId');
    const category = textAt(item, 'outcome', 'category');
    if (type === 'message_part') this.#readPart(named ?? this.#lastNamed, dig(item, 'argument'));
    else if (type === 'request_end' && category) this.#end(named ?? this.#lastNamed, category);
    else if (type === 'error') this.#fail(named, textAt(item, 'errorCategory') ?? type);
    else if (!BOOKKEEPING.includes(type)) this.#socket.unrecognised(item);
    if (type === 'request_start' || type === 'message_part') this.#lastNamed = named ?? this.#lastNamed;
  }

  #readPart(requestId: string, update: unknown): void {
    const turn = this.#liveTurn(requestId);
    const messages = listAt(update, 'messages');
    turn?.identify(dig(update, 'conversationId'));
    if (turn) readUpdate(turn, update);
    else if (messages.some(isRefusal)) this.#recordOf(requestId)?.fail('policy');
    else if (messages.some(askIn)) this.#replayWithAsk = requestId;
  }

  /** An error that names no request may be about a subscription, so it ends only what is still open. */
  #fail(named: string | undefined, category: string): void {
    if (named || this.#open.has(this.#lastSent)) this.#end(named ?? this.#lastSent, category);
  }

  #end(requestId: string, result: string): void {
    // A replay does not say whether its ask is still open, so its end is not called a success.
    const turn =
      this.#liveTurn(requestId) ?? (requestId === this.#replayWithAsk ? undefined : this.#recordOf(requestId));
    turn?.end(outcomeOf(result));
    this.#open.delete(requestId);
  }

  #liveTurn(requestId: string): TurnHandle | undefined {
    return this.#open.get(requestId)?.via(this.#socket);
  }

  #recordOf(requestId: string): TurnHandle | undefined {
    const { threadId } = copilot.locate(this.#page.url());
    return threadId && requestId ? this.#socket.record(threadId, requestId) : undefined;
  }
}
