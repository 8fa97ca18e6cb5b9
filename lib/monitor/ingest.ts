/** Applies what a source hands in. A page chose every byte of its batch, so a batch reaches only its scope's threads. */
import { type EvidenceSignal, isAddressId, isProvisional, type Signal } from '../messages/signals';
import type { BreakCause, Observation } from '../model/observation';
import type { Settings } from '../settings/settings';
import type { Capacity, Room } from './capacity';
import { CLOCK_SLACK_MS, type Clock } from './clock';
import { move, observe } from './facts';
import {
  blankRecord,
  carriersExcept,
  NO_ORIGIN,
  type Scope,
  type ThreadRecord,
  threadKey,
  withoutText,
} from './record';
import type { Batch, BatchEntry } from './source';
import type { Stored } from './storage/values';
import type { ThreadTable } from './thread-table';

/** A relay may hold a batch through a long freeze, but a time older than this is a wrong one. */
const MAX_SIGNAL_AGE_MS = 7 * 24 * 60 * 60 * 1000;

function toObservation({ thread, shapes, ...evidence }: EvidenceSignal, carrier: string, now: number): Observation {
  const isDated = evidence.at <= now + CLOCK_SLACK_MS && evidence.at > now - MAX_SIGNAL_AGE_MS;
  const at = isDated ? Math.min(evidence.at, now) : now;
  const { requestedAt, occurredAt } = evidence;
  return {
    ...evidence,
    at,
    carrier,
    requestedAt: isDated && requestedAt !== undefined ? Math.min(requestedAt, at) : undefined,
    occurredAt: occurredAt !== undefined && occurredAt <= now ? occurredAt : undefined,
    undated: isDated && (occurredAt ?? 0) <= now + CLOCK_SLACK_MS ? undefined : true,
  };
}

interface OpenBatch extends Batch {
  /** The keys of threads that took this batch before the worker died without acknowledging it. */
  alreadyApplied: Set<string>;
  room: Room;
  keyOf(threadId: string): string;
}

export class Ingest {
  constructor(
    private readonly threads: ThreadTable,
    private readonly clock: Clock,
    private readonly settings: Stored<Settings>,
    private readonly capacity: Capacity,
  ) {}

  async apply(batch: Batch): Promise<void> {
    const open = await this.open(batch);
    for (const entry of batch.entries) {
      const { signal } = entry;
      const record = this.threads.get(open.keyOf(signal.thread));
      if (signal.kind === 'describe') this.describe(record, signal);
      else if (signal.kind === 'rename') this.rename(record, signal.to, open);
      else this.observe(record, { ...entry, signal }, open);
    }
  }

  /** The reporter can no longer say how its turns go on. */
  breakTurns(reporter: string, cause: BreakCause): void {
    for (const { key } of this.threads.carriedBy(reporter)) this.breakTurn(key, reporter, cause);
  }

  breakTurn(key: string, reporter: string, cause: BreakCause, at = this.clock.now): void {
    const record = this.threads.get(key);
    const broken: Observation = { kind: 'break', cause, carrier: reporter, source: 'lifecycle', ids: [], at };
    if (record) this.threads.put(observe(record, broken, this.threads, this.clock));
    this.threads.touch(key);
  }

  /** The reporter will send nothing more. */
  forgetReporter(reporter: string): void {
    for (const record of this.threads.carriedBy(reporter)) {
      this.threads.put({ ...record, carriedBy: carriersExcept(record, reporter) });
    }
  }

  private async open(batch: Batch): Promise<OpenBatch> {
    const { scope, reporter, sequence, entries } = batch;
    const ids = entries.flatMap(({ signal }) =>
      signal.kind === 'rename' ? [signal.thread, signal.to] : signal.thread,
    );
    await this.threads.load(ids.map((id) => threadKey(scope, id)));
    const shared = this.joinSharedThreads(scope, new Set(ids));
    const keyOf = (id: string): string => shared.get(id) ?? threadKey(scope, id);
    const applied = this.threads
      .all()
      .filter(({ carriedBy }) =>
        carriedBy.some((carrier) => carrier.document === reporter && carrier.sequence >= sequence),
      );
    const room = this.capacity.roomFor(scope, reporter);
    return { ...batch, alreadyApplied: new Set(applied.map((record) => record.key)), room, keyOf };
  }

  /**
   * A session that both a tab and an agent report is one thread, under its site. Returns the keys, by thread id, at
   * which a reporter with no origin finds such threads.
   */
  private joinSharedThreads({ provider, origin, incognito }: Scope, ids: Set<string>): Map<string, string> {
    if (incognito) return new Map();
    const named = this.threads
      .all()
      .filter((each) => each.provider === provider && !each.incognito && ids.has(each.threadId));
    const atSites = origin === NO_ORIGIN ? named.filter((each) => each.origin !== NO_ORIGIN) : [];
    for (const record of named.filter((each) => each.origin === NO_ORIGIN)) {
      const site = origin === NO_ORIGIN ? atSites.find((each) => each.threadId === record.threadId)?.origin : origin;
      if (site) move(record, { origin: site, threadId: record.threadId }, this.threads, this.clock);
    }
    return new Map(atSites.map(({ threadId, key }) => [threadId, key]));
  }

  private describe(record: ThreadRecord | undefined, signal: Extract<Signal, { kind: 'describe' }>): void {
    if (!record) return;
    const keepsPath = signal.path === undefined || (record.atAddress && !signal.atAddress);
    const { title = record.title, project, askingTool } = signal;
    const described = {
      ...record,
      ...(!keepsPath && { path: signal.path, atAddress: signal.atAddress }),
      ...(project !== undefined && { project }),
      ...(askingTool && { askingTool }),
      title,
      temporary: signal.temporary === true || record.temporary,
    };
    const allowed = this.settings.value.titles && !described.temporary ? described : withoutText(described);
    if (JSON.stringify(allowed) !== JSON.stringify(record)) this.threads.put(allowed);
  }

  private rename(record: ThreadRecord | undefined, to: string, { scope, alreadyApplied }: OpenBatch): void {
    if (!record || !(isProvisional(record.threadId) || isAddressId(record.threadId)) || isProvisional(to)) return;
    if (to === record.threadId) return;
    if (alreadyApplied.has(threadKey(scope, to))) this.threads.remove(record.key);
    else move(record, { origin: record.origin, threadId: to }, this.threads, this.clock);
  }

  private observe(
    known: ThreadRecord | undefined,
    entry: BatchEntry & { signal: EvidenceSignal },
    batch: OpenBatch,
  ): void {
    const { signal, isOpen, path = '/' } = entry;
    const { reporter, sequence } = batch;
    const before = known ?? blankRecord(batch.scope, signal.thread, path);
    if (batch.alreadyApplied.has(before.key)) return;
    const after = observe(before, toObservation(signal, reporter, this.clock.now), this.threads, this.clock);
    if (after.facts === before.facts && !(known && signal.shapes)) {
      // Evidence that found no turn is kept for the one that may be in a record which could not be read.
      if (known || (after !== before && this.threads.isUnread(after.key))) this.threads.put(after);
      return;
    }
    // History with no open ask, such as a list of old tasks, makes a row only for a thread that is open.
    const { turn } = after.facts;
    const isOnlyHistory = !turn?.seenRunning && turn?.asks.length === 0;
    if (!known && isOnlyHistory && !isOpen) return;
    const others = carriersExcept(after, reporter);
    const carriedBy = isOnlyHistory ? others : [...others, { document: reporter, sequence }];
    const record = { ...after, shapes: signal.shapes ?? after.shapes, carriedBy };
    if (batch.room.admit(record, isOpen)) this.threads.put(record);
  }
}
