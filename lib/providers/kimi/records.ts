import { readRecord } from '../shared/http';
import { dig, listAt, textAt, timeAt } from '../shared/json';
import type { Exchange, Page, ResponseReader } from '../types';
import { failureInBlock } from './errors';
import { reportStatus } from './status';

export function readChat(exchange: Exchange, page: Page): ResponseReader {
  return readRecord((body) => {
    const threadId = textAt(body, 'chat', 'id');
    if (!threadId) return;
    page.describe(threadId, { title: textAt(body, 'chat', 'name') });
    const turn = exchange.record(threadId);
    const status = dig(body, 'chat', 'status');
    if (status === 'STATUS_ASK_USER_QUESTION') turn.ask('question');
    // A stopped chat reads as completed too, so the outcome comes from its messages alone.
    else if (status === 'STATUS_GENERATING') turn.busy();
  });
}

export function readMessages(exchange: Exchange, threadId: string): ResponseReader {
  return readRecord((body) => {
    const reply = newestLeaf(listAt(body, 'messages'));
    if (dig(reply, 'role') !== 'assistant') return;
    const turn = exchange.record(threadId, dig(reply, 'id')).dated(timeAt(reply, 'createTime'));
    const failure = listAt(reply, 'blocks').map(failureInBlock).find(Boolean);
    if (failure) turn.fail(failure.reason);
    else if (dig(reply, 'status') === 'MESSAGE_STATUS_GENERATING') turn.busy();
    else reportStatus(turn, dig(reply, 'status'));
  });
}

/** Messages form a tree, and a reply can be dated earlier than the prompt that it answers. */
function newestLeaf(messages: unknown[]): unknown {
  const parents = new Set(messages.map((message) => dig(message, 'parentId')));
  const createdAt = (message: unknown): number => timeAt(message, 'createTime') ?? 0;
  return messages
    .filter((message) => !parents.has(dig(message, 'id')))
    .sort((one, other) => createdAt(one) - createdAt(other))
    .at(-1);
}
