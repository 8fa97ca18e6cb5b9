import { dig, textAt } from '../shared/json';
import { isStreamType, readSendResponse } from '../shared/send-response';
import type { Adapter, Exchange, ResponseReader, Traffic, TurnHandle } from '../types';
import { limitOf } from './errors';
import { markers } from './markers';
import { mistral } from './site';
import { readStream } from './stream';

const SENDING_MODES = new Set<unknown>(['create', 'start', 'append', 'edit', 'retry']);

function readReply(exchange: Exchange, turn: TurnHandle, replyId?: string): ResponseReader {
  return readSendResponse(turn, {
    isStream: isStreamType,
    stream: () => readStream(exchange, turn, replyId),
    body: limitOf,
  });
}

/** The user answered a question, and the same reply goes on. */
function readAnswer(exchange: Exchange): ResponseReader {
  const request = exchange.body.json();
  const turn = exchange.turn(textAt(request, 'chatId'));
  turn.send();
  return readReply(exchange, turn, textAt(request, 'messageId'));
}

function traffic(): Traffic {
  /** In the older flow a separate call creates the chat, and only that call says whether it is incognito. */
  let createdIncognito = false;

  function readCreation(exchange: Exchange): undefined {
    createdIncognito = dig(exchange.body.json(), 0, 'json', 'incognito') === true;
  }

  function readSend(exchange: Exchange): ResponseReader {
    const request = exchange.body.json();
    const mode = dig(request, 'mode');
    const turn = mode === 'create' ? exchange.newChat() : exchange.turn(textAt(request, 'chatId'));
    if (dig(request, 'incognito') === true || (mode === 'start' && createdIncognito))
      turn.describe({ temporary: true });
    // Another mode may only reattach, so its stream decides whether there is a turn.
    if (SENDING_MODES.has(mode)) turn.send();
    return readReply(exchange, turn);
  }

  return {
    routes: [
      { method: 'POST', path: /^\/api\/chat$/, read: readSend },
      { method: 'POST', path: /^\/api\/chat\/resume$/, read: readAnswer },
      { method: 'POST', path: /^\/api\/trpc\/message\.newChat$/, read: readCreation },
    ],
  };
}

export default { site: mistral, markers, traffic } satisfies Adapter;
