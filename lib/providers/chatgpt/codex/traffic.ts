/** Codex threads and Work chats, which run on a host of their own and are followed on every page. */
import { readRecord } from '../../shared/http';
import { dig } from '../../shared/json';
import type { Exchange, Page, Route, Traffic } from '../../types';
import { newestTurn } from './protocol';
import { CodexSocket } from './socket';
import { taskRoutes } from './tasks';
import { CodexThreads } from './threads';

const HOST = 'codex-cloud-backend.chatgpt.com';

export function codexTraffic(page: Page): Required<Pick<Traffic, 'routes' | 'sockets'>> {
  const threads = new CodexThreads(page);

  function readThread(connection: Exchange, record: unknown, requestedAt: number): void {
    threads.load({ connection, requestedAt }, dig(record, 'thread') ?? record);
  }

  function readTurns(exchange: Exchange, record: unknown): void {
    const [threadId = ''] = exchange.params;
    const query = exchange.url.searchParams;
    const turn = query.has('cursor') ? undefined : newestTurn(record, query.get('sortDirection'));
    const thread = threads.rootOf(threadId);
    if (turn && thread?.id === threadId) thread.turnLoaded(exchange, turn);
  }

  return {
    routes: [
      recordRoute(/^\/v1\/threads\/[^/]+$/, readThread),
      recordRoute(/^\/v2\/threads\/([^/]+)\/turns$/, readTurns),
      ...taskRoutes(page),
    ],
    sockets: [
      {
        path: /^\/$/,
        read: (socket) => (socket.url.host === HOST ? new CodexSocket(page, threads, socket) : undefined),
      },
    ],
  };
}

function recordRoute(path: RegExp, read: (exchange: Exchange, record: unknown, requestedAt: number) => void): Route {
  return {
    method: 'GET',
    path,
    read(exchange) {
      const requestedAt = Date.now();
      return exchange.url.host === HOST ? readRecord((record) => read(exchange, record, requestedAt)) : undefined;
    },
  };
}
