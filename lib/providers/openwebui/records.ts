import { readRecord } from '../shared/http';
import { dig, listAt, textAt, timeAt } from '../shared/json';
import { COMPLETED, failed, STOPPED } from '../shared/outcome';
import type { Exchange, Outcome, Page, ResponseReader } from '../types';
import type { Chats } from './chats';
import { dispatchedIn, reasonForError, savedAskIn, wasStopped } from './output';

export function readChat(exchange: Exchange, chats: Chats, page: Page): ResponseReader {
  const [chatId = ''] = exchange.params;
  return readRecord((body) => {
    const history = dig(body, 'chat', 'history');
    const replyId = textAt(history, 'currentId');
    if (!replyId || dig(body, 'meta', 'internal')) return;
    page.describe(chatId, { title: textAt(body, 'title') });
    const reply = dig(history, 'messages', replyId);
    if (dig(reply, 'role') !== 'assistant') return;
    const output = listAt(reply, 'output');
    const turn = exchange.record(chatId, replyId).dated(timeAt(reply, 'timestamp'));
    const outcome = outcomeOf(reply);
    const dispatched = dispatchedIn(output);
    for (const subAgentId of dispatched) chats.subAgents.onDispatched(subAgentId, chatId, 'unconfirmed');
    if (!outcome) {
      // Whether it still runs is for the task list to say. History may be older than an ask, so it closes none.
      const tracker = chats.findOrCreate(chatId, replyId);
      const ask = savedAskIn(output);
      if (ask) tracker?.setSavedAsk(turn, replyId, ask);
    } else if (hasUnfinishedSibling(history, reply)) return;
    else if (outcome === COMPLETED && (dispatched.length > 0 || chats.subAgents.awaitedBy(chatId))) {
      // Once a sub-agent has reported, a later reply is the current one.
      if (!chats.current(chatId)) chats.findOrCreate(chatId, replyId)?.awaitSubAgents();
    } else {
      const tracker = chats.current(chatId);
      if (tracker?.isWaitingForSubAgents || tracker === chats.find(chatId, replyId)) tracker?.close();
      // The turn that was lost may have gone on in a reply that no tab saw.
      exchange.unwatched(chatId).end(outcome);
      turn.asksListed([]);
      turn.end(outcome);
    }
  });
}

function outcomeOf(reply: unknown): Outcome | undefined {
  if (dig(reply, 'error')) return failed(reasonForError(dig(reply, 'error')));
  if (dig(reply, 'done') !== true) return undefined;
  return wasStopped(listAt(reply, 'output')) ? STOPPED : COMPLETED;
}

/** With several models, one prompt has a reply from each. */
function hasUnfinishedSibling(history: unknown, reply: unknown): boolean {
  const prompt = dig(history, 'messages', textAt(reply, 'parentId') ?? '');
  const isUnfinished = (id: unknown): boolean => !outcomeOf(dig(history, 'messages', String(id)));
  return listAt(prompt, 'models').length > 1 && listAt(prompt, 'childrenIds').some(isUnfinished);
}

/** Tasks beside a finished reply only write its title and follow-ups. */
export function readTasks(exchange: Exchange, chats: Chats): ResponseReader {
  const [chatId = ''] = exchange.params;
  return readRecord((body) => {
    const tasks = dig(body, 'task_ids');
    if (!Array.isArray(tasks)) return;
    if (tasks.length > 1) chats.expectSeveralReplies(chatId);
    const tracker = chats.current(chatId);
    if (!tracker?.hasOpenReply) return;
    const turn = tracker.turn.recordVia(exchange);
    if (tasks.length > 0) turn.busy();
    else tracker.onTasksGone(turn);
  });
}
