import { readRecord } from '../shared/http';
import { dig, listAt, textAt, timeAt } from '../shared/json';
import type { Exchange, Page, ResponseReader } from '../types';
import { reportSavedAsk } from './asks';
import type { Chats } from './chats';

export function readChat(exchange: Exchange, chats: Chats, page: Page): ResponseReader {
  const [chatId = ''] = exchange.params;
  return readRecord((body) => {
    const history = dig(body, 'chat', 'history');
    const replyId = textAt(history, 'currentId');
    if (!replyId) return;
    page.describe(chatId, { title: textAt(body, 'title') });
    const reply = dig(history, 'messages', replyId);
    if (dig(reply, 'role') !== 'assistant') return;
    const turn = exchange.record(chatId, replyId).dated(timeAt(reply, 'timestamp'));
    if (dig(reply, 'error')) turn.fail('provider');
    else if (dig(reply, 'done') !== true) {
      // Whether it still runs is for the task list to say.
      const tracker = chats.findOrCreate(chatId, replyId);
      if (tracker) reportSavedAsk(tracker, turn, replyId, reply);
    } else if (!hasUnfinishedSibling(history, reply)) {
      turn.asksListed([]);
      turn.complete();
    }
  });
}

/** With several models, one prompt has a reply from each. */
function hasUnfinishedSibling(history: unknown, reply: unknown): boolean {
  const prompt = dig(history, 'messages', textAt(reply, 'parentId') ?? '');
  const isUnfinished = (id: unknown): boolean => dig(history, 'messages', String(id), 'done') !== true;
  return listAt(prompt, 'models').length > 1 && listAt(prompt, 'childrenIds').some(isUnfinished);
}

/** Tasks beside a finished reply only write its title and follow-ups. */
export function readTasks(exchange: Exchange, chats: Chats): ResponseReader {
  const [chatId = ''] = exchange.params;
  return readRecord((body) => {
    const tasks = dig(body, 'task_ids');
    if (!Array.isArray(tasks)) return;
    if (tasks.length > 1) chats.active.add(chatId);
    const tracker = chats.current(chatId);
    if (!tracker?.isOpen) return;
    const turn = tracker.turn.recordVia(exchange);
    if (tasks.length > 0) turn.busy();
    else tracker.onTasksGone(turn);
  });
}
