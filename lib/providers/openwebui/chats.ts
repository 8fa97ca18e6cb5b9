import { BoundedMap, BoundedSet } from '../shared/bounded';
import type { Connection, Page } from '../types';
import { TurnTracker } from './tracker';

const MAX_TRACKED = 1000;

/** A temporary chat's id is `local:` and the socket's id. It has no address, and that id must stay in the tab. */
export function hasAddress(chatId: string): boolean {
  return /^[\w-]+$/.test(chatId) && chatId !== 'local';
}

/** The turns that this tab knows of. Every tab receives the events of all the user's chats. */
export class Chats {
  readonly #byReply = new BoundedMap<string, TurnTracker>(MAX_TRACKED);
  readonly #byChat = new BoundedMap<string, TurnTracker>(MAX_TRACKED);
  /** Chats whose tasks this tab cannot count, until the server says that the last has exited. */
  readonly active = new BoundedSet<string>(MAX_TRACKED);
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  send(connection: Connection, chatId: string | undefined, replyIds: string[]): TurnTracker {
    const turn = chatId && hasAddress(chatId) ? connection.turn(chatId, ...replyIds) : connection.newChat(...replyIds);
    turn.send();
    const tracker = new TurnTracker(turn, true);
    for (const replyId of replyIds) this.#join(tracker, replyId);
    this.identify(tracker, chatId);
    return tracker;
  }

  identify(tracker: TurnTracker, chatId: string | undefined): void {
    if (!chatId || tracker.chatId === chatId) return;
    tracker.chatId = chatId;
    if (hasAddress(chatId)) tracker.turn.identify(chatId);
    else tracker.turn.describe({ temporary: true });
    this.#byChat.set(chatId, tracker);
  }

  current(chatId: string): TurnTracker | undefined {
    return this.#byChat.get(chatId);
  }

  find(chatId: string, replyId: string): TurnTracker | undefined {
    const tracker = this.#byReply.get(replyId);
    // A cloned chat keeps the ids of its messages.
    if (!tracker || (tracker.chatId ?? chatId) !== chatId) return undefined;
    this.identify(tracker, chatId);
    return tracker;
  }

  /** For a reply under way, which another tab or device may have sent. */
  findOrCreate(chatId: string, replyId: string): TurnTracker | undefined {
    const found = this.find(chatId, replyId);
    if (found || !hasAddress(chatId)) return found;
    const current = this.current(chatId);
    const tracker = current?.acceptsReplies ? current : new TurnTracker(this.#page.turn(chatId));
    this.#join(tracker, replyId);
    this.identify(tracker, chatId);
    return tracker;
  }

  #join(tracker: TurnTracker, replyId: string): void {
    tracker.add(replyId);
    this.#byReply.set(replyId, tracker);
  }
}
