/**
 * Batches signals on their way out of the page. Whatever may change a state leaves at once; a stream's progress leaves
 * once a second at most; and news that was already told, such as the same history loaded again, does not leave at all.
 */
import { MAX_SIGNALS_IN_BATCH, MAX_THREADS_PER_TAB } from '../messages/limits';
import type { EvidenceSignal, Signal } from '../messages/signals';
import { BoundedMap, BoundedSet } from '../providers/shared/bounded';

const LAZY_INTERVAL_MS = 1000;
const AT_WORK = new Set<Signal['kind']>(['send', 'busy', 'progress', 'hand_off']);
const ABOUT_ASKS = new Set<Signal['kind']>(['ask', 'answer', 'asks_listed']);
const MAX_TOLD = 60;

interface Trail {
  last: EvidenceSignal;
  /** The last that tells whether the turn goes on. */
  lastOfTurn: EvidenceSignal;
  /** Where `last` is in the queue, until it leaves. */
  queued: { queue: Signal[]; index: number };
  workedAt: number;
  told: Set<string> | null;
}

function continues(earlier: EvidenceSignal, later: EvidenceSignal): boolean {
  return earlier.ids.every((id) => later.ids.includes(id));
}

function supersedes(earlier: EvidenceSignal, later: EvidenceSignal): boolean {
  if (earlier.kind !== later.kind || earlier.source !== later.source || !continues(earlier, later)) return false;
  return earlier.kind !== 'progress' || later.kind !== 'progress' || (earlier.position ?? 0) <= (later.position ?? 0);
}

export class Outbox {
  private queue: Signal[] = [];
  private readonly trails = new BoundedMap<string, Trail>(MAX_THREADS_PER_TAB);
  private sentAt = Number.NEGATIVE_INFINITY;
  private timer: ReturnType<typeof setTimeout> | null = null;
  private isFlushQueued = false;

  /** `annotate` adds bookkeeping about the threads in a batch just before it leaves. */
  constructor(
    private readonly emit: (signals: Signal[]) => void,
    private readonly annotate: (threads: Set<string>) => Signal[],
  ) {}

  report(signal: EvidenceSignal): void {
    const trail = this.trails.get(signal.thread);
    const isRoutine = signal.kind === 'progress' || signal.kind === 'busy';
    if (trail && isRoutine && trail.queued.queue === this.queue && supersedes(trail.last, signal)) {
      this.queue[trail.queued.index] = trail.last = trail.lastOfTurn = signal;
      trail.workedAt = signal.at;
      this.flushWithinInterval(signal.at);
      return;
    }
    if (trail && wasTold(trail, signal)) return;
    const isAtWork = AT_WORK.has(signal.kind);
    const next: Trail = {
      last: signal,
      lastOfTurn: ABOUT_ASKS.has(signal.kind) ? (trail?.lastOfTurn ?? signal) : signal,
      queued: { queue: this.queue, index: this.queue.push(signal) - 1 },
      workedAt: isAtWork ? signal.at : (trail?.workedAt ?? 0),
      told: isAtWork ? null : (trail?.told ?? null),
    };
    this.trails.set(signal.thread, next);
    noteTold(next, signal);
    if (isRoutine && trail && AT_WORK.has(trail.last.kind)) this.flushWithinInterval(signal.at);
    else this.flushSoon();
  }

  /** Queues a signal that is no evidence. */
  note(signal: Signal): void {
    this.queue.push(signal);
    const trail = signal.kind === 'rename' && this.trails.get(signal.thread);
    if (trail) {
      this.trails.delete(signal.thread);
      this.trails.set(signal.to, { ...trail, queued: { queue: [], index: 0 } });
    }
    if (signal.kind === 'describe') this.flushWithinInterval(Date.now());
    else this.flushSoon();
  }

  hasReported(thread: string): boolean {
    return this.trails.has(thread);
  }

  /** The latest signal of each thread whose turn was last heard of as going on. */
  unfinished(): EvidenceSignal[] {
    const latest = [...this.trails].map(([thread, trail]) => ({ ...trail.lastOfTurn, thread }));
    return latest.filter(({ kind }) => AT_WORK.has(kind) || kind === 'marker_on');
  }

  forget(): void {
    this.trails.clear();
  }

  flush(): void {
    if (this.timer !== null) clearTimeout(this.timer);
    this.timer = null;
    this.isFlushQueued = false;
    if (this.queue.length === 0) return;
    const threads = new Set(
      this.queue.flatMap((signal) => ('ids' in signal ? signal.thread : 'to' in signal ? signal.to : [])),
    );
    const signals = [...this.queue, ...this.annotate(threads)];
    this.queue = [];
    this.sentAt = Date.now();
    while (signals.length > 0) this.emit(signals.splice(0, MAX_SIGNALS_IN_BATCH));
  }

  /** After the current chunk's other signals, so that an end and the ask beside it arrive together. */
  private flushSoon(): void {
    if (this.isFlushQueued) return;
    this.isFlushQueued = true;
    queueMicrotask(() => this.flush());
  }

  /** Timers are slow in a hidden tab, so a signal that finds the interval over does not wait for one. */
  private flushWithinInterval(now: number): void {
    const wait = this.sentAt + LAZY_INTERVAL_MS - now;
    if (wait <= 0 || wait > LAZY_INTERVAL_MS) this.flushSoon();
    else this.timer ??= setTimeout(() => this.flush(), wait);
  }
}

function newsOf({ at, requestedAt, ...news }: EvidenceSignal): string {
  return JSON.stringify(news);
}

function isRepeatable({ kind, source }: EvidenceSignal): boolean {
  return (
    !AT_WORK.has(kind) && (source === 'record' || (source === 'wire' && (kind === 'idle' || kind === 'asks_listed')))
  );
}

function wasTold(trail: Trail, signal: EvidenceSignal): boolean {
  return trail.told !== null && isRepeatable(signal) && trail.told.has(newsOf(signal));
}

function noteTold(trail: Trail, signal: EvidenceSignal): void {
  // After an ask, the list that omits it is news again.
  if (signal.kind === 'ask') trail.told = null;
  // A record requested before the latest work may be set aside as stale, so its repeat still counts.
  if (!isRepeatable(signal) || (signal.requestedAt ?? signal.at) < trail.workedAt) return;
  trail.told ??= new BoundedSet(MAX_TOLD);
  trail.told.add(newsOf(signal));
}
