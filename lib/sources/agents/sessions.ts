/** What the companion has said of its sessions beside their facts: which are live, and which are in front. */
import type { Presence } from '../../alerts/policy';
import { type FrontSession, type SessionRef, sessionKey } from '../../messages/companion';
import type { Monitor } from '../../monitor/monitor';
import type { ThreadRecord } from '../../monitor/record';
import type { Stored } from '../../monitor/storage/values';
import type { CompanionPlatform } from './platform';
import type { Transaction } from './port';

export const AWAY_AFTER_MS = 3 * 60_000;

/** A session that a tab reports too may be stored under that site's key, so a record is known by these alone. */
export function sessionOf({ provider, threadId }: ThreadRecord): SessionRef {
  return { provider, thread: threadId };
}

const keyOf = (record: ThreadRecord): string => sessionKey(sessionOf(record));

export class Sessions {
  /** By session key, its provider. Stored, so that idle rows stay listed while a new worker connects. */
  private readonly live: Stored<Record<string, string>>;
  private front = new Map<string, FrontSession>();
  private idleState: 'active' | 'idle' | 'locked' = 'active';

  constructor(
    private readonly monitor: Pick<Monitor, 'threads' | 'clock' | 'session'>,
    private readonly platform: Pick<CompanionPlatform, 'idleState'>,
  ) {
    this.live = monitor.session.defineUnchecked('liveSessions', {});
  }

  isLive(record: ThreadRecord): boolean {
    return keyOf(record) in this.live.value;
  }

  countLive(provider: string): number {
    return Object.values(this.live.value).filter((each) => each === provider).length;
  }

  update({ updates, front, isCatchUp }: Pick<Transaction, 'updates' | 'front' | 'isCatchUp'>): void {
    const live = isCatchUp ? {} : { ...this.live.value };
    for (const update of updates) {
      if (update.live) live[sessionKey(update)] = update.provider;
      else delete live[sessionKey(update)];
    }
    const inFront = new Map(front.map((session) => [sessionKey(session), session]));
    for (const record of this.monitor.threads.all()) {
      const key = keyOf(record);
      const hasMoved = inFront.get(key)?.thereAt !== this.front.get(key)?.thereAt;
      if (hasMoved || key in live !== key in this.live.value) this.monitor.threads.touch(record.key);
    }
    if (JSON.stringify(live) !== JSON.stringify(this.live.value)) this.live.value = live;
    this.front = inFront;
  }

  /** With no companion, nothing is known to be live or in front. */
  clear(): void {
    this.update({ updates: [], front: [], isCatchUp: true });
  }

  async refreshPresence(records: ThreadRecord[]): Promise<void> {
    if (records.some((record) => this.front.has(keyOf(record)))) this.idleState = await this.platform.idleState();
  }

  presence(record: ThreadRecord): Presence | null {
    const session = this.front.get(keyOf(record));
    if (!session) return null;
    const { now } = this.monitor.clock;
    const thereAt = Math.min(session.thereAt, now);
    const isIdle = this.idleState === 'idle' && now - thereAt >= AWAY_AFTER_MS;
    return { thereAt, away: isIdle || this.idleState === 'locked' };
  }
}
