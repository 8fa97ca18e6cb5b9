import { dig, listAt, textAt } from '../shared/json';
import type { Connection, Page, TurnHandle } from '../types';
import { isLiveAsk, LiveAsks } from './asks';
import type { Chats } from './chats';
import { activityIn, dispatchedIn, isDelegating, reasonForError, savedAskIn } from './output';
import { hasAddress, openwebui } from './site';
import type { TurnTracker } from './tracker';

const COMPLETION = new Set<unknown>(['chat:completion', 'response:completion', 'chat:message:error']);
const EDITS = new Set<unknown>(['chat:message:delta', 'chat:message']);
/** These have a `done` of their own, which ends nothing. */
const SIDE_WORK = new Set<unknown>(['status', 'source', 'context_compaction']);
const BOOKKEEPING =
  /^(?:chat:(?:tags|message:(?:follow_ups|files|tasks)|outlet|list|presence|access|reload)|typing|execute(?::\w+)?|request:(?:chat:completion|terminal.*))$/;
const ASK_CLOSED = 'request:interaction:done';

export interface ChatEvent {
  chatId: string;
  replyId: string;
  type: string;
  data: unknown;
  /** The chat is a sub-agent's. Its asks come without this mark. */
  isInternal: boolean;
  /** Set when the server awaits an acknowledgement. */
  ackNumber: string | undefined;
}

function errorOf({ type, data }: ChatEvent): unknown {
  return dig(data, 'error') || (type === 'chat:message:error' ? type : undefined);
}

function endsReply(event: ChatEvent): boolean {
  const isDone = event.type === 'chat:completion' && dig(event.data, 'done') === true;
  return isDone || (COMPLETION.has(event.type) && errorOf(event) !== undefined);
}

/** Turns chat events into evidence. */
export class EventReader {
  readonly asks = new LiveAsks();
  readonly #chats: Chats;
  readonly #page: Page;

  constructor(chats: Chats, page: Page) {
    this.#chats = chats;
    this.#page = page;
  }

  /** Returns the handle that it reported on. */
  read(connection: Connection, event: ChatEvent): TurnHandle | undefined {
    const { chatId, type, data } = event;
    if (event.isInternal || this.#chats.subAgents.has(chatId)) return this.#onSubAgentEvent(connection, event);
    const tracker = this.#trackerFor(connection, event);
    if (!tracker) {
      // After a reload the ask is still open, though this page has not heard of its turn.
      if (type === ASK_CLOSED && hasAddress(chatId)) this.#page.turn(chatId).answer(dig(data, 'interaction_id'));
      return undefined;
    }
    const turn = tracker.turn.via(connection);
    if (type === 'chat:active') {
      if (!dig(data, 'active')) tracker.onTasksGone(turn);
      else if (tracker.hasOpenReply) turn.busy();
    } else if (type === 'chat:tasks:cancel') {
      // Some servers also cancel after an error, which is not a Stop.
      if (tracker.failure) return turn;
      tracker.close();
      turn.stop();
    } else if (type === ASK_CLOSED || isLiveAsk(type)) this.#onAskEvent(turn, event);
    else if (COMPLETION.has(type)) this.#onCompletion(tracker, turn, event);
    else if (tracker.hasOpenReply) turn.progress(EDITS.has(type) ? 'streaming' : 'thinking');
    return turn;
  }

  /** Only work, asks and errors create a tracker. */
  #trackerFor(connection: Connection, { chatId, replyId, type, data }: ChatEvent): TurnTracker | undefined {
    const chats = this.#chats;
    if (type === 'chat:active') return chats.setActive(chatId, replyId, Boolean(dig(data, 'active')));
    if (type === 'chat:tasks:cancel' || type === ASK_CLOSED)
      return chats.find(chatId, replyId) ?? chats.current(chatId);
    if (type === 'chat:title') this.#describe(chatId, textAt(data));
    else if (SIDE_WORK.has(type) || EDITS.has(type) || isLiveAsk(type)) {
      // Message actions use these too, on replies that ended long ago.
      return chats.isActive(chatId) ? chats.findOrCreate(chatId, replyId) : chats.find(chatId, replyId);
    } else if (COMPLETION.has(type)) return chats.findOrCreate(chatId, replyId);
    else if (!BOOKKEEPING.test(type)) connection.unrecognised({ type, data });
    return undefined;
  }

  #onCompletion(tracker: TurnTracker, turn: TurnHandle, event: ChatEvent): void {
    const { chatId, replyId, data } = event;
    const { subAgents } = this.#chats;
    const item = dig(data, 'item');
    const output = item ? [item] : listAt(data, 'output');
    for (const subAgentId of dispatchedIn(output)) subAgents.onDispatched(subAgentId, chatId, 'working');
    if (endsReply(event)) {
      const error = errorOf(event);
      if (error) tracker.failure ??= reasonForError(error);
      this.#describe(chatId, textAt(data, 'title'));
      // An end counts only for a reply that was reported open.
      const isChatActive = this.#chats.isActive(chatId);
      if (isChatActive) turn.busy();
      tracker.endReply(turn, replyId, isChatActive);
      return;
    }
    if (isDelegating(output)) subAgents.lastDelegator = chatId;
    tracker.isTruncated ||= dig(data, 'choices', 0, 'finish_reason') === 'length';
    // Only a whole output can hold an ask, and any other event of the reply shows that it has none.
    const ask = item ? undefined : savedAskIn(output);
    tracker.setSavedAsk(turn, replyId, ask);
    if (!ask) turn.progress(activityIn(data, output));
  }

  /** A sub-agent's work and asks belong to its parent's turn. Its end and its failure do not. */
  #onSubAgentEvent(connection: Connection, event: ChatEvent): TurnHandle | undefined {
    const { subAgents } = this.#chats;
    const isEnd = endsReply(event) || event.type === 'chat:tasks:cancel';
    if (event.isInternal) subAgents.onEvent(event.chatId, isEnd);
    const parent = this.#chats.current(subAgents.parentOf(event.chatId) ?? '');
    if (!parent || parent.isEnded) return undefined;
    const turn = parent.turn.via(connection);
    if (isEnd) parent.onSubAgentEnded(turn);
    else if (event.type === ASK_CLOSED || isLiveAsk(event.type)) this.#onAskEvent(turn, event);
    else if (COMPLETION.has(event.type)) turn.progress(parent.isWaitingForSubAgents ? 'background' : 'using_tools');
    return turn;
  }

  #onAskEvent(turn: TurnHandle, event: ChatEvent): void {
    const isShown = !hasAddress(event.chatId) || event.chatId === openwebui.locate(this.#page.url()).threadId;
    if (event.type === ASK_CLOSED) turn.answer(dig(event.data, 'interaction_id'));
    else this.asks.raise(turn, event, isShown);
  }

  #describe(chatId: string, title: string | undefined): void {
    if (title && hasAddress(chatId)) this.#page.describe(chatId, { title });
  }
}
