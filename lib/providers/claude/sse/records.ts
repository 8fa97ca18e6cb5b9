/** What the classic chat reads back: its history, the status of a reply that it lost, and that of research. */
import { BoundedMap, BoundedSet, MAX_LIVE_TURNS } from '../../shared/bounded';
import { dig, listAt, lookUp, textAt, timeAt } from '../../shared/json';
import { COMPLETED, failed, STOPPED } from '../../shared/outcome';
import type { Exchange, Outcome, Page, TurnHandle } from '../../types';
import { reasonForCode } from '../errors';
import { PendingCalls } from './pending-calls';
import { outcomeOf } from './reply';

/** After a reload the page has no stream, and gets this long to load the turn's status or its end. */
const RELOADED_APPROVAL_GRACE_MS = 120_000;
/** A status does not say whether the reply was cut, stopped or asks again. The history that follows it does. */
const HISTORY_WAIT_MS = 3000;

const ACTIVE_RESEARCH = new Set(['starting', 'planning', 'initiating_agents', 'searching', 'creating_artifact']);
const RESEARCH_OUTCOMES: Record<string, Outcome> = {
  completed: COMPLETED,
  cancelled: STOPPED,
  timed_out: failed('execution'),
  failed: failed('execution'),
};

interface ChatState {
  /** The reply that its history last showed without an end. */
  unfinishedId?: string;
  /** Its status last said that a reply is pending. */
  isPending?: boolean;
  wasSentHere?: boolean;
  /** An approval was given here, and history has not shown the end of that turn. */
  approved?: { replyId: string | undefined; hasEnded?: boolean };
}

export class Records {
  readonly #page: Page;
  /** The ids of approvals and research tasks that another request showed to be over. */
  readonly settled = new BoundedSet<string | undefined>(MAX_LIVE_TURNS);
  /** Replies that launched research. History shows them as ended, and may leave their blocks out. */
  readonly #launches = new BoundedSet<string>(MAX_LIVE_TURNS);
  readonly #chats = new BoundedMap<string, ChatState>(MAX_LIVE_TURNS, {
    isLive: ({ isPending, approved }) => isPending === true || approved !== undefined,
  });

  constructor(page: Page) {
    this.#page = page;
  }

  launched(replyId: string | undefined): void {
    if (replyId) this.#launches.add(replyId);
  }

  sent(chatId: string): void {
    this.#chats.set(chatId, { wasSentHere: true });
  }

  approved(exchange: Exchange, chatId: string, callId: string | undefined): void {
    const chat = this.#chat(chatId);
    const turn = exchange.turn(chatId);
    turn.answer(callId);
    if (callId) this.settled.add(callId);
    chat.approved = { replyId: chat.unfinishedId };
    // Otherwise this request holds the turn, which is lost when it closes unless the reply's stream is still open.
    if (chat.isPending) turn.release();
    else if (!chat.wasSentHere) turn.broke('closed', { graceMs: RELOADED_APPROVAL_GRACE_MS });
  }

  history(exchange: Exchange, chatId: string, record: unknown): void {
    const temporary = dig(record, 'is_temporary') === true || undefined;
    this.#page.describe(chatId, { title: textAt(record, 'name') || undefined, temporary });
    const chat = this.#chat(chatId);
    const leaf = leafOf(record);
    const replyId = dig(leaf, 'sender') === 'assistant' ? textAt(leaf, 'uuid') : undefined;
    chat.unfinishedId = outcomeOf(leaf) ? undefined : replyId;
    if (!replyId || this.#launches.has(replyId)) return;
    // After an approval the turn may go on in a new message.
    const turn = exchange.record(chatId, replyId, chat.approved?.replyId);
    turn.dated(timeAt(leaf, 'updated_at') ?? timeAt(leaf, 'created_at'));
    const calls = reportReply(turn, leaf);
    if (chat.approved?.hasEnded && calls.of('research').length > 0) {
      turn.alias(calls.researchTask);
      turn.handOff('research', 'background');
    }
    if (outcomeOf(leaf)) chat.approved = undefined;
  }

  completionStatus(exchange: Exchange, chatId: string, status: unknown): void {
    const chat = this.#chat(chatId);
    const { isPending: wasPending, approved } = chat;
    const turn = exchange.record(chatId, chat.unfinishedId, approved?.replyId);
    const isPending = dig(status, 'is_pending');
    if (typeof isPending === 'boolean') chat.isPending = isPending;
    // Nothing is pending during research either, so only a change, or a poll that waits for one, says that a turn is over.
    const isOver = isPending === false && (wasPending || exchange.url.searchParams.get('poll') === 'true');
    if (dig(status, 'is_error') === true) turn.fail(reasonForCode(dig(status, 'error_code')) ?? 'provider');
    else if (isPending === true) turn.busy('thinking');
    else if (isOver && approved && !approved.hasEnded) {
      approved.hasEnded = true;
      turn.complete({ holdMs: HISTORY_WAIT_MS });
    } else if (isOver && wasPending) turn.idle();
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

  #chat(chatId: string): ChatState {
    const chat = this.#chats.get(chatId) ?? {};
    this.#chats.set(chatId, chat);
    return chat;
  }
}

function leafOf(chat: unknown): unknown {
  const messages = listAt(chat, 'chat_messages');
  const leafId = textAt(chat, 'current_leaf_message_uuid');
  return leafId ? messages.findLast((message) => dig(message, 'uuid') === leafId) : messages.at(-1);
}

/** A reply with no stop reason may be running or long dead, so it is only searched for an open approval. */
function reportReply(turn: TurnHandle, reply: unknown): PendingCalls {
  const pendingCalls = new PendingCalls();
  for (const block of listAt(reply, 'content')) {
    const settled = pendingCalls.add(block);
    if (settled) turn.answer(settled.id);
  }
  const outcome = outcomeOf(reply);
  const isFinished = outcome?.kind === 'completed';
  if (!outcome || isFinished) for (const { id } of pendingCalls.of('question')) turn.ask('question', { id });
  if (!outcome) for (const { id, tool } of pendingCalls.of('approval')) turn.ask('permission', { id, tool });
  else if (!isFinished || pendingCalls.of('research').length === 0) turn.end(outcome);
  return pendingCalls;
}
