/** Applies the companion's transactions, and keeps the cursor from which the next port catches up. */
import * as v from 'valibot';
import { type Cursor, type SessionUpdate, sessionKey } from '../../messages/companion';
import { CursorSchema } from '../../messages/companion-schema';
import type { Monitor } from '../../monitor/monitor';
import { NO_ORIGIN, threadKey } from '../../monitor/record';
import type { Stored } from '../../monitor/storage/values';
import type { Transaction } from './port';

/** One for every port, so that a turn that one port lost is taken up by the next. */
export const REPORTER = 'agent companion';

/** Less than threads are kept for, or a turn whose record has been removed would be announced again. */
const MAX_CATCH_UP_MS = 6 * 24 * 60 * 60_000;

const StoredCursorSchema = v.fallback(v.nullable(CursorSchema), null);

/** One update a session. Its names come last, since they are kept only for a thread that exists. */
function joined(updates: SessionUpdate[]): SessionUpdate[] {
  const bySession = new Map<string, SessionUpdate>();
  for (const update of updates) {
    const earlier = bySession.get(sessionKey(update))?.signals ?? [];
    bySession.set(sessionKey(update), { ...update, signals: earlier.concat(update.signals) });
  }
  return [...bySession.values()].map((update) => ({
    ...update,
    signals: update.signals.toSorted((a, b) => Number(a.kind === 'describe') - Number(b.kind === 'describe')),
  }));
}

export class Receiver {
  private readonly cursor: Stored<Cursor | null>;
  private readonly sequence: Stored<number>;

  constructor(private readonly monitor: Pick<Monitor, 'kept' | 'clock' | 'ingest' | 'threads'>) {
    this.cursor = monitor.kept.define('companionCursor', (stored) => v.parse(StoredCursorSchema, stored));
    this.sequence = monitor.kept.define('companionSequence', (stored) => v.parse(v.fallback(v.number(), 0), stored));
  }

  /** Notes the first connection. After the clock was set back, a cursor in the future would hide all that happens. */
  startingCursor(): Cursor {
    const { now } = this.monitor.clock;
    const { connectedAt = now, since = now } = this.cursor.value ?? {};
    this.cursor.value = {
      connectedAt: Math.min(connectedAt, now),
      since: Math.max(Math.min(since, now), now - MAX_CATCH_UP_MS),
    };
    return this.cursor.value;
  }

  async apply({ updates, inStepAt }: Transaction): Promise<void> {
    if (updates.length === 0) return;
    // Never lower than before, even if the stored number was damaged.
    const sequence = Math.max(this.sequence.value + 1, this.monitor.clock.now);
    for (const { provider, thread, live, signals } of joined(updates)) {
      const scope = { provider, origin: NO_ORIGIN, incognito: false };
      const entries = signals.map((signal) => ({ signal, isOpen: live }));
      // A session that is resumed returns to the list, though it may have nothing new to say.
      if (live) await this.monitor.threads.load([threadKey(scope, thread)]);
      await this.monitor.ingest.apply({ scope, reporter: REPORTER, sequence, entries });
    }
    this.sequence.value = sequence;
    this.cursor.value = { ...this.startingCursor(), since: inStepAt };
  }
}
