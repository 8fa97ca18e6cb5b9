import { parseJson } from '../../wire/json';
import { lines } from '../../wire/lines';
import { dig, textAt } from '../shared/json';
import { readSendResponse } from '../shared/send-response';
import type { Exchange, Route, TurnHandle } from '../types';
import { failureInResponse } from './errors';

const BOOKKEEPING = new Set(['control', 'shared', 'state', 'end']);

/** The lighter client that signed-out users get. It has one chat at a time, and its Stop is not known to name it. */
export function signedOutRoutes(): Route[] {
  let latest: TurnHandle | undefined;
  return [
    {
      method: 'POST',
      path: /^\/unauth-mweb\/conversation\/updates$/,
      read(exchange) {
        const turn = exchange.turn();
        latest = turn;
        turn.send();
        return readSendResponse(turn, {
          stream: () => lines((line) => readLine(exchange, turn, parseJson(line))),
          body: failureInResponse,
        });
      },
    },
    {
      path: /^\/unauth-mweb\/stop_conversation$/,
      read(exchange): undefined {
        (latest ?? exchange.turn()).stop();
      },
    },
  ];
}

function readLine(exchange: Exchange, turn: TurnHandle, line: unknown): void {
  const type = textAt(line, 'type') ?? '';
  const detail = dig(line, 'detail');
  const conversationId = textAt(detail, 'conversationId');
  if (conversationId) {
    turn.identify(conversationId);
    turn.describe({ path: `/uc/${encodeURIComponent(conversationId)}` });
  }

  if (type === 'content') turn.progress('streaming');
  else if (type === 'reasoning') turn.progress('reasoning');
  else if (type === 'control' && textAt(detail, 'kind') === 'terminal-received') {
    if (textAt(detail, 'terminalKind') === 'complete') turn.complete();
    else exchange.unrecognised(line);
  } else if (!BOOKKEEPING.has(type)) exchange.unrecognised(line);
}
