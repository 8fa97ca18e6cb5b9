import { dig, numberAt, textAt } from '../shared/json';
import type { Connection, Page, TurnHandle } from '../types';
import { liveAskReason, reportSavedAsk } from './asks';
import { type Chats, hasAddress } from './chats';
import type { TurnTracker } from './tracker';

const COMPLETION = new Set<unknown>(['chat:completion', 'response:completion', 'chat:message:error']);
const EDITS = new Set<unknown>(['chat:message:delta', 'chat:message']);
/** These have a `done` of their own, which ends nothing. */
const SIDE_WORK = new Set<unknown>(['status', 'source', 'context_compaction']);
const BOOKKEEPING =
  /^(?:chat:(?:tags|message:follow_ups|outlet|list)|execute(?::\w+)?|request:(?:chat:completion|terminal.*))$/;

/** One chat event, with the id under which the server awaits its acknowledgement, if it does. */
export interface ChatEvent {
  chatId: string;
  replyId: string;
  type: string;
  data: unknown;
  ackId?: string;
}

/** Turns chat events into evidence. `read` returns the handle that it reported on. */
export class EventReader {
  readonly #chats: Chats;
  readonly #page: Page;

  constructor(chats: Chats, page: Page) {
    this.#chats = chats;
    this.#page = page;
  }

  read(connection: Connection, event: ChatEvent): TurnHandle | undefined {
    const tracker = this.#trackerFor(connection, event);
    if (!tracker) return undefined;
    const turn = tracker.turn.via(connection);
    if (event.type === 'chat:active') onActivity(tracker, turn, event);
    else if (event.type === 'chat:tasks:cancel') {
      // Some servers also cancel after an error, which is no Stop.
      if (!tracker.failed) tracker.stop(turn);
    } else if (liveAskReason(event.type)) onLiveAsk(tracker, turn, event);
    else if (COMPLETION.has(event.type)) this.#onCompletion(tracker, turn, event);
    else if (tracker.isOpen) turn.progress(EDITS.has(event.type) ? 'streaming' : 'thinking');
    return turn;
  }

  /** Only work, asks and errors create a tracker. */
  #trackerFor(connection: Connection, { chatId, replyId, type, data }: ChatEvent): TurnTracker | undefined {
    const chats = this.#chats;
    if (type === 'chat:active') {
      if (dig(data, 'active')) chats.active.add(chatId);
      else chats.active.delete(chatId);
      return chats.current(chatId) ?? chats.find(chatId, replyId);
    }
    if (type === 'chat:tasks:cancel') return chats.find(chatId, replyId) ?? chats.current(chatId);
    if (type === 'chat:title') this.#describe(chatId, textAt(data));
    else if (SIDE_WORK.has(type) || EDITS.has(type) || liveAskReason(type)) {
      // Message actions use these too, on replies that ended long ago.
      return chats.active.has(chatId) ? chats.findOrCreate(chatId, replyId) : chats.find(chatId, replyId);
    } else if (COMPLETION.has(type)) return chats.findOrCreate(chatId, replyId);
    else if (!BOOKKEEPING.test(type)) connection.unrecognised({ type, data });
    return undefined;
  }

  #onCompletion(tracker: TurnTracker, turn: TurnHandle, { chatId, replyId, type, data }: ChatEvent): void {
    const failed = type === 'chat:message:error' || Boolean(dig(data, 'error'));
    const moreMayFollow = this.#chats.active.has(chatId);
    if (failed || (type === 'chat:completion' && dig(data, 'done') === true)) {
      this.#describe(chatId, textAt(data, 'title'));
      // An end counts only for a reply that was reported open.
      if (moreMayFollow) turn.busy();
      tracker.endReply(turn, replyId, { failed, moreMayFollow });
    } else if (!Array.isArray(dig(data, 'output')) || !reportSavedAsk(tracker, turn, replyId, data)) {
      turn.progress(isWaitingOnTool(data) ? 'thinking' : 'streaming');
    }
  }

  #describe(chatId: string, title: string | undefined): void {
    if (title && hasAddress(chatId)) this.#page.describe(chatId, { title });
  }
}

function onActivity(tracker: TurnTracker, turn: TurnHandle, { data }: ChatEvent): void {
  if (!dig(data, 'active')) tracker.onTasksGone(turn);
  else if (tracker.isOpen) turn.busy();
}

function onLiveAsk(tracker: TurnTracker, turn: TurnHandle, { replyId, type, data, ackId }: ChatEvent): void {
  const reason = liveAskReason(type);
  if (!reason || !ackId) return;
  const timeoutMs = numberAt(data, 'timeout_ms');
  tracker.asks.set(ackId, { id: ackId, replyId, saved: false });
  turn.ask(reason, { id: ackId, expiresAt: timeoutMs ? Date.now() + timeoutMs : undefined });
}

function isWaitingOnTool(data: unknown): boolean {
  const output = dig(data, 'output');
  return Array.isArray(output) && dig(output.at(-1), 'type') === 'function_call';
}
