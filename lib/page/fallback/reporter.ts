/** Reports a turn that is read below the adapter. Until the turn is opened, what a protocol says waits here. */
import { MAX_IDS } from '../../messages/limits';
import { type EvidenceSignal, isAddressId, isProvisional, type Level, type OutlineEntry } from '../../messages/signals';
import type { Evidence } from '../../model/observation';
import type { MaybeId, TurnHandle } from '../../providers/types';
import type { PageContext } from '../connection';
import { toId, uniqueId } from '../ids';
import type { ThreadRef } from '../threads';
import { PageTurn } from '../turn-handle';

type Report = (turn: TurnHandle) => void;

export class Reporter {
  readonly #page: PageContext;
  #ownId = uniqueId();
  readonly #waiting: Report[] = [];
  #ids = [this.#ownId];
  #open: { thread: ThreadRef; turn: TurnHandle } | undefined;

  constructor(page: PageContext) {
    this.#page = page;
  }

  /** Undefined until the turn is open. */
  get thread(): string | undefined {
    return this.#open?.thread.id;
  }

  owns({ ids }: EvidenceSignal): boolean {
    return ids.includes(this.#ownId);
  }

  /** Opens the turn, dated by the user's send. `namedId` is a thread id that a protocol gave. */
  open(addressed: ThreadRef, sentAt: number, namedId?: MaybeId): void {
    const { threads } = this.#page;
    const id = toId(namedId) ?? addressed.id;
    if (id !== addressed.id && isAddressId(addressed.id)) threads.rename(addressed, id);
    const thread = id === addressed.id ? addressed : { id };
    if (addressed.id === threads.shown) threads.noteSend(thread);
    this.#reportOn(thread);
    this.inferred({ kind: 'send', phase: 'streaming' }, sentAt);
    this.#flush();
  }

  /** Opens another turn on the same thread, as for a retry: a failure is final for its turn. */
  reopen(): void {
    if (!this.#open) return;
    this.#ownId = uniqueId();
    this.#ids = [this.#ownId];
    this.open(this.#open.thread, Date.now());
  }

  /** A protocol names a generic site's thread. On any other site, thread ids are the adapter's. */
  identify(threadId: MaybeId): void {
    this.explicit(() => {
      const id = toId(threadId);
      const thread = this.#open?.thread;
      if (!thread || id === undefined || id === thread.id || this.#page.site.kind !== 'generic') return;
      if (isAddressId(thread.id)) this.#page.threads.rename(thread, id);
      else {
        this.inferred({ kind: 'stop' });
        this.open(thread, Date.now(), id);
      }
    });
  }

  /** The adapter has reported on this turn, so its thread and its ids hold from here on. */
  adopt({ thread, ids }: EvidenceSignal): void {
    const ours = this.#open?.thread;
    if (ours && ours.id !== thread) {
      if (isProvisional(ours.id) && !isProvisional(thread)) this.#page.threads.rename(ours, thread);
      else this.inferred({ kind: 'stop' });
    }
    this.#ids = [...ids.slice(0, MAX_IDS / 2), this.#ownId];
    this.#reportOn({ id: thread });
  }

  renamed(from: string, to: string): void {
    if (this.#open?.thread.id === from) this.#open.thread.id = to;
  }

  /** What a protocol or a status says. */
  explicit(report: Report): void {
    this.#waiting.push(report);
    this.#flush();
  }

  /** What sizes and times suggest. */
  inferred(evidence: Evidence, at = Date.now()): void {
    const { thread } = this;
    if (thread !== undefined)
      this.#page.outbox.report({ ...evidence, thread, source: 'heuristic', ids: this.#ids, at });
  }

  level(level: Level, outline?: OutlineEntry[]): void {
    const { thread } = this;
    if (thread !== undefined) this.#page.outbox.note({ kind: 'level', thread, level, outline });
  }

  #reportOn(thread: ThreadRef): void {
    this.#open = { thread, turn: PageTurn.create(this.#page, { thread }, this.#ids) };
  }

  #flush(): void {
    while (this.#open && this.#waiting.length > 0) this.#waiting.shift()?.(this.#open.turn);
  }
}
