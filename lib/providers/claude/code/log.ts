/** Folds a session's messages, from history or live, into the state of its newest turn. It reports nothing. */
import type { FailureReason } from '../../../model/vocabulary';
import { OpenItems } from '../../shared/open-items';
import { COMPLETED, failed, STOPPED } from '../../shared/outcome';
import type { Activity, Outcome, Page, TurnHandle } from '../../types';
import { COMPLETED_WITH_HOLD } from '../outcomes';
import type { SdkMessage } from './payload';

const WORK = new Set<SdkMessage['kind']>(['prompt', 'work', 'reply', 'ask', 'tasks', 'result']);

type MessageOf<Kind extends SdkMessage['kind']> = Extract<SdkMessage, { kind: Kind }>;

export class SessionLog {
  readonly #newTurn: (id?: string) => TurnHandle;
  turn: TurnHandle;
  open = false;
  /** How the turn ended, once it has. */
  outcome: Outcome | undefined;
  readonly asks = new OpenItems<string, MessageOf<'ask'>>();
  #workActivity: Activity = 'thinking';
  #liveTasks: MessageOf<'tasks'>['live'] = [];
  /** Tasks that an earlier turn left running, such as a development server, do not keep this one open. */
  #olderTasks = new Set<string | undefined>();
  /** The result has come, and only background tasks keep the turn open. */
  #awaitsTasks = false;
  /** The next result is that of a turn which the user interrupted, even if a new prompt comes first. */
  #interrupted = false;
  #error: FailureReason | undefined;
  #limit: MessageOf<'limit'> | undefined;

  constructor(page: Page, threadId: string) {
    this.#newTurn = (id) => page.turn(threadId, id);
    this.turn = this.#newTurn();
  }

  get activity(): Activity {
    return this.#awaitsTasks ? 'background' : this.#workActivity;
  }

  get #hasTasks(): boolean {
    return this.#liveTasks.some((task) => !this.#olderTasks.has(task));
  }

  get #isWorking(): boolean {
    return this.open && !this.#awaitsTasks;
  }

  /** `id` names the message, and with it a turn that the message opens. True if the message is new work. */
  apply(message: SdkMessage, id: string | undefined): boolean {
    if (message.kind === 'prompt') this.#prompt(id);
    else if (message.kind === 'work') this.#work(message, id);
    else if (message.kind === 'reply') this.#reply(message, id);
    else if (message.kind === 'ask') this.#ask(message, id);
    else if (message.kind === 'answer') this.#answer(message);
    else if (message.kind === 'interrupt') this.#interrupt();
    else if (message.kind === 'tasks') this.#tasks(message);
    else if (message.kind === 'limit') this.#limit = message.reached ? message : undefined;
    else if (message.kind === 'result') this.#result(message);
    return this.open && WORK.has(message.kind);
  }

  end(outcome: Outcome): void {
    this.open = false;
    this.#awaitsTasks = false;
    this.outcome = outcome;
    this.asks.clear();
  }

  #begin(id: string | undefined): void {
    this.turn = this.#newTurn(id);
    this.open = true;
    this.outcome = undefined;
    this.#error = undefined;
    this.#workActivity = 'thinking';
  }

  /** A prompt that is queued behind a running turn joins it, so that the turn's asks stay open. */
  #prompt(id: string | undefined): void {
    if (!this.#isWorking) this.#olderTasks = new Set(this.#liveTasks);
    if (this.open) this.turn.alias(id);
    else this.#begin(id);
    this.#awaitsTasks = false;
  }

  #work({ activity, finishedCalls }: MessageOf<'work'>, id: string | undefined): void {
    if (this.outcome === COMPLETED_WITH_HOLD && id) this.#begin(id);
    this.#workActivity = activity;
    for (const [askId, { callId }] of this.asks) if (callId && finishedCalls?.includes(callId)) this.asks.delete(askId);
  }

  #reply({ error, activity }: MessageOf<'reply'>, id: string | undefined): void {
    if (!this.open && this.#interrupted) return;
    if (!this.open) this.#begin(id);
    this.#awaitsTasks = false;
    this.#workActivity = activity;
    this.#error = error;
  }

  #ask(ask: MessageOf<'ask'>, id: string | undefined): void {
    if (!this.open && this.#interrupted) return;
    if (!this.open) this.#begin(id ?? ask.id);
    this.asks.set(ask.id, ask);
  }

  #answer({ id, interrupts }: MessageOf<'answer'>): void {
    this.asks.delete(id ?? '');
    if (interrupts) this.#interrupt();
  }

  #interrupt(): void {
    this.#interrupted ||= this.#isWorking;
    if (this.open || !this.outcome) this.end(STOPPED);
  }

  #tasks({ live }: MessageOf<'tasks'>): void {
    this.#liveTasks = live;
    if (!this.#hasTasks && this.#awaitsTasks) this.end(COMPLETED_WITH_HOLD);
  }

  #result({ isError, aborted, reason, moreQueued }: MessageOf<'result'>): void {
    const interrupted = this.#interrupted;
    const error = this.#error;
    const limit = this.#limit;
    this.#interrupted = false;
    this.#error = undefined;
    const isOver = !this.open && this.outcome !== undefined;
    if (isOver || moreQueued || (interrupted && isError)) return;
    if (aborted) this.end(STOPPED);
    else if (isError) {
      const cause = error ?? reason ?? (limit ? 'rate_limit' : 'execution');
      this.end(failed(cause, cause === 'rate_limit' ? { resetAt: limit?.resetAt } : {}));
    } else if (this.#hasTasks) this.#awaitsTasks = true;
    else this.end(COMPLETED);
  }
}
