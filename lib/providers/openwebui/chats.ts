import { BoundedMap, BoundedSet, MAX_LIVE_TURNS } from '../shared/bounded';
import type { Connection, Page } from '../types';
import { hasAddress } from './site';
import { SubAgents } from './sub-agents';
import { TurnTracker } from './tracker';

const isLive = (tracker: TurnTracker): boolean => !tracker.isEnded;

/** The turns that this tab knows of. Every tab receives the events of all the user's chats. */
export class Chats {
  readonly subAgents = new SubAgents();
  /** Larger, as a turn has a reply for each model. */
  readonly #byReply = new BoundedMap<string, TurnTracker>(4 * MAX_LIVE_TURNS, { isLive });
  readonly #byChat = new BoundedMap<string, TurnTracker>(MAX_LIVE_TURNS, {
    isLive,
    onOverflow: (tracker) => tracker.turn.broke('over_limit'),
  });
  /** Chats whose tasks this tab cannot count, until the server says that the last has exited. */
  readonly #active = new BoundedSet<string>(MAX_LIVE_TURNS);
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  send(connection: Connection, chatId: string | undefined, replyIds: string[]): TurnTracker {
    const turn = chatId && hasAddress(chatId) ? connection.turn(chatId, ...replyIds) : connection.newChat(...replyIds);
    turn.send();
    const tracker = new TurnTracker(turn, this.subAgents, true);
    for (const replyId of replyIds) this.#join(tracker, replyId);
    this.identify(tracker, chatId);
    return tracker;
  }

  identify(tracker: TurnTracker, chatId: string | undefined): void {
    if (!chatId || tracker.chatId === chatId) return;
    tracker.chatId = chatId;
    if (hasAddress(chatId)) tracker.turn.identify(chatId);
    else tracker.turn.describe({ temporary: true });
    const earlier = this.#byChat.get(chatId);
    if (earlier?.isWaitingForSubAgents) earlier.close();
    this.#byChat.set(chatId, tracker);
  }

  isActive(chatId: string): boolean {
    return this.#active.has(chatId);
  }

  expectSeveralReplies(chatId: string): void {
    this.#active.add(chatId);
  }

  /** The chat's first task has started, or its last has exited. Returns the turn that this concerns. */
  setActive(chatId: string, replyId: string, isActive: boolean): TurnTracker | undefined {
    if (isActive) this.#active.add(chatId);
    else this.#active.delete(chatId);
    const isOwn = this.find(chatId, replyId)?.isOwn;
    if (isActive && !isOwn) this.subAgents.onReport(chatId);
    const current = this.current(chatId);
    return isActive && current?.isWaitingForSubAgents ? this.findOrCreate(chatId, replyId) : current;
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
    const tracker = current?.acceptsReplies ? current : new TurnTracker(this.#page.turn(chatId), this.subAgents);
    this.#join(tracker, replyId);
    this.identify(tracker, chatId);
    return tracker;
  }

  #join(tracker: TurnTracker, replyId: string): void {
    tracker.addReply(replyId);
    this.#byReply.set(replyId, tracker);
  }
}
