/** The transports with one request a turn. They settle on close, because an error may follow a finished reply. */
import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { sse } from '../../wire/sse';
import { dig, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import { readSendResponse } from '../shared/send-response';
import type { Exchange, ResponseReader, TurnHandle } from '../types';
import { failureInRecord, SIGNED_OUT_STATUSES } from './errors';
import { Reply } from './reply';
import { parseRequest, turnFor } from './request';
import { formRequestOf, payloadOf, records } from './rpc';

const BOOKKEEPING_RECORDS: unknown[] = ['di', 'af.httprm', 'e'];

export function readStreamGenerate(exchange: Exchange): ResponseReader {
  return readTurn(exchange, parseJson(textAt(formRequestOf(exchange), 1)), (turn, reply) =>
    records((record) => {
      const payload = payloadOf(record);
      if (Array.isArray(payload)) reply.read(turn, payload);
      const failure = failureInRecord(record, reply.isAnswered);
      if (failure) reply.end(turn, failed(failure));
      else if (!payload && !BOOKKEEPING_RECORDS.includes(dig(record, 0))) exchange.unrecognised(record);
    }),
  );
}

export function readEventStream(exchange: Exchange): ResponseReader {
  return readTurn(exchange, exchange.body.json(), (turn, reply) =>
    sse(({ data }) => {
      const payload = parseJson(data);
      if (Array.isArray(payload)) reply.read(turn, payload);
      else exchange.unrecognised(payload);
    }),
  );
}

function readTurn(
  exchange: Exchange,
  request: unknown,
  sinkFor: (turn: TurnHandle, reply: Reply) => Sink,
): ResponseReader {
  const turn = turnFor(exchange, parseRequest(request));
  turn.send();
  const reply = new Reply();
  return readSendResponse(turn, {
    stream: () => sinkFor(turn, reply),
    statuses: SIGNED_OUT_STATUSES,
    closed: () => reply.settle(turn),
  });
}
