/** Folds a session's messages, from history or live, into where its newest turn stands. It reports nothing. */
import type { AskReason, FailureReason, Phase } from '../../../model/vocabulary';
import { BoundedMap } from '../../shared/bounded';
import { FollowedTurn } from '../subscription';
import { FINISHED, FINISHED_UNLESS_WOKEN, failed, STOPPED, type Verdict } from '../verdict';
import type { Fact } from './payload';

const MAX_ASKS = 50;
const WORK = new Set<Fact['kind']>(['prompt', 'work', 'reply', 'ask', 'tasks', 'result']);

type FactOf<Kind extends Fact['kind']> = Extract<Fact, { kind: Kind }>;

export class SessionLog {
  turn: FollowedTurn;
  open = false;
  /** How the turn ended, once it has. */
  verdict: Verdict | undefined;
  readonly asks = new BoundedMap<string, { reason: AskReason; callId: string | undefined }>(MAX_ASKS);
  private workPhase: Phase = 'thinking';
  private liveTasks: FactOf<'tasks'>['live'] = [];
  /** Tasks that an earlier turn left running, such as a development server, do not keep this one open. */
  private olderTasks = new Set<string | undefined>();
  /** The result has come, and only background tasks keep the turn open. */
  private awaitsTasks = false;
  /** The next result is that of a turn which the user interrupted, even if a new prompt comes first. */
  private interrupted = false;
  private error: FailureReason | undefined;
  private limit: FactOf<'limit'> | undefined;

  constructor(private readonly threadId: string) {
    this.turn = new FollowedTurn(threadId);
  }

  get phase(): Phase {
    return this.awaitsTasks ? 'background' : this.workPhase;
  }

  private get hasTasks(): boolean {
    return this.liveTasks.some((task) => !this.olderTasks.has(task));
  }

  private get isWorking(): boolean {
    return this.open && !this.awaitsTasks;
  }

  /** `id` names the message, and with it a turn that the message opens. True if the fact is new work. */
  take(fact: Fact, id: string | undefined): boolean {
    if (fact.kind === 'prompt') this.prompt(id);
    else if (fact.kind === 'work') this.work(fact, id);
    else if (fact.kind === 'reply') this.reply(fact, id);
    else if (fact.kind === 'ask') this.ask(fact, id);
    else if (fact.kind === 'answer') this.answer(fact);
    else if (fact.kind === 'interrupt') this.interrupt();
    else if (fact.kind === 'tasks') this.tasks(fact);
    else if (fact.kind === 'limit') this.limit = fact.reached ? fact : undefined;
    else if (fact.kind === 'result') this.result(fact);
    return this.open && WORK.has(fact.kind);
  }

  end(verdict: Verdict): void {
    this.open = false;
    this.awaitsTasks = false;
    this.verdict = verdict;
    this.asks.clear();
  }

  private begin(id: string | undefined): void {
    this.turn = new FollowedTurn(this.threadId, id);
    this.open = true;
    this.verdict = undefined;
    this.error = undefined;
    this.workPhase = 'thinking';
  }

  /** A prompt that is queued behind a running turn joins it, so that the turn's asks stay open. */
  private prompt(id: string | undefined): void {
    if (!this.isWorking) this.olderTasks = new Set(this.liveTasks);
    if (this.open) this.turn.alias(id);
    else this.begin(id);
    this.awaitsTasks = false;
  }

  private work({ phase, finishedCalls }: FactOf<'work'>, id: string | undefined): void {
    if (this.verdict === FINISHED_UNLESS_WOKEN && id) this.begin(id);
    this.workPhase = phase;
    for (const [askId, { callId }] of this.asks) if (callId && finishedCalls?.includes(callId)) this.asks.delete(askId);
  }

  private reply({ error }: FactOf<'reply'>, id: string | undefined): void {
    if (!this.open && this.interrupted) return;
    if (!this.open) this.begin(id);
    this.awaitsTasks = false;
    this.workPhase = 'thinking';
    this.error = error;
  }

  private ask({ id: askId, reason, callId }: FactOf<'ask'>, id: string | undefined): void {
    if (!this.open && this.interrupted) return;
    if (!this.open) this.begin(id ?? askId);
    this.asks.set(askId, { reason, callId });
  }

  private answer({ id, interrupts }: FactOf<'answer'>): void {
    this.asks.delete(id ?? '');
    if (interrupts) this.interrupt();
  }

  private interrupt(): void {
    this.interrupted ||= this.isWorking;
    if (this.open || !this.verdict) this.end(STOPPED);
  }

  private tasks({ live }: FactOf<'tasks'>): void {
    this.liveTasks = live;
    if (!this.hasTasks && this.awaitsTasks) this.end(FINISHED_UNLESS_WOKEN);
  }

  private result({ isError, aborted, reason, moreQueued }: FactOf<'result'>): void {
    const { interrupted, error, limit } = this;
    this.interrupted = false;
    this.error = undefined;
    const isOver = !this.open && this.verdict !== undefined;
    if (isOver || moreQueued || (interrupted && isError)) return;
    if (aborted) this.end(STOPPED);
    else if (isError) {
      const cause = error ?? reason ?? (limit ? 'rate_limit' : 'execution');
      this.end(failed(cause, cause === 'rate_limit' ? { resetAt: limit?.resetAt } : {}));
    } else if (this.hasTasks) this.awaitsTasks = true;
    else this.end(FINISHED);
  }
}
