/** The classic chat: a turn is one POST, answered by server-sent events. */
import { readRecord, whenAccepted } from '../../shared/http';
import { textAt } from '../../shared/json';
import type { Exchange, Page, ResponseReader, Route } from '../../types';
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

function readApproval(exchange: Exchange, chatId: string, records: Records): ResponseReader {
  const callId = textAt(exchange.body.json(), 'tool_use_id');
  return whenAccepted(() => records.approved(exchange, chatId, callId));
}

export function sseRoutes(page: Page): Route[] {
  const records = new Records(page);
  return [
    route('POST', '/(?:retry_)?completion2?', (exchange, chatId) => readCompletion(exchange, chatId, records)),
    route('POST', '/stop_response', readStop),
    route('POST', '/tool_approval', (exchange, chatId) => readApproval(exchange, chatId, records)),
    recordRoute('', records.history.bind(records)),
    recordRoute('/completion_status', records.completionStatus.bind(records)),
    recordRoute('/task/([^/]+)/status', records.researchStatus.bind(records)),
  ];
}
