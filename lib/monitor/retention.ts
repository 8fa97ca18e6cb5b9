/** Nothing about a thread is kept for more than seven days. */
import type { World } from './world';

export const RETENTION_MS = 7 * 24 * 60 * 60_000;
const SWEEP_EVERY_MS = 60 * 60_000;

export function nextSweepAt({ kept }: World): number | null {
  return kept.sweptAt === null ? null : kept.sweptAt + SWEEP_EVERY_MS;
}

export async function sweepIfDue(world: World): Promise<void> {
  const { now, kept, threads } = world;
  if (kept.sweptAt === null || Math.abs(now - kept.sweptAt) < SWEEP_EVERY_MS) return;
  const cutoff = now - RETENTION_MS;
  for (const record of [...threads.all()]) {
    if (record.observedAt < cutoff) threads.remove(record.key);
  }
  kept.gaps = kept.gaps.filter((gap) => (gap.endedAt ?? now) >= cutoff);
  const holdsMore = await world.platform.store.sweep(cutoff);
  kept.sweptAt = holdsMore || threads.standings.size > 0 ? now : null;
}
