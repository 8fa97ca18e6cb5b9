/** Nothing about a thread is kept for more than seven days. */
import type { Clock } from './clock';
import type { Store } from './platform';
import type { Stored } from './storage/values';
import type { ThreadTable } from './thread-table';

export const RETENTION_MS = 7 * 24 * 60 * 60_000;
const SWEEP_EVERY_MS = 60 * 60_000;

export class Retention {
  constructor(
    private readonly threads: ThreadTable,
    private readonly clock: Clock,
    private readonly store: Pick<Store, 'sweep'>,
    /** When old records were last removed; null while nothing is stored. */
    private readonly sweptAt: Stored<number | null>,
  ) {}

  get nextSweepAt(): number | null {
    return this.sweptAt.value === null ? null : this.sweptAt.value + SWEEP_EVERY_MS;
  }

  get isSweepDue(): boolean {
    return this.sweptAt.value !== null && Math.abs(this.clock.now - this.sweptAt.value) >= SWEEP_EVERY_MS;
  }

  /** The sweeps begin with the first thread. */
  schedule(): void {
    if (this.threads.assessments.size > 0) this.sweptAt.value ??= this.clock.now;
  }

  /** Returns the origins that still have a thread, or null if the database failed. */
  async sweep(): Promise<Set<string> | null> {
    const { threads, clock, sweptAt } = this;
    const cutoff = clock.now - RETENTION_MS;
    for (const record of threads.all()) if (record.observedAt < cutoff) threads.remove(record.key);
    clock.dropGapsBefore(cutoff);
    const left = await this.store.sweep(cutoff);
    sweptAt.value = left?.isEmpty && threads.assessments.size === 0 ? null : clock.now;
    return left && new Set([...left.origins, ...threads.all().map(({ origin }) => origin)]);
  }
}
