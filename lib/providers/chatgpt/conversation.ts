import { sse } from '../../wire/sse';
import { readRecord } from '../shared/http';
import { dig, isObject, numberAt, textAt } from '../shared/json';
import { STOPPED } from '../shared/outcome';
import { readSendResponse, type SendResponse } from '../shared/send-response';
import type { Exchange, ResponseReader, Route } from '../types';
import { failureInResponse } from './errors';
import { isProvisional, projectAt } from './site';
import { TurnStream } from './stream';
import type { Turns } from './turns';

/** The page gives up on a request after 60 s of silence. An abort well before that is the user's. */
const PAGE_TIMEOUT_MS = 55_000;

/** Matches the whole of a path under any of the API's bases. */
export function api(path: string): RegExp {
  return new RegExp(`^/backend-(?:api|anon|alt)/${path}/?$`);
}

export function conversationRoutes(turns: Turns): Route[] {
  return [
    { method: 'POST', path: api('(?:f/)?conversation'), read: (exchange) => readSend(turns, exchange) },
    { method: 'POST', path: api('(?:f/)?conversation/resume'), read: (exchange) => readResume(turns, exchange) },
    { method: 'POST', path: api('stop_conversation'), read: (exchange) => readStop(turns, exchange) },
    { method: 'POST', path: api('conversation/init'), read: () => readRecord((record) => turns.limits.note(record)) },
  ];
}

function conversationIn(body: unknown): string | undefined {
  const id = textAt(body, 'conversation_id');
  return id && !isProvisional(id) ? id : undefined;
}

/** A prompt, a regenerate, an edit, a continue or the answer to an ask. */
function readSend(turns: Turns, exchange: Exchange): ResponseReader {
  const body = exchange.body.json();
  const conversationId = conversationIn(body);
  const turn = isObject(body) && !conversationId ? exchange.newChat() : exchange.turn(conversationId);
  const isContinue = dig(body, 'action') === 'continue';
  const live = turns.create(turn, {
    newChat: turn.threadId === null,
    model: textAt(body, 'model'),
    parentId: isContinue ? undefined : textAt(body, 'parent_message_id'),
  });
  if (turn.threadId) turns.track(turn.threadId, live);
  if (dig(body, 'action') === 'next') turn.alias(textAt(body, 'messages', 0, 'id'));
  turn.send();
  turn.describe({ project: projectAt(turns.page.url()) });
  if (dig(body, 'history_and_training_disabled') === true) turn.describe({ temporary: true });

  const stream = new TurnStream(turns, live, exchange);
  const reader = streamReader(stream, () => live.finish(turn, STOPPED));
  return readSendResponse({ end: (outcome) => live.finish(turn, outcome) }, { ...reader, body: failureInResponse });
}

/** The page attaches to a turn again. What it gets may be a replay of one that has long ended. */
function readResume(turns: Turns, exchange: Exchange): ResponseReader | undefined {
  const body = exchange.body.json();
  const conversationId = conversationIn(body) ?? exchange.turn().threadId;
  if (!conversationId) return undefined;
  const known = turns.open(conversationId);
  const live = known ?? turns.create(exchange.turn(conversationId));
  if (numberAt(body, 'offset')) live.transcript.joinedLate();

  const turn = live.handle.via(exchange);
  const stream = new TurnStream(turns, live, exchange);
  const reader = streamReader(stream);
  return readSendResponse(turn, {
    closed: reader.closed,
    stream(head) {
      if (!turns.open(conversationId)) turns.track(conversationId, live);
      if (!live.outcome && turn.ids.length > 0) turn.busy();
      return reader.stream(head);
    },
    body(error) {
      const code = textAt(error, 'detail', 'code');
      stream.close();
      if (code === 'tokenless_resume_unavailable') turn.recordVia(exchange).busy();
      if (code === 'persisted_final_available') known?.completeEventReceived(turn);
      // A refused resume says nothing about how the turn ends.
      return null;
    },
  });
}

function streamReader(stream: TurnStream, onAbortedBeforeResponse?: () => void): SendResponse {
  let lastByteAt = Date.now();
  stream.open();
  return {
    stream() {
      const events = sse((event) => stream.read(event.data));
      return {
        push(chunk) {
          lastByteAt = Date.now();
          events.push(chunk);
        },
        end: () => events.end(),
      };
    },
    closed(how, head) {
      if (how === 'aborted' && Date.now() - lastByteAt < PAGE_TIMEOUT_MS) {
        if (head) stream.aborted();
        else onAbortedBeforeResponse?.();
      }
      stream.close();
    },
  };
}

/** Reported as it is sent: the stream's own end could otherwise arrive first, and pass for a completion. */
function readStop(turns: Turns, exchange: Exchange): undefined {
  const turn = exchange.turn(conversationIn(exchange.body.json()));
  const live = turn.threadId ? turns.open(turn.threadId) : undefined;
  if (live) live.finish(turn, STOPPED);
  else turn.stop();
}
