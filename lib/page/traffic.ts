/** Hands the requests and sockets that the tap sees to the adapter's routes. */
import { BoundedSet } from '../providers/shared/bounded';
import { isSuccess } from '../providers/shared/http';
import type { Closure, Exchange, ResponseReader, Route, SocketReader, SocketRoute, Traffic } from '../providers/types';
import { parseJson } from '../wire/json';
import { enforce } from '../wire/limits';
import type { Sink } from '../wire/sink';
import { toText } from '../wire/text';
import { PageConnection, type PageContext } from './connection';
import type { RequestListener, SocketListener, TrafficListener } from './tap/types';

const MAX_LOADED_ADDRESSES = 200;
const STREAMING_TYPE = /event-stream|connect\+|ndjson/;

function bodyOf(body: Uint8Array | string | null): Exchange['body'] {
  const text = (): string => toText(body ?? '');
  let parsed: { value: unknown } | undefined;
  return {
    text,
    bytes: () => (body instanceof Uint8Array ? body : new TextEncoder().encode(body ?? '')),
    json: () => {
      parsed ??= { value: parseJson(text()) };
      return parsed.value;
    },
  };
}

function closeWith(connection: PageConnection, how: Closure, reader: ResponseReader | SocketReader | undefined): void {
  connection.isAborted = how === 'aborted';
  connection.guard(() => reader?.closed?.(how));
  connection.close(how === 'failed' ? 'network' : 'closed');
}

function listenToRequest(
  connection: PageConnection,
  route: Route,
  method: string,
  onLoaded: () => void,
): RequestListener {
  let reader: ResponseReader | undefined;
  let sink: Sink | undefined;
  const closed = (how: Closure): void => {
    if (how === 'ended') connection.guard(() => sink?.end());
    closeWith(connection, how, reader);
  };
  const parsed = (value: unknown): void => {
    connection.guard(() => sink?.parsed?.(value));
    sink = undefined;
  };
  const listener: RequestListener = {
    body(body) {
      reader = connection.guard(() => route.read(Object.assign(connection, { method, body: bodyOf(body) })));
    },
    response(head) {
      if (STREAMING_TYPE.test(head.contentType)) connection.requestedAt = undefined;
      if (isSuccess(head)) onLoaded();
      sink = connection.guard(() => reader?.response?.(head));
      if (!sink) closed('ended');
      if (sink?.parsed) listener.parsed = parsed;
      return !connection.isClosed;
    },
    chunk(chunk) {
      connection.guard(() => sink?.push(chunk));
      return !connection.isClosed;
    },
    closed,
  };
  return listener;
}

function listenToSocket(connection: PageConnection, route: SocketRoute): SocketListener | undefined {
  const reader = connection.guard(() => route.read(connection));
  if (!reader) return undefined;
  const pass = (direction: 'sent' | 'received', data: Uint8Array | string): void =>
    connection.guard(() => {
      enforce('frame', data.length);
      reader[direction]?.(data);
    });
  return {
    sent: (data) => pass('sent', data),
    received: (data) => pass('received', data),
    closed: (how) => closeWith(connection, how, reader),
  };
}

function match<Candidate extends { path: RegExp }>(
  candidates: Candidate[],
  url: URL,
): { route: Candidate; params: string[] } | undefined {
  for (const route of candidates) {
    const found = route.path.exec(url.pathname);
    if (found) return { route, params: found.slice(1) };
  }
  return undefined;
}

/** `isReady` brings the page's address up to date, and is false where this page is not to be watched. */
export function routeTraffic(traffic: Traffic, page: PageContext, isReady: () => boolean): TrafficListener {
  const { routes = [], sockets = [] } = traffic;
  const loaded = new BoundedSet<string>(MAX_LOADED_ADDRESSES);
  return {
    request(method, url) {
      const found = match(
        routes.filter((route) => (route.method ?? method) === method),
        url,
      );
      if (!found || !isReady()) return undefined;
      const addressed = page.threads.atAddress();
      const connection = new PageConnection(page, url, found.params, () => addressed);
      connection.requestedAt = Date.now();
      connection.isReload = method === 'GET' && loaded.has(url.href);
      return listenToRequest(connection, found.route, method, () => loaded.add(url.href));
    },
    socket(url) {
      const found = match(sockets, url);
      if (!found || !isReady()) return undefined;
      return listenToSocket(new PageConnection(page, url, found.params, () => page.threads.atAddress()), found.route);
    },
  };
}
