import type { AskReason } from '../../../model/vocabulary';
import { BoundedSet } from '../../shared/bounded';
import { OpenItems } from '../../shared/open-items';
import type { Connection, TurnHandle } from '../../types';
import type { Ask } from './protocol';

const MAX_ANSWERED = 200;
/** A status flag comes just before the request that it stands for, and the two are one ask. */
const REQUEST_WAIT_MS = 1000;

export interface AskRequest extends Ask {
  /** The JSON-RPC id, which is unique only on its socket. */
  id: string;
  itemId?: string;
  /** The thread or sub-agent that asks. */
  askedBy: string;
}

/** The open asks of one turn. The server reports each twice: as a request, and as a status flag with no id. */
export class OpenAsks {
  /** By the id that was reported. */
  readonly #open = new OpenItems<string, AskRequest & { socket: Connection }>();
  readonly #answered = new BoundedSet<string>(MAX_ANSWERED);
  #flag: { askedBy: string; isLive: boolean } | undefined;

  get any(): boolean {
    return this.#flag !== undefined || this.#open.size > 0;
  }

  flagged(record: TurnHandle, askedBy: string, reason: AskReason, isLive: boolean): void {
    if (this.any) return;
    this.#flag = { askedBy, isLive };
    record.ask(reason, { holdMs: REQUEST_WAIT_MS });
  }

  add(turn: TurnHandle, socket: Connection, request: AskRequest): void {
    const id = this.#idOf(request, socket);
    this.#open.set(id, { ...request, socket });
    // The server sends an open request again when the page resumes its thread. That is history, like the flag before it.
    const reporter = this.#flag?.isLive === false ? turn.recordVia(socket) : turn.via(socket);
    if (request.blocks) reporter.ask(request.reason, { id, tool: request.tool });
    else if (this.#flag) this.#reportOpen(reporter);
  }

  answered(turn: TurnHandle, socket: Connection, requestId: string): void {
    const found = [...this.#open].find(([, ask]) => ask.id === requestId && ask.socket === socket);
    if (!found) return;
    this.#close(found[0]);
    this.#reportOpen(turn.via(socket));
  }

  closeThoseOf(turn: TurnHandle, threadId: string): void {
    for (const [id, { askedBy }] of this.#open) if (askedBy === threadId) this.#close(id);
    // A list of ids would also close another thread's flag.
    if (this.#open.size > 0 || (this.#flag?.askedBy ?? threadId) === threadId) this.#reportOpen(turn);
  }

  /** The same in every tab. A new socket may number a known request anew, or give a new one a number already used. */
  #idOf({ id, itemId }: AskRequest, socket: Connection): string {
    const resent = [...this.#open].find(([, ask]) => itemId && ask.itemId === itemId && ask.socket !== socket);
    let askId = resent?.[0] ?? `${itemId ?? 'request'}:${id}`;
    while (this.#answered.has(askId)) askId += '+';
    return askId;
  }

  #close(id: string): void {
    this.#open.delete(id);
    this.#answered.add(id);
  }

  #reportOpen(turn: TurnHandle): void {
    this.#flag = undefined;
    turn.asksListed([...this.#open].flatMap(([id, { blocks }]) => (blocks ? id : [])));
  }
}
