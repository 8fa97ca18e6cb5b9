import type { Adapter, Exchange, Page, ResponseReader, Route } from '../types';
import { markers } from './markers';
import { SessionTree } from './session-tree';
import { opencode } from './site';
import { Server1 } from './v1/server';
import { Server2 } from './v2/server';

const SESSION = 'session/(ses_\\w+)';

type Read<Server> = (server: Server, exchange: Exchange, sessionId: string) => ResponseReader | undefined;

/** Returns a maker of routes for one protocol. A page can use several servers, each at any origin and path prefix. */
function routesFor<Server>(page: Page, Reader: new (page: Page, sessions: SessionTree) => Server) {
  const servers = new Map<string, Server>();
  return (method: Route['method'], path: string, read: Read<Server>): Route => ({
    method,
    path: new RegExp(`^(.*)/${path}$`),
    read(exchange) {
      const [prefix = '', sessionId = ''] = exchange.params;
      const address = exchange.url.origin + prefix;
      const server = servers.get(address) ?? new Reader(page, new SessionTree(page, address));
      servers.set(address, server);
      return read(server, exchange, sessionId);
    },
  });
}

function version1Routes(page: Page): Route[] {
  const route = routesFor(page, Server1);
  return [
    route('GET', 'global/event', ({ stream }, exchange) => stream.read(exchange)),
    route('POST', `${SESSION}/prompt_async`, (server, exchange, id) => server.readPrompt(exchange, id)),
    route('POST', `${SESSION}/abort`, (server, exchange, id) => server.readAbort(exchange, id)),
    route('GET', 'session/status', ({ records }, exchange) => records.readStatuses(exchange)),
    route('GET', 'permission', ({ records }, exchange) => records.readAsks(exchange, 'permission')),
    route('GET', 'question', ({ records }, exchange) => records.readAsks(exchange, 'question')),
    route('GET', `${SESSION}/message`, ({ records }, exchange, id) => records.readMessages(exchange, id)),
    route('GET', `${SESSION}(?:/children)?`, ({ records }, _, id) => records.readSessions(id)),
    route(undefined, 'session', ({ records }) => records.readSessions()),
  ];
}

function version2Routes(page: Page): Route[] {
  const route = routesFor(page, Server2);
  const session = `api/${SESSION}`;
  return [
    route('GET', 'api/event', ({ stream }, exchange) => stream.read(exchange)),
    route('POST', `${session}/(?:prompt|command)`, (server, exchange, id) => server.readPrompt(exchange, id)),
    route('POST', `${session}/interrupt`, (server, exchange, id) => server.readInterrupt(exchange, id)),
    route('GET', 'api/session/active', ({ records }, exchange) => records.readActive(exchange)),
    route('GET', `${session}/permission`, ({ records }, exchange, id) => records.readAsks(exchange, id, 'permission')),
    route('GET', `${session}/form`, ({ records }, exchange, id) => records.readAsks(exchange, id, 'question')),
    route('GET', `${session}/message`, ({ records }, exchange, id) => records.readMessages(exchange, id)),
    route('GET', session, ({ records }, exchange, id) => records.readSessions(exchange, id)),
    route(undefined, 'api/session', ({ records }, exchange) => records.readSessions(exchange)),
  ];
}

export default {
  site: opencode,
  markers,
  // Version 2 goes first, as version 1's routes would take its `/api` for a path prefix.
  traffic: (page) => ({ routes: [...version2Routes(page), ...version1Routes(page)] }),
} satisfies Adapter;
