/** One Claude Code session: what the page posts to it, its history and its live events. */
import { BoundedSet } from '../../shared/bounded';
import { dig, listAt, textAt, timeAt } from '../../shared/json';
import type { Connection, TurnHandle } from '../../types';
import { Subscriptions } from '../subscription';
import { announce, type Verdict } from '../verdict';
import { SessionLog } from './log';
import { BOOKKEEPING, type Control, type Fact, readPayload, SILENT_WORK } from './payload';

const MAX_POSTS = 64;

export class Session {
  readonly log: SessionLog;
  readonly streams = new Subscriptions(() => (this.log.open ? this.log.turn : undefined));
  /** What was taken in when it was posted. It comes again as an event, perhaps after the next turn has begun. */
  private readonly posted = new BoundedSet<string | undefined>(MAX_POSTS);
  /** A turn was posted whose prompt history has yet to show, so all that it does show is older. */
  private awaitedPrompt: string | undefined;
  private lastSequence = 0;

  constructor(readonly threadId: string) {
    this.log = new SessionLog(threadId);
  }

  /** Returns what to call if the prompt is refused, unless it only joins the queue of a running turn. */
  prompt(post: Connection, id: string | undefined): ((verdict: Verdict) => void) | undefined {
    const isQueued = this.log.open && this.streams.any;
    if (id) this.posted.add(id);
    this.log.take({ kind: 'prompt' }, id);
    if (isQueued) return undefined;
    this.awaitedPrompt = id;
    const turn = this.log.turn.on(post);
    turn.send(this.log.phase);
    turn.release();
    this.streams.hold();
    return (verdict) => {
      this.posted.delete(id);
      this.awaitedPrompt = undefined;
      this.log.end(verdict);
      announce(turn, verdict);
    };
  }

  control(post: Connection, fact: Control): void {
    if (fact.id) this.posted.add(fact.id);
    this.report(post, fact, undefined);
    this.log.turn.on(post).release();
  }

  /** `envelope` holds the payload, and a sequence number unless the event is ephemeral. */
  event(stream: Connection, envelope: unknown): void {
    if (!this.isNew(envelope)) return;
    const fact = this.factIn(envelope);
    if (fact) this.report(stream, fact, idOf(envelope));
    else stream.unrecognised(dig(envelope, 'payload'));
  }

  history(exchange: Connection, page: unknown): void {
    const listed = listAt(page, 'data');
    const events = listed.toSorted((one, other) => sequenceOf(one) - sequenceOf(other));
    const asked = [...this.log.asks.keys()];
    const before = this.lastSequence;
    for (const envelope of events.filter((event) => this.isNew(event))) {
      const fact = this.factIn(envelope);
      if (fact && !this.awaitedPrompt) this.log.take(fact, idOf(envelope));
    }
    // An oldest-first page that others follow stops in the middle of some old turn.
    const isPartial = dig(page, 'next_cursor') && sequenceOf(listed[0]) < sequenceOf(listed.at(-1));
    if (isPartial || this.lastSequence === before || this.awaitedPrompt) return;
    const turn = this.log.turn.recordOn(exchange).dated(timeAt(events.at(-1), 'created_at'));
    if (this.log.open && this.log.asks.size === 0) turn.busy(this.log.phase);
    this.reportAsks(turn, asked);
    turn.asksListed([...this.log.asks.keys()]);
    if (this.log.verdict) announce(turn, this.log.verdict);
  }

  private isNew(envelope: unknown): boolean {
    const sequence = sequenceOf(envelope);
    if (sequence > 0 && sequence <= this.lastSequence) return false;
    this.lastSequence = Math.max(sequence, this.lastSequence);
    return true;
  }

  private factIn(envelope: unknown): Fact | undefined {
    const id = idOf(envelope);
    const fact = readPayload(dig(envelope, 'payload'), dig(envelope, 'source'));
    if ((fact?.kind === 'interrupt' || fact?.kind === 'answer') && this.posted.has(fact.id)) return BOOKKEEPING;
    if (!this.posted.has(id)) return fact;
    if (id === this.awaitedPrompt) this.awaitedPrompt = undefined;
    return this.log.open ? SILENT_WORK : { kind: 'prompt' };
  }

  private report(connection: Connection, fact: Fact, id: string | undefined): void {
    const { log } = this;
    const asked = [...log.asks.keys()];
    const before = log.verdict;
    const isWork = log.take(fact, id);
    const turn = log.turn.on(connection);
    if (isWork) turn.progress(log.phase);
    this.reportAsks(turn, asked);
    if (log.verdict && log.verdict !== before) {
      this.awaitedPrompt = undefined;
      announce(turn, log.verdict);
    }
  }

  private reportAsks(turn: TurnHandle, asked: string[]): void {
    for (const [id, { reason }] of this.log.asks) if (!asked.includes(id)) turn.ask(reason, { id });
    for (const id of asked) if (!this.log.asks.has(id)) turn.answer(id);
  }
}

function sequenceOf(envelope: unknown): number {
  return Number(dig(envelope, 'sequence_num')) || 0;
}

function idOf(envelope: unknown): string | undefined {
  return textAt(envelope, 'payload', 'uuid') ?? textAt(envelope, 'event_id');
}
