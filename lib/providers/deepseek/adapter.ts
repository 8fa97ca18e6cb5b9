import { jsonBody } from '../../wire/json';
import { readRecord } from '../shared/http';
import { dig, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import { isStreamType, readSendResponse } from '../shared/send-response';
import type { Adapter, Exchange, ResponseReader, TurnHandle } from '../types';
import { refusalOf } from './errors';
import { markers } from './markers';
import { readHistory, reportUnstreamed } from './records';
import { deepseek } from './site';
import { readStream } from './stream';

function turnOf(exchange: Exchange): TurnHandle {
  const request = exchange.body.json();
  return exchange.turn(textAt(request, 'chat_session_id'), dig(request, 'message_id'));
}

function readSend(exchange: Exchange): ResponseReader {
  const turn = turnOf(exchange);
  turn.send();
  return readSendResponse(turn, {
    isStream: isStreamType,
    stream: () => readStream(exchange, turn),
    body(json, head) {
      if (reportUnstreamed(turn, json)) return null;
      return head.header('x-amzn-waf-action') ? failed('provider') : refusalOf(json);
    },
  });
}

/** A refused resume does not fail the turn, which continues on the server. */
function readResume(exchange: Exchange): ResponseReader {
  const turn = turnOf(exchange);
  return {
    response: (head) =>
      isStreamType(head) ? readStream(exchange, turn) : jsonBody((body) => reportUnstreamed(turn, body)),
  };
}

/** An expired login refuses the challenge that comes before a send, so the send itself is never made. */
function readChallenge(exchange: Exchange): ResponseReader | undefined {
  if (!exchange.body.text().includes('/chat/completion')) return undefined;
  return readRecord((body) => {
    if (refusalOf(body)?.reason !== 'auth') return;
    const turn = exchange.turn();
    turn.send();
    turn.fail('auth');
  });
}

function readStop(exchange: Exchange): undefined {
  turnOf(exchange).stop();
}

export default {
  site: deepseek,
  markers,
  traffic: (page) => ({
    routes: [
      { method: 'POST', path: /^\/api\/v0\/chat\/(?:completion|regenerate|edit_message|continue)$/, read: readSend },
      { method: 'POST', path: /^\/api\/v0\/chat\/resume_stream$/, read: readResume },
      { method: 'POST', path: /^\/api\/v0\/chat\/stop_stream$/, read: readStop },
      { method: 'POST', path: /^\/api\/v0\/chat\/create_pow_challenge$/, read: readChallenge },
      { method: 'GET', path: /^\/api\/v0\/chat\/history_messages$/, read: (exchange) => readHistory(exchange, page) },
    ],
  }),
} satisfies Adapter;
