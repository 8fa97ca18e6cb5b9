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

  async sweepIfDue(): Promise<void> {
    const { threads, clock, sweptAt } = this;
    if (!this.isSweepDue) return;
    const cutoff = clock.now - RETENTION_MS;
    for (const record of threads.all()) if (record.observedAt < cutoff) threads.remove(record.key);
    clock.dropGapsBefore(cutoff);
    const holdsMore = await this.store.sweep(cutoff);
    sweptAt.value = holdsMore || threads.assessments.size > 0 ? clock.now : null;
  }
}
