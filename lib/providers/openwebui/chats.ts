import { BoundedMap, BoundedSet } from '../shared/bounded';
import type { Connection, TurnHandle } from '../types';
import { Run } from './run';

const MAX_TRACKED = 1000;

/** A temporary chat's id is `local:` and the socket's id. It has no address, and that id must stay in the tab. */
export function hasAddress(chatId: string): boolean {
  return /^[\w-]+$/.test(chatId) && chatId !== 'local';
}

/** The turns that this tab knows of. Every tab hears the events of all the user's chats. */
export class Chats {
  private readonly byReply = new BoundedMap<string, Run>(MAX_TRACKED);
  private readonly byChat = new BoundedMap<string, Run>(MAX_TRACKED);
  /** Chats whose tasks this tab cannot count, until the server says that the last has exited. */
  readonly active = new BoundedSet<string>(MAX_TRACKED);

  send(connection: Connection, chatId: string | undefined, replyIds: string[]): { run: Run; turn: TurnHandle } {
    const turn = chatId && hasAddress(chatId) ? connection.turn(chatId, ...replyIds) : connection.newChat(...replyIds);
    turn.send();
    const run = new Run(turn);
    for (const replyId of replyIds) this.join(run, replyId);
    this.identify(run, chatId);
    return { run, turn };
  }

  identify(run: Run, chatId: string | undefined): void {
    if (!chatId || run.chatId === chatId) return;
    run.identify(chatId, hasAddress(chatId));
    this.byChat.set(chatId, run);
  }

  current(chatId: string): Run | undefined {
    return this.byChat.get(chatId);
  }

  known(chatId: string, replyId: string): Run | undefined {
    const run = this.byReply.get(replyId);
    // A cloned chat keeps the ids of its messages.
    if (!run || (run.chatId ?? chatId) !== chatId) return undefined;
    this.identify(run, chatId);
    return run;
  }

  /** The run of a reply that is under way, which another tab or device may have sent. */
  working(chatId: string, replyId: string): Run | undefined {
    const known = this.known(chatId, replyId);
    if (known || !hasAddress(chatId)) return known;
    const current = this.current(chatId);
    const run = current?.takesMoreReplies ? current : new Run();
    this.join(run, replyId);
    this.identify(run, chatId);
    return run;
  }

  private join(run: Run, replyId: string): void {
    run.add(replyId);
    this.byReply.set(replyId, run);
  }
}
