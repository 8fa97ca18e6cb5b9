/**
 * Batches signals on their way out of the page. Whatever may change a state leaves at once; a stream's progress leaves
 * once a second at most; and a repeat, such as the same history loaded again, is dropped.
 */
import { MAX_SIGNALS_IN_BATCH, MAX_THREADS_PER_TAB } from '../messages/limits';
import type { EvidenceSignal, PageSignal, Signal } from '../messages/signals';
import { BoundedMap, BoundedSet } from '../providers/shared/bounded';

const PROGRESS_INTERVAL_MS = 1000;
const WORK_KINDS = new Set<Signal['kind']>(['send', 'busy', 'progress', 'hand_off']);
const ASK_KINDS = new Set<Signal['kind']>(['ask', 'answer', 'asks_listed']);
const MAX_REMEMBERED = 60;

interface ThreadLog {
  last: EvidenceSignal;
  /** The last that says whether the turn goes on. */
  lastOfTurn: EvidenceSignal;
  /** Where `last` is in the queue, until it leaves. */
  queued: { queue: PageSignal[]; index: number };
  workedAt: number;
  askedAt: number;
  /** The repeatable signals sent since the last work. */
  sent: Set<string> | null;
}

function isUnfinished({ kind }: EvidenceSignal): boolean {
  return WORK_KINDS.has(kind) || kind === 'marker_on';
}

function isLive({ last, lastOfTurn }: ThreadLog): boolean {
  return isUnfinished(lastOfTurn) || last.kind === 'ask';
}

function continues(earlier: EvidenceSignal, later: EvidenceSignal): boolean {
  return earlier.ids.every((id) => later.ids.includes(id));
}

function supersedes(earlier: EvidenceSignal, later: EvidenceSignal): boolean {
  if (earlier.kind !== later.kind || earlier.source !== later.source || !continues(earlier, later)) return false;
  return earlier.kind !== 'progress' || later.kind !== 'progress' || (earlier.position ?? 0) <= (later.position ?? 0);
}

interface OutboxHost {
  emit(signals: PageSignal[]): void;
  /** Sent with each batch that has evidence about the thread. */
  description(thread: string): Signal;
  reported(signal: EvidenceSignal): void;
}

export class Outbox {
  /** Nothing is accepted: the page is unloading, or is not this provider's. */
  isMuted = false;
  #queue: PageSignal[] = [];
  readonly #logs = new BoundedMap<string, ThreadLog>(MAX_THREADS_PER_TAB, {
    isLive,
    onOverflow: ({ lastOfTurn: { ids } }, thread) => {
      this.#queue.push({ kind: 'break', cause: 'over_limit', thread, ids, source: 'lifecycle', at: Date.now() });
    },
  });
  #sentAt = Number.NEGATIVE_INFINITY;
  #timer: ReturnType<typeof setTimeout> | null = null;
  #isFlushQueued = false;
  readonly #host: OutboxHost;

  constructor(host: OutboxHost) {
    this.#host = host;
  }

  report(signal: EvidenceSignal): void {
    if (this.isMuted) return;
    this.#enqueue(signal);
    this.#host.reported(signal);
  }

  #enqueue(signal: EvidenceSignal): void {
    const log = this.#logs.get(signal.thread);
    const isRoutine = signal.kind === 'progress' || signal.kind === 'busy';
    if (log && isRoutine && log.queued.queue === this.#queue && supersedes(log.last, signal)) {
      this.#queue[log.queued.index] = log.last = log.lastOfTurn = signal;
      log.workedAt = signal.at;
      this.#flushWithinInterval(signal.at);
      return;
    }
    if (log && isRepeat(log, signal)) return;
    const isWork = WORK_KINDS.has(signal.kind);
    const next: ThreadLog = {
      last: signal,
      lastOfTurn: ASK_KINDS.has(signal.kind) ? (log?.lastOfTurn ?? signal) : signal,
      queued: { queue: this.#queue, index: this.#queue.push(signal) - 1 },
      workedAt: isWork ? signal.at : (log?.workedAt ?? 0),
      askedAt: signal.kind === 'ask' ? signal.at : (log?.askedAt ?? 0),
      sent: isWork ? null : (log?.sent ?? null),
    };
    this.#logs.set(signal.thread, next);
    rememberSent(next, signal);
    if (isRoutine && log && WORK_KINDS.has(log.last.kind)) this.#flushWithinInterval(signal.at);
    else this.#flushSoon();
  }

  /** Queues a signal that is not logged: bookkeeping, or evidence about a turn that this page does not carry. */
  note(signal: PageSignal): void {
    if (this.isMuted) return;
    this.#queue.push(signal);
    const log = signal.kind === 'rename' && this.#logs.get(signal.thread);
    if (log) {
      this.#logs.delete(signal.thread);
      this.#logs.set(signal.to, { ...log, queued: { queue: [], index: 0 } });
    }
    if (signal.kind === 'describe') this.#flushWithinInterval(Date.now());
    else this.#flushSoon();
  }

  hasReported(thread: string): boolean {
    return this.#logs.has(thread);
  }

  /** The thread's turn was last heard of as going on or asking. */
  isLive(thread: string): boolean {
    const log = this.#logs.get(thread);
    return log !== undefined && isLive(log);
  }

  /** The latest signal of each thread whose turn was last heard of as going on. */
  unfinished(): EvidenceSignal[] {
    const latest = [...this.#logs].map(([thread, log]) => ({ ...log.lastOfTurn, thread }));
    return latest.filter(isUnfinished);
  }

  forget(): void {
    this.#logs.clear();
  }

  flush(): void {
    if (this.#timer !== null) clearTimeout(this.#timer);
    this.#timer = null;
    this.#isFlushQueued = false;
    if (this.#queue.length === 0) return;
    const threads = new Set(this.#queue.flatMap(threadToDescribe));
    const signals = [...this.#queue, ...[...threads].map(this.#host.description)];
    this.#queue = [];
    this.#sentAt = Date.now();
    while (signals.length > 0) this.#host.emit(signals.splice(0, MAX_SIGNALS_IN_BATCH));
  }

  /** After the current chunk's other signals, so that an end and the ask beside it arrive together. */
  #flushSoon(): void {
    if (this.#isFlushQueued) return;
    this.#isFlushQueued = true;
    queueMicrotask(() => this.flush());
  }

  /** Timers are slow in a hidden tab, so a signal that finds the interval over does not wait for one. */
  #flushWithinInterval(now: number): void {
    const wait = this.#sentAt + PROGRESS_INTERVAL_MS - now;
    if (wait <= 0 || wait > PROGRESS_INTERVAL_MS) this.#flushSoon();
    else this.#timer ??= setTimeout(() => this.flush(), wait);
  }
}

function threadToDescribe(signal: PageSignal): string | [] {
  if (signal.kind === 'rename') return signal.to;
  return 'ids' in signal && !signal.ifUnwatched ? signal.thread : [];
}

function fingerprint({ at, requestedAt, ...content }: EvidenceSignal): string {
  return JSON.stringify(content);
}

function isRepeatable({ kind, source }: EvidenceSignal): boolean {
  return (
    !WORK_KINDS.has(kind) && (source === 'record' || (source === 'wire' && (kind === 'idle' || kind === 'asks_listed')))
  );
}

function isRepeat(log: ThreadLog, signal: EvidenceSignal): boolean {
  return log.sent !== null && isRepeatable(signal) && log.sent.has(fingerprint(signal));
}

/** A record requested before the latest work, or a list before the latest ask, may change nothing, so its repeat counts. */
function mayBeStale({ workedAt, askedAt }: ThreadLog, { kind, requestedAt, at }: EvidenceSignal): boolean {
  return (requestedAt ?? at) < (kind === 'asks_listed' ? Math.max(workedAt, askedAt) : workedAt);
}

function rememberSent(log: ThreadLog, signal: EvidenceSignal): void {
  // After an ask, the list that omits it counts again.
  if (signal.kind === 'ask') log.sent = null;
  if (!isRepeatable(signal) || mayBeStale(log, signal)) return;
  log.sent ??= new BoundedSet(MAX_REMEMBERED);
  log.sent.add(fingerprint(signal));
}
