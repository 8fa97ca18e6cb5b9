import { MAX_IDS, MAX_LISTED_ASKS } from '../messages/limits';
import { type EvidenceSignal, isAddressId, isProvisional } from '../messages/signals';
import type { BreakCause, Evidence, Provenance } from '../model/observation';
import type { AskReason, FailureReason, Phase, WorkDetail } from '../model/vocabulary';
import type { Activity, AskOptions, Connection, MaybeId, Outcome, ThreadDetails, TurnHandle } from '../providers/types';
import type { PageConnection, PageContext } from './connection';
import { toId, uniqueId } from './ids';
import { safely } from './safely';
import type { ThreadRef } from './threads';

/** One place in a signal's ids is kept for the send's own. */
const MAX_ALIASES = MAX_IDS - 1;

/** How long a send on a doubtful thread waits to be named: from the send, and from its first progress. */
const NAMING_MS = { send: 10_000, progress: 1000 };

const ACTIVITIES: Record<Activity, { phase: Phase; detail?: WorkDetail }> = {
  streaming: { phase: 'streaming' },
  thinking: { phase: 'thinking' },
  reasoning: { phase: 'thinking', detail: 'thinking' },
  using_tools: { phase: 'thinking', detail: 'using_tools' },
  retrying: { phase: 'thinking', detail: 'retrying' },
  background: { phase: 'background', detail: 'background' },
};

interface TurnTarget {
  thread: ThreadRef;
  /** The thread comes from the page's address, and the traffic may yet name another. */
  isGuess?: boolean;
  unwatched?: Pick<Provenance, 'ifUnwatched' | 'afterHandOff'>;
}

/** What all the handles of one turn share. */
interface SharedTurn extends TurnTarget {
  aliases: string[];
  /** The id is ours: it makes each send a new turn, even where the site reuses its ids. */
  send?: { id: string; phase: Phase };
  /** A send would end the open turn of a guessed thread, so it waits here until the guess is confirmed. */
  deferred?: { send: EvidenceSignal; work?: EvidenceSignal; until: number };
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
    target: TurnTarget,
    ids: MaybeId[],
    connection?: PageConnection,
    source: 'wire' | 'record' = 'wire',
  ): PageTurn {
    const handle = new PageTurn(page, { ...target, aliases: [] }, connection, source);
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
    const turn = this.#turn;
    const id = threadId === this.thread ? this.thread : toId(threadId);
    if (id === undefined || isProvisional(id)) return;
    turn.isGuess = false;
    if (id === this.thread) this.#reportDeferred();
    else if (isProvisional(this.thread) || isAddressId(this.thread)) this.#page.threads.rename(turn.thread, id);
    else this.#moveTo(id);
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

  send(activity: Activity = 'streaming'): void {
    const { phase } = ACTIVITIES[activity];
    this.#turn.send = { id: uniqueId(), phase };
    this.#holdAndReport({ kind: 'send', phase });
  }

  busy(activity?: Activity): void {
    this.#holdAndReport({ kind: 'busy', ...(activity && ACTIVITIES[activity]) });
  }

  progress(activity: Activity = 'streaming', position?: number): void {
    const { phase, detail } = ACTIVITIES[activity];
    this.#holdAndReport({ kind: 'progress', phase, position, detail });
  }

  handOff(id: string, phase: Phase): void {
    this.#releaseAndReport({ kind: 'hand_off', id: toId(id) ?? 'job', phase });
  }

  release(): void {
    this.#connection?.release(this);
  }

  ask(reason: AskReason, { id, tool, closesOnWork, expiresAt, holdMs, atLoad }: AskOptions = {}): void {
    const askId = toId(id);
    if (this.#source === 'record' && this.#connection?.isReload) atLoad ??= false;
    this.#report({ kind: 'ask', reason, id: askId, closesOnWork, expiresAt, holdMs, atLoad });
    this.#page.describe(this.thread, { askingTool: { askId, name: typeof tool === 'string' ? tool : '' } });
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
      this.ask(outcome.reason, { id: outcome.id, tool: outcome.tool });
      this.complete();
    }
  }

  complete({ holdMs, truncated }: { holdMs?: number; truncated?: boolean } = {}): void {
    this.#releaseAndReport({ kind: 'complete', holdMs, truncated });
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

  /** The address named the wrong thread. */
  #moveTo(id: string): void {
    const turn = this.#turn;
    const { send, deferred } = turn;
    // A send that was already reported is withdrawn by a Stop, which raises no alert.
    if (send && !deferred) this.stop();
    for (const holder of this.#page.holders) holder.release(this);
    turn.thread = { id };
    if (deferred) {
      this.#connection?.hold(this);
      this.#reportDeferred();
    } else if (send) this.send(send.phase);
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
    const { unwatched } = this.#turn;
    if (unwatched) this.#page.outbox.note({ ...signal, ...unwatched });
    else if (!this.#defer(signal)) this.#emit(signal);
  }

  #emit(signal: EvidenceSignal): void {
    const { site, threads, outbox } = this.#page;
    threads.noteThread(signal.thread);
    if (signal.kind === 'send') threads.noteSend(this.#turn.thread);
    if (site.outlivesTab?.(signal.thread)) signal.outlivesTab = true;
    outbox.report(signal);
  }

  /** False when the signal is to leave now, after any that were waiting. */
  #defer(signal: EvidenceSignal): boolean {
    const turn = this.#turn;
    const { kind, at } = signal;
    if (turn.deferred && (kind === 'busy' || kind === 'progress') && at < turn.deferred.until) {
      if (kind === 'progress' && turn.deferred.work?.kind !== 'progress') this.#deferFor(NAMING_MS.progress);
      if (kind === 'progress' || !turn.deferred.work) turn.deferred.work = signal;
      return true;
    }
    this.#reportDeferred();
    if (kind !== 'send' || !turn.isGuess || !this.#page.outbox.isLive(this.thread)) return false;
    turn.deferred = { send: signal, until: 0 };
    this.#deferFor(NAMING_MS.send);
    return true;
  }

  #deferFor(delay: number): void {
    const { deferred } = this.#turn;
    if (deferred) deferred.until = Date.now() + delay;
    setTimeout(() => safely(() => this.#turn.deferred === deferred && this.#reportDeferred()), delay);
  }

  #reportDeferred(): void {
    const { deferred } = this.#turn;
    if (!deferred) return;
    this.#turn.deferred = undefined;
    for (const signal of [deferred.send, deferred.work]) if (signal) this.#emit({ ...signal, thread: this.thread });
  }

  #signalIds(): string[] {
    const { send, aliases } = this.#turn;
    return send ? [send.id, ...aliases] : [...aliases];
  }
}
