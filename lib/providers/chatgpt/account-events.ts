/**
 * Every tab hears the ends and updates of all the account's conversations. A page passes them on to a turn that it
 * knows. Otherwise they can only end a turn that no tab follows any more.
 */
import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { dig, listAt, textAt } from '../shared/json';
import { COMPLETED } from '../shared/outcome';
import type { Connection, TurnHandle } from '../types';
import { LAST_MESSAGE_WAIT_MS, type LiveTurn } from './live-turn';
import { type Message, readMessage } from './message';
import { ASYNC, isBusyStatus, statusOf, UNREAD } from './turn-status';
import type { Turns } from './turns';

/** A steering message is left out: it is the user's own, typed into a running job. */
const UPDATES_WITH_MESSAGES = new Set<unknown>(['add-messages', 'async-task-update-message', 'async-task-completed']);

export class AccountEvents {
  readonly #turns: Turns;
  /** The async status of busy conversations whose turn this page does not know. */
  readonly #busy = new BoundedMap<string, number>(MAX_LIVE_TURNS);

  constructor(turns: Turns) {
    this.#turns = turns;
  }

  /** It also comes for a turn that only started a job, so it ends an unwatched turn only if that is still on its topic. */
  turnComplete(socket: Connection, payload: unknown): void {
    const conversationId = textAt(payload, 'conversation_id') ?? '';
    const messageId = textAt(payload, 'current_message_id');
    const live = this.#turns.of(conversationId);
    if (this.#turns.isFromPreviousTurn(conversationId, messageId)) return;
    if (live) reportOn(socket, live, (turn) => live.completeEventReceived(turn, messageId));
    if (!this.#goesOn(conversationId)) this.#finishUnwatched(socket, conversationId, 'topic');
  }

  update(socket: Connection, payload: unknown): void {
    const conversationId = textAt(payload, 'conversation_id');
    if (!conversationId) return;
    const type = textAt(payload, 'update_type');
    const content = dig(payload, 'update_content');
    if (UPDATES_WITH_MESSAGES.has(type)) {
      const single = dig(content, 'message');
      this.#addMessages(socket, conversationId, single ? [single] : listAt(content, 'messages'));
    }
    const live = this.#turns.open(conversationId);
    if (type === 'async-task-completed') {
      if (live) reportOn(socket, live, (turn) => live.jobEnded(turn));
      else {
        this.#busy.delete(conversationId);
        this.#finishUnwatched(socket, conversationId);
      }
    } else if (type === 'set-conversation-async-status') {
      const status = dig(content, 'conversation_async_status');
      if (live) reportOn(socket, live, (turn) => live.asyncStatusChanged(turn, status));
      else this.#unknownTurnChanged(socket, conversationId, status);
    }
  }

  /** The page knows a turn of this conversation that may still go on. */
  #follows(conversationId: string): boolean {
    const live = this.#turns.of(conversationId);
    return live !== undefined && (!live.outcome || live.outcome.kind === 'asking');
  }

  #goesOn(conversationId: string): boolean {
    const hasJob = (this.#busy.get(conversationId) ?? ASYNC.streaming) !== ASYNC.streaming;
    return hasJob || this.#follows(conversationId);
  }

  #unknownTurnChanged(socket: Connection, conversationId: string, status: unknown): void {
    const before = this.#busy.get(conversationId);
    if (isBusyStatus(status)) this.#busy.set(conversationId, status);
    if (status !== UNREAD && status !== null) return;
    this.#busy.delete(conversationId);
    // The short reply that starts research ends with this status too.
    if (before === ASYNC.streaming || this.#follows(conversationId)) return;
    this.#finishUnwatched(socket, conversationId, before === undefined ? 'job' : undefined);
  }

  /** It waits here, since a turn that has finished is no longer unwatched, and a failure would not reach it. */
  #finishUnwatched(socket: Connection, conversationId: string, handOffId?: string): void {
    setTimeout(() => {
      if (!this.#goesOn(conversationId)) socket.unwatched(conversationId, handOffId).end(COMPLETED);
    }, LAST_MESSAGE_WAIT_MS);
  }

  /** Messages go to the turn that is open or asking. With no such turn, only an ask or a failure is reported. */
  #addMessages(socket: Connection, conversationId: string, all: unknown[]): void {
    const turns = this.#turns;
    const added = all
      .map((raw) => ({ raw, message: readMessage(raw) }))
      .filter(({ message }) => !turns.isFromPreviousTurn(conversationId, message.id, message.exchangeId));
    const messages = added.map(({ message }) => message);
    if (messages.length === 0) return;
    const known = turns.of(conversationId);
    const status = statusOf(messages, undefined, true);
    const failsKnownTurn = status.kind === 'failed' && known !== undefined && mayBelongTo(known, messages);
    const continues = this.#follows(conversationId) || failsKnownTurn;
    const live = continues ? known : messages.at(-1)?.ask && turns.join(conversationId);
    if (live) {
      reportOn(socket, live, (turn) => {
        for (const { raw } of added) live.put(turn, raw);
        live.updated(turn);
      });
    } else if (status.kind === 'failed') socket.unwatched(conversationId).end(status);
  }
}

function mayBelongTo(live: LiveTurn, messages: Message[]): boolean {
  return messages.every(({ exchangeId }) => exchangeId === undefined || live.matches([exchangeId]));
}

/** Closing the socket that brought an account-wide event must not break the turn. */
function reportOn(socket: Connection, live: LiveTurn, report: (turn: TurnHandle) => void): void {
  const turn = live.handle.via(socket);
  report(turn);
  if (live.streams.size === 0) turn.release();
}
