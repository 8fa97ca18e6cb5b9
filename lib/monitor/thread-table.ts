/** The live threads, in memory, and what has changed among them since the last commit. */
import { shiftTimes } from '../model/clocks';
import type { Conclusion } from '../model/conclude';
import type { Attention, WithheldReason } from '../model/vocabulary';
import { CLOCK_SLACK_MS } from './clock';
import type { Listing } from './listing';
import type { Changes, Store } from './platform';
import { isCarriedBy, type PastTurn, type ThreadRecord } from './record';

/** What was last worked out about a thread. It holds until `wakeAt`, or until the thread is touched. */
export interface Assessment {
  conclusion: Conclusion;
  attention: Attention;
  withheld: WithheldReason | null;
  listedAs: Listing['listedAs'];
  wakeAt: number | null;
}

export class ThreadTable {
  readonly assessments = new Map<string, Assessment>();
  private readonly records = new Map<string, ThreadRecord>();
  private readonly touched = new Set<string>();
  private readonly changed = new Set<string>();
  private archived: PastTurn[] = [];

  constructor(
    private readonly store: Pick<Store, 'read' | 'isUnread'>,
    private readonly now: () => number,
  ) {}

  get(key: string): ThreadRecord | undefined {
    return this.records.get(key);
  }

  all(): ThreadRecord[] {
    return [...this.records.values()];
  }

  carriedBy(reporter: string): ThreadRecord[] {
    return this.all().filter((record) => isCarriedBy(record, reporter));
  }

  /** Brings stored threads into memory. Those that nothing makes live leave again at the end of the step. */
  async load(keys: Iterable<string>): Promise<void> {
    const missing = [...new Set(keys)].filter((key) => !this.records.has(key));
    if (missing.length > 0) this.adopt(await this.store.read(missing));
  }

  /** The thread may have a stored record that could not be read. */
  isUnread(key: string): boolean {
    return this.store.isUnread(key);
  }

  async find(key: string): Promise<ThreadRecord | undefined> {
    await this.load([key]);
    return this.get(key);
  }

  adopt(records: ThreadRecord[]): void {
    const now = this.now();
    for (const record of records) {
      this.records.set(record.key, record);
      this.touched.add(record.key);
      if (record.observedAt <= now + CLOCK_SLACK_MS) continue;
      // Facts dated in the future would make every new event look older than they are.
      this.put(shiftTimes(record, now - CLOCK_SLACK_MS - record.observedAt));
    }
  }

  put(record: ThreadRecord): void {
    if (this.records.get(record.key) === record) return;
    this.records.set(record.key, record);
    this.changed.add(record.key);
    this.touched.add(record.key);
  }

  remove(key: string): void {
    this.records.delete(key);
    this.assessments.delete(key);
    this.changed.add(key);
  }

  archive(turn: PastTurn): void {
    this.archived.push(turn);
  }

  /** Has the thread assessed again, although its record is the same. */
  touch(key: string | null): void {
    if (key !== null) this.touched.add(key);
  }

  touchAll(): void {
    for (const key of this.records.keys()) this.touched.add(key);
  }

  markAllChanged(): void {
    for (const key of this.records.keys()) this.changed.add(key);
  }

  /** The threads whose assessment may be out of date. */
  stale(): ThreadRecord[] {
    const now = this.now();
    for (const [key, { wakeAt }] of this.assessments) if (wakeAt !== null && wakeAt <= now) this.touched.add(key);
    return [...this.touched].flatMap((key) => this.records.get(key) ?? []);
  }

  takeChanges(): Pick<Changes, 'put' | 'remove' | 'archive'> {
    const keys = [...this.changed];
    const put = keys.flatMap((key) => this.records.get(key) ?? []);
    const changes = { put, remove: keys.filter((key) => !this.records.has(key)), archive: this.archived };
    this.changed.clear();
    this.archived = [];
    return changes;
  }

  /** Ends a step: what is no longer live stays in the store alone. */
  release(): void {
    for (const key of this.touched) {
      if (this.records.get(key)?.live === 1) continue;
      this.records.delete(key);
      this.assessments.delete(key);
    }
    this.touched.clear();
  }

  clear(): void {
    for (const collection of [this.records, this.assessments, this.touched, this.changed]) collection.clear();
    this.archived = [];
  }
}
