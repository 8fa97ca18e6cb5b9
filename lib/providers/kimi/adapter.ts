import { parseJson } from '../../wire/json';
import { toText } from '../../wire/text';
import { whenAccepted } from '../shared/http';
import { dig, textAt } from '../shared/json';
import { RENEWABLE_LOGIN } from '../shared/outcome';
import { isStreamType, readSendResponse } from '../shared/send-response';
import type { Adapter, Exchange, Page, ResponseReader, Route } from '../types';
import { failureOf } from './errors';
import { markers } from './markers';
import { readChat, readMessages } from './records';
import { kimi } from './site';
import { readStream } from './stream';

const FRAME_HEADER_BYTES = 5;

interface Call {
  chatId?: string;
  messageId?: string;
  isLaterPage: boolean;
}

/** A streaming call wraps its JSON in one frame. The page writes snake_case, and the protocol allows camelCase. */
function callOf(exchange: Exchange): Call {
  const bytes = exchange.body.bytes();
  const request = parseJson(toText(bytes[0] === 0 ? bytes.subarray(FRAME_HEADER_BYTES) : bytes));
  return {
    chatId: textAt(request, 'chat_id') || textAt(request, 'chatId') || undefined,
    messageId: textAt(request, 'message_id') || textAt(request, 'messageId') || undefined,
    isLaterPage: Boolean(dig(request, 'page_token') || dig(request, 'pageToken')),
  };
}

function readSend(exchange: Exchange): ResponseReader {
  const [method] = exchange.params;
  const { chatId, messageId } = callOf(exchange);
  const continues = method === 'ContinueChat';
  const replyId = continues ? messageId : undefined;
  const turn = method === 'Chat' && !chatId ? exchange.newChat() : exchange.turn(chatId, replyId);
  turn.send();
  return readSendResponse(turn, {
    isStream: isStreamType,
    statuses: { 401: RENEWABLE_LOGIN },
    stream: () => readStream(exchange, turn, { replyId, midway: continues }),
    body: failureOf,
  });
}

function readResume(exchange: Exchange): ResponseReader {
  const { chatId, messageId: replyId } = callOf(exchange);
  const turn = exchange.turn(chatId, replyId);
  return {
    response: (head) =>
      isStreamType(head) ? readStream(exchange, turn, { replyId, midway: true, resumed: true }) : undefined,
  };
}

function readStop(exchange: Exchange): undefined {
  const { chatId, messageId } = callOf(exchange);
  exchange.turn(chatId, messageId).stop();
}

function readAnswer(exchange: Exchange): ResponseReader {
  const turn = exchange.turn(callOf(exchange).chatId);
  return whenAccepted(() => {
    turn.answer();
    turn.release();
  });
}

function readHistory(exchange: Exchange): ResponseReader | undefined {
  const { chatId, isLaterPage } = callOf(exchange);
  return chatId && !isLaterPage ? readMessages(exchange, chatId) : undefined;
}

function route(methods: string, read: Route['read']): Route {
  return {
    method: 'POST',
    path: new RegExp(`^/apiv2/kimi\\.(?:gateway\\.)?chat\\.v1\\.ChatService/(${methods})$`),
    read,
  };
}

export default {
  site: kimi,
  markers,
  traffic: (page: Page) => ({
    routes: [
      route('Chat|RegenerateMessage|ContinueChat', readSend),
      route('ResumeChat', readResume),
      route('CancelChat', readStop),
      route('ProcessAskUserResult|ReplyInteraction', readAnswer),
      route('GetChat', (exchange) => readChat(exchange, page)),
      route('ListMessages', readHistory),
    ],
  }),
} satisfies Adapter;
