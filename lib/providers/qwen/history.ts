import { readRecord } from '../shared/http';
import { dig, listAt, textAt, timeAt } from '../shared/json';
import type { Exchange, Page, ResponseReader, TurnHandle } from '../types';
import { failureOf, isQuotaNotice } from './errors';
import { modeOf } from './mode';
import { mayEndReply } from './stream';
import type { VideoTasks } from './video';

export function readHistory(exchange: Exchange, page: Page, videos: VideoTasks): ResponseReader {
  const [threadId = ''] = exchange.params;
  return readRecord((body) => {
    const history = dig(body, 'data', 'chat', 'history');
    const replyId = textAt(history, 'currentId');
    if (!replyId) return;
    page.describe(threadId, { title: textAt(body, 'data', 'title') });
    const reply = dig(history, 'messages', replyId);
    if (dig(reply, 'role') !== 'assistant') return;
    const turn = exchange.record(threadId, replyId).dated(timeAt(reply, 'timestamp'));
    // A video's reply is `done` from the moment its task starts, so only its error counts.
    if (!videos.remember(turn, reply) || dig(reply, 'error')) reportReply(turn, reply);
  });
}

/** Ignores a reply that is not `done`: it may be abandoned, and no known request reattaches to a running one. */
function reportReply(turn: TurnHandle, reply: unknown): void {
  const lastPart = listAt(reply, 'content_list').at(-1);
  const mode = modeOf(reply);
  if (dig(reply, 'error')) turn.fail(failureOf(dig(reply, 'error')).reason);
  else if (isQuotaNotice(lastPart)) turn.fail('rate_limit');
  else if (dig(reply, 'done') === true && mayEndReply(lastPart, mode)) turn.end(mode.outcome);
}
