/** What the classic chat reads back: its history, the status of a reply that it lost, and that of research. */
import { BoundedMap, BoundedSet } from '../../shared/bounded';
import { dig, listAt, lookUp, textAt, timeAt } from '../../shared/json';
import { COMPLETED, failed, STOPPED } from '../../shared/outcome';
import type { Exchange, Outcome, Page, TurnHandle } from '../../types';
import { reasonForCode } from '../errors';
import { PendingCalls } from './pending-calls';
import { outcomeOf } from './reply';

const MAX_REMEMBERED = 200;

const ACTIVE_RESEARCH = new Set(['starting', 'planning', 'initiating_agents', 'searching', 'creating_artifact']);
const RESEARCH_OUTCOMES: Record<string, Outcome> = {
  completed: COMPLETED,
  cancelled: STOPPED,
  timed_out: failed('execution'),
  failed: failed('execution'),
};

export class Records {
  readonly #page: Page;
  /** The ids of approvals and research tasks that another request showed to be over. */
  readonly settled = new BoundedSet<string | undefined>(MAX_REMEMBERED);
  /** Replies that launched research. History shows them as ended, and may leave their blocks out. */
  readonly #launches = new BoundedSet<string>(MAX_REMEMBERED);
  /** By chat, the reply that its history last showed without an end. */
  readonly #unfinished = new BoundedMap<string, string | undefined>(MAX_REMEMBERED);
  /** Chats whose status last said that a reply is pending. */
  readonly #pending = new BoundedSet<string>(MAX_REMEMBERED);

  constructor(page: Page) {
    this.#page = page;
  }

  launched(replyId: string | undefined): void {
    if (replyId) this.#launches.add(replyId);
  }

  isPending(chatId: string): boolean {
    return this.#pending.has(chatId);
  }

  history(exchange: Exchange, chatId: string, chat: unknown): void {
    const temporary = dig(chat, 'is_temporary') === true || undefined;
    this.#page.describe(chatId, { title: textAt(chat, 'name') || undefined, temporary });
    const leaf = leafOf(chat);
    const replyId = dig(leaf, 'sender') === 'assistant' ? textAt(leaf, 'uuid') : undefined;
    this.#unfinished.set(chatId, dig(leaf, 'stop_reason') ? undefined : replyId);
    if (!replyId || this.#launches.has(replyId)) return;
    reportReply(exchange.record(chatId, replyId).dated(timeAt(leaf, 'updated_at') ?? timeAt(leaf, 'created_at')), leaf);
  }

  completionStatus(exchange: Exchange, chatId: string, status: unknown): void {
    const turn = exchange.record(chatId, this.#unfinished.get(chatId));
    const isPending = dig(status, 'is_pending');
    const wasPending = isPending === false && this.#pending.delete(chatId);
    if (dig(status, 'is_error') === true) turn.fail(reasonForCode(dig(status, 'error_code')) ?? 'provider');
    else if (isPending === true) {
      this.#pending.add(chatId);
      turn.busy('thinking');
    }
    // Nothing is pending during research either, so only a change says that a turn is over. History says how.
    else if (wasPending) turn.idle();
  }

  researchStatus(exchange: Exchange, chatId: string, task: unknown): void {
    const [, taskId] = exchange.params;
    const turn = exchange.record(chatId, taskId);
    const status = textAt(task, 'status') ?? '';
    const outcome = lookUp(RESEARCH_OUTCOMES, status);
    if (outcome) {
      this.settled.add(taskId);
      turn.end(outcome);
    } else if (ACTIVE_RESEARCH.has(status)) turn.busy('background');
    else exchange.unrecognised(task);
  }
}

function leafOf(chat: unknown): unknown {
  const messages = listAt(chat, 'chat_messages');
  const leafId = textAt(chat, 'current_leaf_message_uuid');
  return leafId ? messages.findLast((message) => dig(message, 'uuid') === leafId) : messages.at(-1);
}

/** A reply with no stop reason may be running or long dead, so it is only searched for an open approval. */
function reportReply(turn: TurnHandle, reply: unknown): void {
  const pendingCalls = new PendingCalls();
  for (const block of listAt(reply, 'content')) {
    const settled = pendingCalls.add(block);
    if (settled) turn.answer(settled.id);
  }
  const outcome = outcomeOf(reply);
  const isFinished = outcome?.kind === 'completed';
  if (!outcome || isFinished) for (const { id } of pendingCalls.of('question')) turn.ask('question', { id });
  if (!outcome) for (const { id } of pendingCalls.of('approval')) turn.ask('permission', { id });
  else if (!isFinished || pendingCalls.of('research').length === 0) turn.end(outcome);
}
