import { MAX_IDS, MAX_LISTED_ASKS } from '../messages/limits';
import { type EvidenceSignal, isProvisional } from '../messages/signals';
import type { BreakCause, Evidence } from '../model/observation';
import type { AskReason, FailureReason, Phase } from '../model/vocabulary';
import type { AskOptions, Connection, MaybeId, Outcome, ThreadDetails, TurnHandle } from '../providers/types';
import type { PageConnection, PageContext } from './connection';
import { toId, uniqueId } from './ids';
import type { ThreadRef } from './threads';

/** One place in a signal's ids is kept for the send's own. */
const MAX_ALIASES = MAX_IDS - 1;

/** What all the handles of one turn share. */
interface SharedTurn {
  thread: ThreadRef;
  aliases: string[];
  /** The id is ours: it makes each send a new turn, even where the site reuses its ids. */
  send?: { id: string; phase: Phase };
}

/** Turns an adapter's calls into signals, letting through nothing but ids, enums and numbers. */
export class PageTurn implements TurnHandle {
  readonly #page: PageContext;
  readonly #turn: SharedTurn;
  readonly #connection: PageConnection | undefined;
  readonly #source: 'wire' | 'record';
  #occurredAt: number | undefined;

  static create(
    page: PageContext,
    thread: ThreadRef,
    ids: MaybeId[],
    connection?: PageConnection,
    source: 'wire' | 'record' = 'wire',
  ): PageTurn {
    const handle = new PageTurn(page, { thread, aliases: [] }, connection, source);
    handle.alias(...ids);
    return handle;
  }

  constructor(page: PageContext, turn: SharedTurn, connection: PageConnection | undefined, source: 'wire' | 'record') {
    this.#page = page;
    this.#turn = turn;
    this.#connection = connection;
    this.#source = source;
  }

  /** The thread's id in signals, which may be provisional. */
  get thread(): string {
    return this.#turn.thread.id;
  }

  get threadId(): string | null {
    return isProvisional(this.thread) ? null : this.thread;
  }

  get ids(): readonly string[] {
    return this.#turn.aliases;
  }

  /** False only when both turns have ids and share none. */
  mayBe(other: PageTurn): boolean {
    if (other.#turn === this.#turn) return true;
    const [ours, theirs] = [this.#signalIds(), other.#signalIds()];
    return ours.length === 0 || theirs.length === 0 || ours.some((id) => theirs.includes(id));
  }

  via(connection: Connection): TurnHandle {
    return new PageTurn(this.#page, this.#turn, connection as PageConnection, 'wire');
  }

  recordVia(connection: Connection): TurnHandle {
    return new PageTurn(this.#page, this.#turn, connection as PageConnection, 'record');
  }

  identify(threadId: MaybeId): void {
    if (threadId === this.thread) return;
    const id = toId(threadId);
    if (id === undefined || id === this.thread || isProvisional(id)) return;
    if (isProvisional(this.thread)) {
      this.#page.threads.rename(this.#turn.thread, id);
      return;
    }
    // The address named the wrong thread: withdraw the send from it without an alert, and give it to the right one.
    const { send } = this.#turn;
    if (send) this.stop();
    this.release();
    this.#turn.thread = { id };
    if (send) this.send(send.phase);
  }

  alias(...ids: MaybeId[]): void {
    const { aliases } = this.#turn;
    for (const value of ids) {
      if (aliases.includes(value as string)) continue;
      const id = toId(value);
      if (id === undefined || aliases.includes(id)) continue;
      // The first ids name the turn and the last are in use, so one from the middle is dropped.
      if (aliases.length === MAX_ALIASES) aliases.splice(MAX_ALIASES >> 1, 1);
      aliases.push(id);
    }
  }

  describe(details: ThreadDetails): void {
    this.#page.describe(this.thread, details);
  }

  dated(occurredAt: number | undefined): TurnHandle {
    this.#occurredAt = occurredAt;
    return this;
  }

  send(phase: Phase = 'streaming'): void {
    this.#turn.send = { id: uniqueId(), phase };
    this.#holdAndReport({ kind: 'send', phase });
  }

  busy(phase?: Phase): void {
    this.#holdAndReport({ kind: 'busy', phase });
  }

  progress(phase: Phase = 'streaming', position?: number): void {
    this.#holdAndReport({ kind: 'progress', phase, position });
  }

  handOff(id: string, phase: Phase): void {
    this.#releaseAndReport({ kind: 'hand_off', id: toId(id) ?? 'job', phase });
  }

  release(): void {
    this.#connection?.release(this);
  }

  ask(reason: AskReason, { id, closesOnWork, expiresAt, holdMs }: AskOptions = {}): void {
    this.#report({ kind: 'ask', reason, id: toId(id), closesOnWork, expiresAt, holdMs });
  }

  answer(...askId: [MaybeId?]): void {
    const id = toId(askId[0]);
    // An id that is missing from the traffic must not close every ask.
    if (id !== undefined || askId.length === 0) this.#holdAndReport({ kind: 'answer', id });
  }

  asksListed(openIds: MaybeId[]): void {
    const open = openIds.flatMap((id) => toId(id) ?? []);
    if (open.length <= MAX_LISTED_ASKS) this.#report({ kind: 'asks_listed', open });
  }

  end(outcome: Outcome): void {
    if (outcome.kind === 'completed') this.complete(outcome);
    else if (outcome.kind === 'failed') this.fail(outcome.reason, outcome);
    else if (outcome.kind === 'stopped') this.stop();
    else {
      // The ask goes first, so that the turn never shows as finished.
      this.ask(outcome.reason, { id: outcome.id });
      this.complete();
    }
  }

  complete({ holdMs }: { holdMs?: number } = {}): void {
    this.#releaseAndReport({ kind: 'complete', holdMs });
  }

  fail(reason: FailureReason, { resetAt, graceMs }: { resetAt?: number; graceMs?: number } = {}): void {
    this.#releaseAndReport({ kind: 'fail', reason, resetAt, graceMs });
  }

  stop(): void {
    this.#releaseAndReport({ kind: 'stop' });
  }

  idle(): void {
    this.#releaseAndReport({ kind: 'idle' });
  }

  broke(cause: BreakCause, { graceMs }: { graceMs?: number } = {}): void {
    const hasLeft = cause === 'closed' && this.#connection?.isAborted && this.#page.threads.hasLeft(this.thread);
    this.#releaseAndReport({ kind: 'break', cause: hasLeft ? 'left' : cause, graceMs });
  }

  #holdAndReport(evidence: Evidence): void {
    if (this.#source === 'wire') this.#connection?.hold(this);
    this.#report(evidence);
  }

  #releaseAndReport(evidence: Evidence): void {
    this.release();
    this.#report(evidence);
  }

  #report(evidence: Evidence): void {
    const { thread } = this;
    const connection = this.#connection;
    if (thread === '' || (connection?.hasFaulted && evidence.kind !== 'break')) return;
    const source = this.#source;
    const signal: EvidenceSignal = Object.assign(evidence, { thread, source, ids: this.#signalIds(), at: Date.now() });
    if (source === 'record')
      Object.assign(signal, { requestedAt: connection?.requestedAt, occurredAt: this.#occurredAt });
    if (evidence.kind === 'break' && connection?.shapes.size) signal.shapes = [...connection.shapes];
    if (evidence.kind === 'send') this.#page.threads.noteSend(this.#turn.thread);
    this.#page.outbox.report(signal);
  }

  #signalIds(): string[] {
    const { send, aliases } = this.#turn;
    return send ? [send.id, ...aliases] : [...aliases];
  }
}
