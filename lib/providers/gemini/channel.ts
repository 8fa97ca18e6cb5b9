/**
 * The `processSession` channel. A session serves one turn: the page posts messages to it, and reads the reply from a
 * long poll, which the server drops when it is idle and the page opens again. Both sides number what they send.
 */
import { jsonValues } from '../../wire/json-values';
import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { dig, listAt, numberAt } from '../shared/json';
import { failed } from '../shared/outcome';
import { readSendResponse } from '../shared/send-response';
import type { Exchange, Outcome, ResponseReader, Route, TurnHandle } from '../types';
import { isFinished } from './candidate';
import { FROM_PAGE, FROM_SERVER, parseMessage } from './channel-message';
import { reasonOfStatus, SIGNED_OUT_STATUSES } from './errors';
import { Reply } from './reply';
import { parseRequest, type TurnRequest, turnFor } from './request';
import { slot, textSlot, threadIdOf } from './rpc';

const MESSAGE_KEY = /^req(\d+)___data__$/;
/** Stands in the continuation token's place while a Task's answer is still to come. */
const NOT_A_TOKEN = 'response_committed';
const RETRY_GRACE_MS = 10_000;

export function channelReader(): Route['read'] {
  const sessions = new BoundedMap<string, ChannelSession>(MAX_LIVE_TURNS, {
    isLive: (session) => session.isLive,
    onOverflow: (session) => session.overflow(),
  });
  return (exchange) => {
    const query = exchange.url.searchParams;
    const id = query.get('SID');
    // The request that opens a session has no id yet, and may be made while the user is still typing.
    if (!id) return undefined;
    const session = sessions.get(id) ?? new ChannelSession();
    sessions.set(id, session);
    if (query.get('TYPE') === 'terminate') return session.close(exchange);
    return exchange.method === 'POST' ? session.readPost(exchange) : session.readPoll(exchange);
  };
}

class ChannelSession {
  #request: TurnRequest = {};
  #turn: TurnHandle | undefined;
  #reply = new Reply();
  /** The newest poll: undefined before the first, and null once it has closed. */
  #poll: Exchange | null | undefined;
  #lastMessage = -1;
  #lastItem = -1;
  #isClosed = false;
  /** The setup can be refused before the prompt is sent. */
  #setupFailure: Outcome | undefined;

  /** Whether a turn is waiting for this session's output. */
  get isLive(): boolean {
    return this.#turn !== undefined && this.#reply.isOpen && !this.#isClosed;
  }

  readPost(post: Exchange): ResponseReader {
    const form = new URLSearchParams(post.body.text());
    for (const [key, data] of form) {
      // The page posts a message again, under the same number, until it gets a receipt.
      const number = Number(form.get('ofs')) + Number(MESSAGE_KEY.exec(key)?.[1]);
      if (!(number > this.#lastMessage)) continue;
      this.#lastMessage = number;
      this.#readSent(post, parseMessage(data, FROM_PAGE));
    }
    return readSendResponse(
      { end: (outcome) => this.#onErrorStatus(post, outcome) },
      {
        stream: () => undefined,
        statuses: SIGNED_OUT_STATUSES,
        closed: (how) => {
          if (how === 'failed' && this.isLive && !this.#poll) this.#turn?.via(post).broke('network');
        },
      },
    );
  }

  readPoll(poll: Exchange): ResponseReader {
    if (this.#poll !== undefined && this.isLive) this.#turn?.via(poll).busy();
    this.#poll = poll;
    const readBatch = (batch: unknown): void => {
      for (const item of Array.isArray(batch) ? batch : [batch]) this.#readItem(poll, item);
    };
    return readSendResponse(
      { end: (outcome) => this.#onErrorStatus(poll, outcome) },
      {
        // The lengths between the batches lie outside every bracket, so they are skipped.
        stream: () => jsonValues(0, readBatch),
        statuses: SIGNED_OUT_STATUSES,
        closed: (how) => {
          if (this.#poll !== poll) return;
          this.#poll = null;
          if (this.isLive) this.#turn?.via(poll).broke(how === 'failed' ? 'network' : 'closed');
        },
      },
    );
  }

  close(exchange: Exchange): undefined {
    const turn = this.#turn?.via(exchange);
    if (turn) this.#reply.settle(turn);
    if (this.isLive) turn?.broke('closed');
    this.#isClosed = true;
  }

  overflow(): void {
    this.#turn?.broke('over_limit');
  }

  /** The page's end message is ignored: it follows a finish and a Stop alike, and a Task may answer after it. */
  #readSent(post: Exchange, message: unknown): void {
    const setup = slot(message, 0);
    if (setup) {
      const request = parseRequest(slot(setup, 7, 4, 0));
      this.#request = { ...request, id: request.id ?? textSlot(setup, 0, 3) };
    }
    const isPrompt = setup ? this.#request.hasPrompt : slot(message, 1) !== undefined;
    if (isPrompt && !this.isLive) this.#start(post, this.#request);
  }

  #start(exchange: Exchange, request: TurnRequest): void {
    const turn = turnFor(exchange, { ...request, threadId: request.threadId ?? this.#turn?.threadId ?? undefined });
    this.#turn = turn;
    this.#reply = new Reply();
    this.#isClosed = false;
    // A post closes long before the reply, so only a poll may hold the turn.
    turn.via(this.#poll ?? exchange).send();
    if (exchange.method === 'POST') turn.release();
    if (this.#setupFailure) this.#reply.end(turn, this.#setupFailure);
  }

  #readItem(poll: Exchange, item: unknown): void {
    const id = numberAt(item, 0);
    if (id === undefined) poll.unrecognised(item);
    if (id === undefined || id <= this.#lastItem) return;
    this.#lastItem = id;
    const status = dig(item, 1, '__sm__', 'status');
    const data = dig(item, 1, 0);
    if (status) this.#fail(poll, failed(reasonOfStatus(dig(status, 0, 0))));
    else if (data === 'close') this.close(poll);
    else if (data !== 'noop') this.#readReceived(poll, parseMessage(data, FROM_SERVER));
  }

  #readReceived(poll: Exchange, message: unknown): void {
    // The JSON encoding has been seen to hold one event where the protobuf has a list of them.
    const members = listAt(slot(message, 1, 6));
    const events = members.flatMap((member) => (Array.isArray(slot(member, 0)) ? member : [member]));
    for (const event of events) this.#readEvent(poll, slot(event, 3, 3), Boolean(slot(event, 0)));
    if (slot(message, 3)) this.close(poll);
    else if (events.length === 0 && !slot(message, 0)) poll.unrecognised(message);
  }

  #readEvent(poll: Exchange, payload: unknown, isFinal: boolean): void {
    // Some turns, such as a regenerate, may be sent with no message that we recognise.
    if (!this.#turn && textSlot(payload, 1, 1)) {
      this.#start(poll, { ...this.#request, threadId: threadIdOf(slot(payload, 1, 0)) });
    }
    const turn = this.#turn?.via(poll);
    if (!turn) return;
    this.#reply.read(turn, payload, isFinal);
    const token = textSlot(payload, 25);
    if (isFinal || isFinished(slot(payload, 4, 0)) || (token && token !== NOT_A_TOKEN)) this.#reply.settle(turn);
    else if (this.isLive && slot(payload, 1) && !slot(payload, 4, 0)) turn.busy();
  }

  /** The page retries a request that fails, unless its login has expired. */
  #onErrorStatus(exchange: Exchange, outcome: Outcome): void {
    if (outcome.kind !== 'failed') return;
    if (outcome.reason === 'auth') this.#fail(exchange, outcome);
    else if (this.isLive) this.#turn?.via(exchange).end({ ...outcome, graceMs: RETRY_GRACE_MS });
  }

  #fail(exchange: Exchange, failure: Outcome): void {
    if (!this.#turn) this.#setupFailure = failure;
    else if (this.isLive) this.#reply.end(this.#turn.via(exchange), failure);
  }
}
