import { isSuccess, whenAccepted } from '../shared/http';
import { dig, isObject, textAt } from '../shared/json';
import { isStreamType, readSendResponse } from '../shared/send-response';
import type { Adapter, Exchange, Page, ResponseReader, Traffic } from '../types';
import { Chats } from './chats';
import { markers } from './markers';
import { readChat, readTasks } from './records';
import { hasAddress, openwebui } from './site';
import { EventChannel } from './socket';

/** One reply for each model. `message_ids` is a list of pairs, and was a map by model. */
function replyIdsOf(request: unknown): string[] {
  const listed = dig(request, 'message_ids');
  const entries = Array.isArray(listed) || isObject(listed) ? Object.values(listed) : [];
  const ids = entries.map((entry) => textAt(entry) ?? textAt(entry, 'message_id'));
  return [...new Set([...ids, textAt(request, 'id')])].filter((id) => id !== undefined);
}

function traffic(page: Page): Traffic {
  const chats = new Chats(page);
  const channel = new EventChannel(chats, page);

  function readSend(exchange: Exchange): ResponseReader | undefined {
    const request = exchange.body.json();
    const replyIds = replyIdsOf(request);
    // With a direct connection the page calls the model itself, naming no reply, within a turn already sent.
    if (replyIds.length === 0) return undefined;
    const tracker = chats.send(exchange, textAt(request, 'chat_id'), replyIds);
    return readSendResponse(tracker.turn, {
      isStream: isStreamType,
      stream: () => undefined,
      body(body, head) {
        if (!isSuccess(head) || !(dig(body, 'task_ids') ?? dig(body, 'task_id'))) return undefined;
        chats.identify(tracker, textAt(body, 'chat_id'));
        tracker.turn.release();
        channel.follow(tracker);
        return null;
      },
    });
  }

  function readResolution(exchange: Exchange): ResponseReader {
    const [chatId = '', replyId = ''] = exchange.params;
    const callId = textAt(exchange.body.json(), 'call_id');
    return whenAccepted(() => {
      const turn = exchange.turn(chatId, replyId);
      turn.answer(callId);
      turn.release();
    });
  }

  function readStop(exchange: Exchange): undefined {
    const chatId = exchange.params[0]?.replace(/%3A/i, ':') ?? '';
    if (hasAddress(chatId)) exchange.turn(chatId).stop();
    else (chats.current(chatId)?.turn.via(exchange) ?? exchange.turn()).stop();
  }

  // An installation may be served under a path prefix, so these are anchored at the end only.
  return {
    routes: [
      { method: 'POST', path: /\/api\/chat\/completions$/, read: readSend },
      { method: 'POST', path: /\/api\/tasks\/(?:chat\/([^/]+)\/stop|stop\/[^/]+)$/, read: readStop },
      { method: 'POST', path: /\/api\/v1\/chats\/([\w-]+)\/messages\/([\w-]+)\/resolve$/, read: readResolution },
      { method: 'GET', path: /\/api\/v1\/chats\/([\w-]+)$/, read: (exchange) => readChat(exchange, chats, page) },
      { method: 'GET', path: /\/api\/tasks\/chat\/([\w-]+)$/, read: (exchange) => readTasks(exchange, chats) },
      { path: /\/ws\/socket\.io\/?$/, read: (exchange) => channel.readPoll(exchange) },
    ],
    sockets: [{ path: /\/ws\/socket\.io\/?$/, read: (socket) => channel.readSocket(socket) }],
  };
}

export default { site: openwebui, markers, traffic } satisfies Adapter;
