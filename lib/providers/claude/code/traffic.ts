/** Claude Code on the web. */
import { parseJson } from '../../../wire/json';
import { sse } from '../../../wire/sse';
import { toText } from '../../../wire/text';
import { BoundedMap, MAX_LIVE_TURNS } from '../../shared/bounded';
import { isSuccess, readRecord, whenAccepted } from '../../shared/http';
import { dig, listAt, textAt } from '../../shared/json';
import type { Closure, Connection, Exchange, Page, ResponseReader, SocketReader, Traffic } from '../../types';
import { readSend } from '../errors';
import { claude, isCodePage, isProjectPage, sessionThreadId } from '../site';
import { SessionList } from './list';
import { readPayload } from './payload';
import { CodeSession } from './session';

const SESSION_BOOKKEEPING = new Set(['session_update', 'delivery_update']);

export function codeTraffic(page: Page): Required<Pick<Traffic, 'routes' | 'sockets'>> {
  const code = new CodeTraffic(page);
  return {
    routes: [
      { method: 'GET', path: /^\/v1\/code\/sessions$/, read: (exchange) => code.readList(exchange) },
      { method: 'GET', path: /^\/v1\/code\/sessions\/watch$/, read: (exchange) => code.readWatch(exchange) },
      { method: 'POST', path: /^\/v1\/code\/sessions\/([^/]+)\/events$/, read: (exchange) => code.readPost(exchange) },
      {
        method: 'GET',
        path: /^\/v1\/code\/sessions\/([^/]+)\/events$/,
        read: (exchange) => code.readHistory(exchange),
      },
      { path: /^\/v1\/code\/sessions\/([^/]+)\/events\/stream$/, read: (exchange) => code.readStream(exchange) },
    ],
    sockets: [{ path: /^\/v1\/sessions\/ws\/([^/]+)\/subscribe$/, read: (socket) => code.readSocket(socket) }],
  };
}

class CodeTraffic {
  readonly #page: Page;
  readonly #sessions = new BoundedMap<string, CodeSession>(MAX_LIVE_TURNS, {
    isLive: ({ log, streams }) => log.open || streams.any,
    onOverflow: ({ log }) => log.turn.broke('over_limit'),
  });
  readonly #list: SessionList;
  #watches = 0;

  constructor(page: Page) {
    this.#page = page;
    this.#list = new SessionList(page, (threadId) => {
      const session = this.#sessions.get(threadId);
      return session?.streams.any ? session : undefined;
    });
  }

  readList(exchange: Exchange): ResponseReader {
    return readRecord((list) => this.#readRows(exchange, listAt(list, 'data'), false));
  }

  /** Sources disagree on the names of these events, so a row is known by its shape. */
  readWatch(exchange: Exchange): ResponseReader {
    let isOpen = false;
    return {
      response: (head) => {
        isOpen = isSuccess(head);
        if (!isOpen) return undefined;
        this.#watches++;
        return sse(({ data }) => {
          const event = parseJson(data);
          this.#readRows(exchange, [dig(event, 'session') ?? event], true);
        });
      },
      closed: () => {
        if (isOpen) this.#watches--;
      },
    };
  }

  readPost(exchange: Exchange): ResponseReader | undefined {
    const session = this.#sessionOf(exchange);
    if (!session) return undefined;
    let reader: ResponseReader | undefined;
    for (const event of listAt(exchange.body.json(), 'events')) {
      const message = readPayload(dig(event, 'payload'));
      if (message?.kind === 'interrupt') session.control(exchange, message);
      else if (message?.kind === 'answer') reader ??= whenAccepted(() => session.control(exchange, message));
      else if (message?.kind === 'prompt') {
        const refused = session.prompt(exchange, textAt(event, 'payload', 'uuid'));
        if (refused) reader = readSend({ end: refused });
      }
    }
    return reader;
  }

  readHistory(exchange: Exchange): ResponseReader | undefined {
    const session = this.#sessionOf(exchange);
    return session && readRecord((history) => session.history(exchange, history));
  }

  readStream(exchange: Exchange): ResponseReader | undefined {
    // A stream of control messages alone never shows a turn's end.
    const session = exchange.url.searchParams.has('control_only') ? undefined : this.#sessionOf(exchange);
    if (!session) return undefined;
    const events = sse(({ event, data }) => {
      if (!SESSION_BOOKKEEPING.has(event)) session.event(exchange, parseJson(data));
    });
    const reader = session.streams.read(exchange, events);
    return {
      response: reader.response,
      closed: (how: Closure): void => {
        reader.closed(how);
        this.#handOverToWatch(exchange, session);
      },
    };
  }

  /** The older transport, whose frames are bare payloads. */
  readSocket(socket: Connection): SocketReader | undefined {
    const session = this.#sessionOf(socket);
    if (!session) return undefined;
    return {
      received(data: string | Uint8Array): void {
        session.streams.opened(socket);
        session.event(socket, { payload: parseJson(toText(data)) });
      },
      closed: (how) => session.streams.closed(socket, how),
    };
  }

  /** A chat's sandbox and a project's sessions use these addresses too, and get no row of their own. */
  #sessionOf(connection: Connection): CodeSession | undefined {
    const threadId = sessionThreadId(connection.params[0]);
    if (!threadId) return undefined;
    const url = this.#page.url();
    const isOwnThread = isCodePage(url) && !isProjectPage(url);
    const session = this.#sessions.get(threadId) ?? (isOwnThread ? new CodeSession(this.#page, threadId) : undefined);
    if (session) this.#sessions.set(threadId, session);
    return session;
  }

  #readRows(connection: Connection, rows: unknown[], isLive: boolean): void {
    const canAdd = isCodePage(this.#page.url());
    for (const row of rows) this.#list.row({ connection, isLive, canAdd }, row);
  }

  /** When the user moves on to another session, the watch still reports this one. */
  #handOverToWatch(stream: Connection, { threadId, log, streams }: CodeSession): void {
    const hasLeft = claude.locate(this.#page.url()).threadId !== threadId;
    if (!hasLeft || !log.open || streams.any || this.#watches === 0) return;
    this.#list.adopt(threadId, log.turn.via(stream), [...log.asks.keys()]);
    // What the log knows goes stale from here, and history rebuilds it on return.
    this.#sessions.delete(threadId);
  }
}
