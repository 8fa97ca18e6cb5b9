/** The merged chat: actions are unary protobuf calls, and all that follows from them comes on one timeline a chat. */
import { type Frame, frames } from '../../../wire/frames';
import { gunzip, gunzipIfNeeded } from '../../../wire/gzip';
import { decode, type Message } from '../../../wire/protobuf';
import { BoundedMap, MAX_LIVE_TURNS } from '../../shared/bounded';
import { whenAccepted } from '../../shared/http';
import type { Exchange, Page, ResponseReader, Route } from '../../types';
import { readSend } from '../errors';
import { Conversation } from './conversation';
import { outcomeOfError } from './stop-reasons';
import { readUpdate, timeOf } from './update';

const SERVICE = '^/claudeai-rpc/anthropic\\.bard\\.api\\.\\w+\\.ConversationService';

const FLAG = { gzip: 0x01, trailer: 0x02 };
/** A warm-up (15) wraps a send but starts no turn. */
const ACTION = { header: 1, send: 2, stop: 3, answer: 4, stopResearch: 14 };
const SEND = { promptId: 1, replyId: 2, temporary: 10 };
/** Heartbeats, versions and receipts are bookkeeping. */
const EVENT = { update: 1, append: 2, error: 3, limit: 4, ack: 5, deleted: 9 };
const APPENDED_TEXT = 2;
const LIMIT_EXCEEDED = 3;

interface Chat {
  id: string;
  conversation: Conversation;
  page: Page;
}

export function rpcRoutes(page: Page): Route[] {
  const conversations = new BoundedMap<string, Conversation>(MAX_LIVE_TURNS, {
    isLive: (conversation) => conversation.isLive,
    onOverflow: (conversation) => conversation.turn.broke('over_limit'),
  });

  function chatOf(id: string | undefined): Chat | undefined {
    if (!id) return undefined;
    const conversation = conversations.get(id) ?? new Conversation(page, id);
    conversations.set(id, conversation);
    return { id, conversation, page };
  }

  return [
    {
      method: 'POST',
      path: new RegExp(`${SERVICE}/PerformAction$`),
      read(exchange) {
        const action = decode(gunzipIfNeeded(exchange.body.bytes()));
        const chat = chatOf(action?.message(ACTION.header)?.text(2));
        return action && chat && readAction(exchange, action, chat);
      },
    },
    {
      method: 'POST',
      path: new RegExp(`${SERVICE}/StreamTimeline$`),
      read(exchange) {
        const chat = chatOf(subscribedChatId(exchange));
        return chat?.conversation.streams.read(
          exchange,
          frames((frame) => readFrame(exchange, frame, chat)),
        );
      },
    },
  ];
}

function readAction(exchange: Exchange, action: Message, { id, conversation, page }: Chat): ResponseReader | undefined {
  const send = action.message(ACTION.send);
  if (send) {
    if (send.number(SEND.temporary)) page.describe(id, { temporary: true });
    return readSend({ end: conversation.send(exchange, send.text(SEND.replyId), send.text(SEND.promptId)) });
  }
  if (action.has(ACTION.stop) || action.has(ACTION.stopResearch)) conversation.stop(exchange);
  const askId = action.message(ACTION.answer)?.text(1);
  return askId ? whenAccepted(() => conversation.answered(exchange, askId)) : undefined;
}

function messageIn({ flags, payload }: Frame): Message | undefined {
  const bytes = flags & FLAG.gzip ? gunzip(payload) : payload;
  return bytes && decode(bytes);
}

function subscribedChatId(exchange: Exchange): string | undefined {
  let id: string | undefined;
  frames((frame) => {
    id ??= messageIn(frame)?.text(1);
  }).push(exchange.body.bytes());
  return id;
}

function readFrame(stream: Exchange, frame: Frame, chat: Chat): void {
  // The trailer closes the subscription and says nothing of the turn.
  if (frame.flags & FLAG.trailer) return;
  const event = messageIn(frame)?.message(1);
  if (!event) stream.unrecognised({ unreadableFrame: frame.flags });
  else readEvent(stream, event, chat);
}

function readEvent(stream: Exchange, event: Message, { id, conversation, page }: Chat): void {
  const append = event.message(EVENT.append);
  if (append) conversation.appended(stream, append.has(APPENDED_TEXT));

  const encoded = event.message(EVENT.update);
  const update = encoded && readUpdate(encoded);
  if (update) {
    const { details } = update.chat;
    if (details.title || details.temporary) page.describe(id, details);
    conversation.update(stream, update);
  }

  for (const ack of update?.acks ?? event.messages(EVENT.ack)) {
    const rejection = ack.message(3);
    if (rejection) conversation.rejected(stream, outcomeOfError(rejection.message(1)), rejection.text(2));
  }

  const limit = event.message(EVENT.limit);
  if (limit) conversation.limited(limit.number(1) === LIMIT_EXCEEDED ? timeOf(limit.message(2)) : undefined);
  if (event.has(EVENT.error)) conversation.failed(stream, outcomeOfError(event.message(EVENT.error)));
  if (event.has(EVENT.deleted)) conversation.stop(stream);
}
