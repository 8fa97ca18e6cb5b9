import { isSuccess } from '../shared/http';
import { dig, textAt } from '../shared/json';
import { failed, RENEWABLE_LOGIN } from '../shared/outcome';
import { isStreamType, readSendResponse } from '../shared/send-response';
import type { Adapter, Exchange, ResponseReader } from '../types';
import { knownReason } from './errors';
import { Jobs } from './jobs';
import { markers } from './markers';
import { librechat } from './site';
import { readStream } from './stream';

const NO_CONVERSATION = /^(?:new|[0-]*)$/;
/** The page reconnects five times, over 31 s in all. */
const RECONNECT_GRACE_MS = 35_000;
const STALE_ACTION = 409;

function conversationOf(request: unknown): string | undefined {
  const id = textAt(request, 'conversationId') ?? '';
  return NO_CONVERSATION.test(id) ? undefined : id;
}

function readSend(exchange: Exchange, jobs: Jobs): ResponseReader {
  const request = exchange.body.json();
  const conversationId = conversationOf(request);
  const turn = conversationId ? exchange.turn(conversationId) : exchange.newChat();
  if (dig(request, 'isTemporary') === true) turn.describe({ temporary: true });
  turn.send();
  if (conversationId) jobs.streams.set(conversationId, exchange);
  return readSendResponse(turn, {
    isStream: isStreamType,
    stream: () => readStream(exchange, turn),
    statuses: { 401: RENEWABLE_LOGIN },
    body(body, head) {
      const streamId = isSuccess(head) && textAt(body, 'streamId');
      const reason = knownReason(body);
      if (!streamId) return reason && failed(reason);
      jobs.sends.set(streamId, turn);
      turn.identify(streamId);
      turn.release();
      return null;
    },
    closed: () => conversationId && jobs.release(conversationId, exchange),
  });
}

/** The job outlives its stream, so a refused or closed stream says nothing of its outcome. */
function readJobStream(exchange: Exchange, jobs: Jobs): ResponseReader {
  const [threadId = ''] = exchange.params;
  const turn = jobs.sends.get(threadId)?.via(exchange) ?? exchange.turn(threadId);
  let isOver = false;
  const onOver = (): void => {
    isOver = true;
  };
  jobs.streams.set(threadId, exchange);
  return {
    response(head) {
      if (head.status === 404) exchange.record(threadId).idle();
      // After a 401 the page renews its token and opens the stream again.
      if (!isStreamType(head)) return undefined;
      jobs.sends.delete(threadId);
      return readStream(exchange, turn, onOver);
    },
    closed(how) {
      // The page may have opened the next stream before this one closed.
      if (!jobs.release(threadId, exchange)) return turn.release();
      if (isOver || how === 'ended') return;
      if (how === 'aborted') turn.broke('left');
      else turn.broke('network', { graceMs: RECONNECT_GRACE_MS });
    },
  };
}

function readStop(exchange: Exchange): undefined {
  const request = exchange.body.json();
  exchange.turn(textAt(request, 'streamId') ?? conversationOf(request)).stop();
}

function readAnswer(exchange: Exchange): ResponseReader {
  const request = exchange.body.json();
  const turn = exchange.turn(conversationOf(request));
  const actionId = textAt(request, 'actionId');
  return {
    response(head): undefined {
      if (!isSuccess(head) && head.status !== STALE_ACTION) return;
      turn.answer(actionId);
      turn.release();
    },
  };
}

// An installation may be served under a path prefix, so these are anchored at the end only.
const SEND = /\/api\/(?:agents\/chat\/(?!(?:active|status|stream)$|steer|queued-turns)[^/]+|assistants\/v\d\/chat)$/;

export default {
  site: librechat,
  markers,
  traffic() {
    const jobs = new Jobs();
    return {
      routes: [
        { method: 'POST', path: /\/api\/(?:agents\/chat|assistants\/v\d(?:\/chat)?)\/abort$/, read: readStop },
        { method: 'POST', path: /\/api\/agents\/chat\/resume$/, read: readAnswer },
        { method: 'POST', path: SEND, read: (exchange) => readSend(exchange, jobs) },
        {
          method: 'GET',
          path: /\/api\/agents\/chat\/stream\/([\w-]+)$/,
          read: (exchange) => readJobStream(exchange, jobs),
        },
        {
          method: 'GET',
          path: /\/api\/agents\/chat\/status\/([\w-]+)$/,
          read: (exchange) => jobs.readStatus(exchange),
        },
        { method: 'GET', path: /\/api\/agents\/chat\/active$/, read: (exchange) => jobs.readActive(exchange) },
      ],
    };
  },
} satisfies Adapter;
