/**
 * The database, with the browser's in-memory session storage beside it. That holds what must never reach the disk
 * (incognito threads) and what could not (while the database fails), so both survive the worker's death.
 */
import type { Changes, Store } from '../platform';
import type { PastTurn, ThreadRecord } from '../record';
import { Database } from './database';

export interface SessionArea {
  get(keys: null): Promise<Record<string, unknown>>;
  set(values: Record<string, unknown>): Promise<void>;
  remove(keys: string[]): Promise<void>;
  clear(): Promise<void>;
}

const THREAD_PREFIX = 'thread ';

/** The changes not yet written to the database, apart from the threads. */
interface Backlog {
  remove: string[];
  archive: PastTurn[];
  kept: Record<string, unknown>;
}

const NO_BACKLOG: Backlog = { remove: [], archive: [], kept: {} };
const MAX_IN_BACKLOG = 500;

export class BrowserStore implements Store {
  problem: Store['problem'] = null;
  private database: Database | null = null;
  private readonly inMemory = new Map<string, ThreadRecord>();
  private backlog = NO_BACKLOG;

  constructor(private readonly area: SessionArea) {}

  async open(): ReturnType<Store['open']> {
    const [stored, { backlog, ...values }] = await Promise.all([this.attempt((db) => db.load()), this.area.get(null)]);
    const session: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(values)) {
      if (name.startsWith(THREAD_PREFIX)) this.inMemory.set(name.slice(THREAD_PREFIX.length), value as ThreadRecord);
      else session[name] = value;
    }
    if (backlog) {
      this.backlog = backlog as Backlog;
      this.problem ??= 'failing';
    }
    const live = this.overlaid(stored?.live ?? [], [...this.inMemory.values()]).filter((record) => record.live);
    return { live, kept: { ...stored?.kept, ...this.backlog.kept }, session };
  }

  async read(keys: string[]): Promise<ThreadRecord[]> {
    const stored = await this.attempt((database) => database.read(keys));
    return this.overlaid(
      stored ?? [],
      keys.flatMap((key) => this.inMemory.get(key) ?? []),
    );
  }

  async readAll(): ReturnType<Store['readAll']> {
    const { threads = [], turns = [] } = (await this.attempt((database) => database.readAll())) ?? {};
    return { threads: this.overlaid(threads, [...this.inMemory.values()]), turns: [...turns, ...this.backlog.archive] };
  }

  async commit({ put, remove, archive, kept, session }: Changes): Promise<void> {
    const before = new Map(this.inMemory);
    const hadBacklog = this.backlog !== NO_BACKLOG;
    for (const key of remove) this.inMemory.delete(key);
    for (const record of put) this.inMemory.set(record.key, record);
    this.backlog = {
      remove: [...this.backlog.remove, ...remove].filter((key) => !this.inMemory.has(key)).slice(-MAX_IN_BACKLOG),
      archive: [...this.backlog.archive, ...archive].slice(-MAX_IN_BACKLOG),
      kept: { ...this.backlog.kept, ...kept },
    };
    // The session's values do not wait for the disk.
    const sessionSaved = this.saveSession(session, []);
    if (await this.flushBacklog()) this.backlog = NO_BACKLOG;
    this.dropUnneeded();

    const changed = [...this.inMemory].filter(([key, record]) => before.get(key) !== record);
    const values: Record<string, unknown> = Object.fromEntries(
      changed.map(([key, record]) => [THREAD_PREFIX + key, record]),
    );
    const gone = [...before.keys()].filter((key) => !this.inMemory.has(key)).map((key) => THREAD_PREFIX + key);
    if (this.backlog !== NO_BACKLOG) values.backlog = this.backlog;
    else if (hadBacklog) gone.push('backlog');
    await Promise.all([sessionSaved, this.saveSession(values, gone)]);
  }

  async sweep(cutoff: number): Promise<boolean> {
    return (await this.attempt((database) => database.sweep(cutoff))) ?? true;
  }

  async discardDamaged(): Promise<void> {
    await this.attempt((database) => database.discardDamaged());
  }

  async clear(): Promise<void> {
    this.inMemory.clear();
    this.backlog = NO_BACKLOG;
    await Promise.all([this.attempt((database) => database.clear()), this.area.clear()]);
  }

  /** True when nothing is left to write. */
  private async flushBacklog(): Promise<boolean> {
    const put = [...this.inMemory.values()].filter((record) => !record.incognito);
    const { remove, archive, kept } = this.backlog;
    if (put.length + remove.length + archive.length + Object.keys(kept).length === 0) return true;
    const isWritten = await this.attempt((database) => database.write({ put, ...this.backlog }).then(() => true));
    if (!isWritten) return false;
    this.problem = null;
    for (const { key } of put) this.inMemory.delete(key);
    return true;
  }

  /** An incognito thread has no history, and memory holds only so much of the others'. */
  private dropUnneeded(): void {
    for (const [key, record] of this.inMemory) {
      if (!record.live && (record.incognito || this.inMemory.size > MAX_IN_BACKLOG)) this.inMemory.delete(key);
    }
  }

  /** If this fails too, the monitor still has everything for as long as the worker lives. */
  private async saveSession(values: Record<string, unknown>, gone: string[]): Promise<void> {
    const writes = [Object.keys(values).length > 0 && this.area.set(values), gone.length > 0 && this.area.remove(gone)];
    await Promise.allSettled(writes);
  }

  private overlaid(stored: ThreadRecord[], newer: ThreadRecord[]): ThreadRecord[] {
    const isCurrent = ({ key }: ThreadRecord): boolean => !this.inMemory.has(key) && !this.backlog.remove.includes(key);
    return [...stored.filter(isCurrent), ...newer];
  }

  private async attempt<Result>(use: (database: Database) => Promise<Result>): Promise<Result | undefined> {
    if (this.problem === 'newer_version') return undefined;
    try {
      this.database ??= await Database.open();
      return await use(this.database);
    } catch (error) {
      this.problem = error instanceof DOMException && error.name === 'VersionError' ? 'newer_version' : 'failing';
      this.database?.close();
      this.database = null;
      return undefined;
    }
  }
}
