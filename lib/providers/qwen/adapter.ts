import { jsonBody } from '../../wire/json';
import { dig, textAt } from '../shared/json';
import { RENEWABLE_LOGIN } from '../shared/outcome';
import { isStreamType, readSendResponse } from '../shared/send-response';
import type { Adapter, Exchange, ResponseReader, Route, TurnHandle } from '../types';
import { refusalOf } from './errors';
import { readHistory } from './history';
import { markers } from './markers';
import { modeOf } from './mode';
import { qwen } from './site';
import { readStream } from './stream';
import { VideoTasks } from './video';

function chatIdOf(exchange: Exchange, request: unknown): string | undefined {
  return exchange.url.searchParams.get('chat_id') ?? textAt(request, 'chat_id') ?? textAt(request, 'chatId');
}

function readSend(exchange: Exchange, videos: VideoTasks): ResponseReader {
  const request = exchange.body.json();
  const mode = modeOf(dig(request, 'messages', 0));
  const turn = exchange.turn(chatIdOf(exchange, request));
  turn.send(mode.phase);
  return readSendResponse(turn, {
    isStream: isStreamType,
    statuses: { 401: RENEWABLE_LOGIN },
    stream: () => readStream(exchange, turn, mode),
    body(json, head) {
      videos.start(turn, dig(json, 'data', 'messages', 0));
      return refusalOf(json, head);
    },
  });
}

function readStop(exchange: Exchange): undefined {
  const request = exchange.body.json();
  exchange.turn(chatIdOf(exchange, request), dig(request, 'response_id')).stop();
}

/** A first prompt creates its chat before it is sent, and may be refused there. */
function chatCreation(): Route['read'] {
  let refused: TurnHandle | undefined;
  return (exchange) => ({
    response: (head) =>
      jsonBody((body) => {
        const refusal = refusalOf(body, head);
        if (refusal) {
          refused = exchange.newChat();
          refused.send();
          refused.end(refusal);
        } else {
          // The retry's own send then supersedes the refusal.
          refused?.identify(dig(body, 'data', 'id'));
          refused = undefined;
        }
      }),
  });
}

export default {
  site: qwen,
  markers,
  traffic(page) {
    const videos = new VideoTasks();
    return {
      routes: [
        { method: 'POST', path: /^\/api\/v2\/chat\/completions$/, read: (exchange) => readSend(exchange, videos) },
        { method: 'POST', path: /^\/api\/v2\/chat\/completions\/stop$/, read: readStop },
        { method: 'POST', path: /^\/api\/v2\/chats\/new$/, read: chatCreation() },
        { method: 'GET', path: /^\/api\/v2\/task\/status\/([\w-]+)$/, read: (exchange) => videos.readPoll(exchange) },
        {
          method: 'GET',
          path: /^\/api\/v2\/chats\/([\w-]+)$/,
          read: (exchange) => readHistory(exchange, page, videos),
        },
      ],
    };
  },
} satisfies Adapter;
