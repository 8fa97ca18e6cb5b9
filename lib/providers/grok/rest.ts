/** The older transport, one JSON object a line, and the records that the page still loads by REST. */
import type { FailureReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import { lines } from '../../wire/lines';
import type { Sink } from '../../wire/sink';
import { isSuccess, readRecord } from '../shared/http';
import { dig, listAt, textAt } from '../shared/json';
import { reasonForRpcCode } from '../shared/rpc-status';
import { readSendResponse, statedFailure } from '../shared/send-response';
import type { Exchange, Page, ResponseReader, TurnHandle } from '../types';

export function readSend(exchange: Exchange, turn: TurnHandle): ResponseReader {
  if (dig(exchange.body.json(), 'temporary') === true) turn.describe({ temporary: true });
  turn.send();
  return readSendResponse(turn, {
    stream: () => responseLines(exchange, turn),
    body: (json, head) => statedFailure(failureIn(json), head),
  });
}

export function readReconnect(exchange: Exchange): ResponseReader {
  const turn = exchange.turn(null, exchange.params[0]);
  return {
    response(head) {
      if (isSuccess(head)) return responseLines(exchange, turn);
      // The list of open responses has just called this turn running, and nothing else would end it.
      turn.idle();
      return undefined;
    },
  };
}

/** An empty list is ignored, because it may leave out turns that run over the socket. */
export function readInflight(exchange: Exchange): ResponseReader {
  return readRecord((nodes) => {
    const active = listAt(nodes, 'inflightResponses').findLast(
      (node) => dig(node, 'status') === 'RESPONSE_STATUS_ACTIVE',
    );
    const [chatId] = exchange.params;
    if (chatId && active) exchange.record(chatId, dig(active, 'responseId')).busy('thinking');
  });
}

export function readDetails(exchange: Exchange, page: Page): ResponseReader {
  return readRecord((details) => {
    const title = textAt(details, 'conversation', 'title');
    const [chatId] = exchange.params;
    if (chatId && title) page.describe(chatId, { title });
  });
}

function failureIn(line: unknown): FailureReason | undefined {
  const error = dig(line, 'error');
  if (dig(error, 'renderToolRateLimited')) return 'rate_limit';
  return error ? reasonForRpcCode(dig(error, 'code')) : undefined;
}

function responseLines(exchange: Exchange, turn: TurnHandle): Sink {
  return lines((text) => {
    const line = parseJson(text);
    const result = dig(line, 'result');
    const response = dig(result, 'response') ?? result;
    const failure = failureIn(line) ?? failureIn(response);
    const title = textAt(result, 'title', 'newTitle');
    turn.identify(dig(result, 'conversation', 'conversationId'));
    if (title) turn.describe({ title });
    if (failure) turn.fail(failure);
    else if (result) readResponse(turn, response);
    else exchange.unrecognised(line);
  });
}

function readResponse(turn: TurnHandle, response: unknown): void {
  if (textAt(response, 'token') !== undefined) {
    turn.alias(dig(response, 'responseId'));
    turn.progress(dig(response, 'isThinking') ? 'reasoning' : 'streaming');
  }
  const reply = dig(response, 'modelResponse');
  // A reconnect opens with a blank reply that is not marked as partial.
  if (textAt(reply, 'sender')?.toLowerCase() !== 'assistant' || dig(reply, 'partial') === true) return;
  turn.alias(dig(reply, 'responseId'));
  if (listAt(reply, 'streamErrors').length > 0) turn.fail('provider');
  else turn.complete();
}
