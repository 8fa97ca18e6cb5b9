/** One Claude Code session: what the page posts to it, its history and its live events. */
import { BoundedSet } from '../../shared/bounded';
import { dig, listAt, textAt, timeAt } from '../../shared/json';
import type { Connection, Outcome, Page, TurnHandle } from '../../types';
import { Subscriptions } from '../subscription';
import { FINAL_QUESTION, type OpenSession } from './list';
import { SessionLog } from './log';
import { BOOKKEEPING, type Control, readPayload, type SdkMessage, SILENT_WORK } from './payload';

const MAX_POSTS = 64;

export class CodeSession implements OpenSession {
  readonly log: SessionLog;
  readonly streams = new Subscriptions(() => (this.log.open ? [this.log.turn] : []));
  /** Ids of messages applied when they were posted. Each comes again as an event, perhaps during the next turn. */
  readonly #posted = new BoundedSet<string | undefined>(MAX_POSTS);
  /** A posted prompt that history does not have yet. Until it does, all history is older than the current turn. */
  #awaitedPrompt: string | undefined;
  #lastSequence = 0;
  /** The list says that the turn ended on a question, and its result is yet to be read. */
  #endsOnQuestion = false;

  constructor(
    page: Page,
    readonly threadId: string,
  ) {
    this.log = new SessionLog(page, threadId);
  }

  /** Returns what to call if the prompt is refused, unless it only joins the queue of a running turn. */
  prompt(post: Connection, id: string | undefined): ((outcome: Outcome) => void) | undefined {
    const isQueued = this.log.open && this.streams.any;
    if (id) this.#posted.add(id);
    this.#endsOnQuestion = false;
    this.log.apply({ kind: 'prompt' }, id);
    if (isQueued) return undefined;
    this.#awaitedPrompt = id;
    const turn = this.log.turn.via(post);
    turn.send(this.log.activity);
    turn.release();
    this.streams.hold();
    return (outcome) => {
      this.#posted.delete(id);
      this.#awaitedPrompt = undefined;
      this.log.end(outcome);
      turn.end(outcome);
    };
  }

  statusChanged(connection: Connection, endsOnQuestion: boolean): void {
    this.#endsOnQuestion = endsOnQuestion;
    this.#reportFinalQuestion(this.log.turn.recordVia(connection));
  }

  control(post: Connection, message: Control): void {
    if (message.id) this.#posted.add(message.id);
    this.#report(post, message, undefined);
    this.log.turn.via(post).release();
  }

  /** `envelope` holds the payload, and a sequence number unless the event is ephemeral. */
  event(stream: Connection, envelope: unknown): void {
    if (!this.#isNew(envelope)) return;
    const message = this.#messageIn(envelope);
    if (message) this.#report(stream, message, idOf(envelope));
    else stream.unrecognised(dig(envelope, 'payload'));
  }

  history(exchange: Connection, page: unknown): void {
    const listed = listAt(page, 'data');
    const events = listed.toSorted((one, other) => sequenceOf(one) - sequenceOf(other));
    const asked = [...this.log.asks.keys()];
    const before = this.#lastSequence;
    for (const envelope of events.filter((event) => this.#isNew(event))) {
      const message = this.#messageIn(envelope);
      if (message && !this.#awaitedPrompt) this.log.apply(message, idOf(envelope));
    }
    // An oldest-first page that others follow stops in the middle of some old turn.
    const isPartial = dig(page, 'next_cursor') && sequenceOf(listed[0]) < sequenceOf(listed.at(-1));
    if (isPartial || this.#lastSequence === before || this.#awaitedPrompt) return;
    const turn = this.log.turn.recordVia(exchange).dated(timeAt(events.at(-1), 'created_at'));
    if (this.log.open && this.log.asks.size === 0) turn.busy(this.log.activity);
    this.#reportAsks(turn, asked);
    // Only the session list says that a finished reply asks something, so history cannot close that.
    turn.asksListed(this.log.outcome?.kind === 'completed' ? [FINAL_QUESTION.id] : [...this.log.asks.keys()]);
    if (!this.log.outcome) return;
    this.#reportFinalQuestion(turn);
    turn.end(this.log.outcome);
    // A turn that only the session list showed running has none of these ids.
    exchange.unwatched(this.threadId).end(this.log.outcome);
  }

  #isNew(envelope: unknown): boolean {
    const sequence = sequenceOf(envelope);
    if (sequence > 0 && sequence <= this.#lastSequence) return false;
    this.#lastSequence = Math.max(sequence, this.#lastSequence);
    return true;
  }

  #messageIn(envelope: unknown): SdkMessage | undefined {
    const id = idOf(envelope);
    const message = readPayload(dig(envelope, 'payload'), dig(envelope, 'source'));
    if ((message?.kind === 'interrupt' || message?.kind === 'answer') && this.#posted.has(message.id))
      return BOOKKEEPING;
    if (!this.#posted.has(id)) return message;
    if (id === this.#awaitedPrompt) this.#awaitedPrompt = undefined;
    return this.log.open ? SILENT_WORK : { kind: 'prompt' };
  }

  #report(connection: Connection, message: SdkMessage, id: string | undefined): void {
    const { log } = this;
    const asked = [...log.asks.keys()];
    const before = log.outcome;
    const isWork = log.apply(message, id);
    const turn = log.turn.via(connection);
    if (isWork) turn.progress(log.activity);
    this.#reportAsks(turn, asked);
    if (log.outcome && log.outcome !== before) {
      this.#awaitedPrompt = undefined;
      this.#reportFinalQuestion(turn);
      turn.end(log.outcome);
    }
  }

  #reportFinalQuestion(turn: TurnHandle): void {
    if (!this.log.outcome) return;
    if (this.#endsOnQuestion && this.log.outcome.kind === 'completed') turn.ask('question', FINAL_QUESTION);
    this.#endsOnQuestion = false;
  }

  #reportAsks(turn: TurnHandle, asked: string[]): void {
    for (const [id, { reason, tool }] of this.log.asks) if (!asked.includes(id)) turn.ask(reason, { id, tool });
    for (const id of asked) if (!this.log.asks.has(id)) turn.answer(id);
  }
}

function sequenceOf(envelope: unknown): number {
  return Number(dig(envelope, 'sequence_num')) || 0;
}

function idOf(envelope: unknown): string | undefined {
  return textAt(envelope, 'payload', 'uuid') ?? textAt(envelope, 'event_id');
}
