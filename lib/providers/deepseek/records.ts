import { readRecord } from '../shared/http';
import { dig, isObject, listAt, textAt, timeAt } from '../shared/json';
import type { Exchange, Page, ResponseReader, TurnHandle } from '../types';
import { codeOf } from './errors';
import { reportStatus } from './status';

const ALREADY_ENDED = 22;
const NOTHING_TO_RESUME = [7, 8];

export function readHistory(exchange: Exchange, page: Page): ResponseReader {
  return readRecord((body) => {
    const chat = dig(body, 'data', 'biz_data');
    const threadId = textAt(chat, 'chat_session', 'id') ?? exchange.url.searchParams.get('chat_session_id');
    if (!threadId) return;
    page.describe(threadId, { title: textAt(chat, 'chat_session', 'title') });

    const messages = listAt(chat, 'chat_messages');
    const currentId = dig(chat, 'chat_session', 'current_message_id');
    const reply = currentId == null ? messages.at(-1) : messages.find((each) => dig(each, 'message_id') === currentId);
    if (dig(reply, 'role') !== 'ASSISTANT') return;
    const turn = exchange.record(threadId, dig(reply, 'message_id')).dated(timeAt(reply, 'inserted_at'));
    reportStatus(turn, dig(reply, 'status'));
  });
}

/** Reports the answers that mean "this reply has no stream any more", and returns whether `body` is one. */
export function reportUnstreamed(turn: TurnHandle, body: unknown): boolean {
  const code = codeOf(body) ?? 0;
  if (code !== ALREADY_ENDED && !NOTHING_TO_RESUME.includes(code)) return false;
  const reply = code === ALREADY_ENDED ? replyWithin(dig(body, 'data', 'biz_data')) : undefined;
  if (!reportStatus(turn, dig(reply, 'status'))) turn.idle();
  return true;
}

/** The body holds the whole reply, under a key that has not been recorded. A prompt has a status too. */
function replyWithin(details: unknown): unknown {
  const candidates = isObject(details) ? [details, ...Object.values(details)] : [];
  return candidates.find((each) => dig(each, 'role') === 'ASSISTANT');
}
