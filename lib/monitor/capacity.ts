/** Bounds the live threads. What is live stays, what is over and seen gives way, and a refusal shows in the inbox. */
import { MAX_THREADS_PER_TAB } from '../messages/limits';
import type { Notice } from '../messages/views';
import { isOpen } from '../model/thread';
import type { Clock } from './clock';
import { isCarriedBy, type Scope, type ThreadRecord } from './record';
import type { Stored } from './storage/values';
import type { ThreadTable } from './thread-table';

export const LIMITS = {
  unfinishedPerReporter: MAX_THREADS_PER_TAB,
  /** So that a page cannot get around the first limit by reloading, or by ending its turns. */
  livePerSite: 5 * MAX_THREADS_PER_TAB,
  /** Beyond either limit, for the threads that the user has open. */
  reserve: 100,
};

const NOTICE_LASTS_MS = 60 * 60_000;

export interface Room {
  /** Whether this changed record may be stored. It is counted if so. */
  admit(record: ThreadRecord, isOpenInReporter: boolean): boolean;
}

export class Capacity {
  constructor(
    private readonly threads: ThreadTable,
    private readonly clock: Clock,
    /** The latest refusal, by origin. */
    private readonly refusals: Stored<Record<string, { provider: string; at: number }>>,
  ) {}

  /** The room for one batch. */
  roomFor({ provider, origin }: Scope, reporter: string): Room {
    const { now } = this.clock;
    const isUnfinished = ({ facts: { turn } }: ThreadRecord): boolean =>
      turn !== null && isOpen(turn, now) && !turn.break;
    const ofSite = this.threads.all().filter((record) => record.live && record.origin === origin);
    const live = new Set(ofSite.map(({ key }) => key));
    const unfinished = new Set(
      ofSite.filter((each) => isCarriedBy(each, reporter) && isUnfinished(each)).map(({ key }) => key),
    );
    const admit = (record: ThreadRecord, isOpenInReporter: boolean): boolean => {
      const reserve = isOpenInReporter ? LIMITS.reserve : 0;
      const hasRoom = (): boolean =>
        unfinished.size < LIMITS.unfinishedPerReporter + reserve &&
        (live.size < LIMITS.livePerSite + reserve || this.evictOne(live, unfinished));
      if (!live.has(record.key) && !hasRoom()) {
        this.refusals.value = { ...this.refusals.value, [origin]: { provider, at: now } };
        return false;
      }
      live.add(record.key);
      if (isUnfinished(record)) unfinished.add(record.key);
      else unfinished.delete(record.key);
      return true;
    };
    return { admit };
  }

  notices(): Notice[] {
    return Object.entries(this.refusals.value).flatMap(([site, { provider, at }]) =>
      this.clock.now - at < NOTICE_LASTS_MS ? { kind: 'thread_limit' as const, provider, site } : [],
    );
  }

  /** A thread that is listed only for being recent leaves the list once nothing carries it. */
  private evictOne(live: Set<string>, unfinished: Set<string>): boolean {
    const key = [...live].find(
      (each) => !unfinished.has(each) && this.threads.assessments.get(each)?.listedAs === 'recent',
    );
    const record = key === undefined ? undefined : this.threads.get(key);
    if (!record) return false;
    this.threads.put({ ...record, carriedBy: [] });
    return live.delete(record.key);
  }
}
