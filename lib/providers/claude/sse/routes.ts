/** The classic chat: a turn is one POST, answered by server-sent events. */
import { readRecord } from '../../shared/http';
import { textAt } from '../../shared/json';
import type { Exchange, Page, ResponseReader, Route } from '../../types';
import { whenAccepted } from '../errors';
import { readCompletion } from './completion';
import { Records } from './records';

const CHAT = '^/api/organizations/[^/]+/chat_conversations/([\\w-]+)';

type ChatReader = (exchange: Exchange, chatId: string) => ResponseReader | undefined;

function route(method: Route['method'], rest: string, read: ChatReader): Route {
  return { method, path: new RegExp(`${CHAT}${rest}$`), read: (exchange) => read(exchange, exchange.params[0] ?? '') };
}

function recordRoute(rest: string, report: (exchange: Exchange, chatId: string, record: unknown) => void): Route {
  return route('GET', rest, (exchange, chatId) => readRecord((record) => report(exchange, chatId, record)));
}

function readStop(exchange: Exchange, chatId: string): undefined {
  exchange.turn(chatId).stop();
}

function readApproval(exchange: Exchange, chatId: string): ResponseReader | undefined {
  const callId = textAt(exchange.body.json(), 'tool_use_id');
  return callId ? whenAccepted(() => exchange.turn(chatId).answer(callId)) : undefined;
}

export function sseRoutes(page: Page): Route[] {
  const records = new Records(page);
  return [
    route('POST', '/(?:retry_)?completion2?', (exchange, chatId) => readCompletion(exchange, chatId, records)),
    route('POST', '/stop_response', readStop),
    route('POST', '/tool_approval', readApproval),
    recordRoute('', records.history.bind(records)),
    recordRoute('/completion_status', records.completionStatus.bind(records)),
    recordRoute('/task/([^/]+)/status', records.researchStatus.bind(records)),
  ];
}
