/**
 * The database, with the browser's in-memory session storage beside it. That holds what must never reach the disk
 * (incognito threads), what could not (while the database fails) and a copy of the kept values, so that all three
 * survive the worker's death. A failed read is never taken for an empty one: what was not read is not written.
 */
import type { Changes, Recovered, Store } from '../platform';
import type { PastTurn, ThreadRecord } from '../record';
import { Database, type Loaded } from './database';

export interface SessionArea {
  get(keys: null): Promise<Record<string, unknown>>;
  set(values: Record<string, unknown>): Promise<void>;
  remove(keys: string[]): Promise<void>;
  clear(): Promise<void>;
}

type Values = Record<string, unknown>;

const THREAD_PREFIX = 'thread ';

/** The changes not yet written to the database, apart from the threads. */
interface Backlog {
  remove: string[];
  archive: PastTurn[];
  kept: Values;
  /** The keys of threads that were begun afresh because their stored record could not be read. */
  unread: string[];
}

const NO_BACKLOG: Backlog = { remove: [], archive: [], kept: {}, unread: [] };
const MAX_IN_BACKLOG = 500;
const READ_ATTEMPTS = 3;

export class BrowserStore implements Store {
  private database: Database | null = null;
  private failure: 'failing' | 'newer_version' | null = null;
  private readonly inMemory = new Map<string, ThreadRecord>();
  private backlog = NO_BACKLOG;
  /** Null until the database has been read once since the browser started. */
  private kept: Values | null = null;
  private hasLoaded = false;
  private wasDeleted = false;
  private readonly failedReads = new Set<string>();

  /** `onClosed`: the browser closed the database, as it does to delete it. */
  constructor(
    private readonly area: SessionArea,
    private readonly onClosed: () => void = () => {},
  ) {}

  get problem(): Store['problem'] {
    if (this.failure === 'newer_version') return this.failure;
    return this.hasLoaded && this.backlog.unread.length === 0 ? this.failure : 'unreadable';
  }

  get hasKeptValues(): boolean {
    return this.kept !== null || this.failure === 'newer_version';
  }

  isUnread(key: string): boolean {
    return this.failedReads.has(key) || this.backlog.unread.includes(key);
  }

  async open(): ReturnType<Store['open']> {
    const [stored, { backlog, kept, ...values }] = await Promise.all([
      this.attempt((database) => database.load(), READ_ATTEMPTS),
      this.area.get(null),
    ]);
    const session: Values = {};
    for (const [name, value] of Object.entries(values)) {
      if (name.startsWith(THREAD_PREFIX)) this.inMemory.set(name.slice(THREAD_PREFIX.length), value as ThreadRecord);
      else session[name] = value;
    }
    this.kept = (kept as Values | undefined) ?? null;
    this.wasDeleted = Boolean(this.database?.isNew && kept);
    if (backlog) {
      this.backlog = backlog as Backlog;
      this.failure ??= 'failing';
    }
    if (stored) await this.takeLoaded(stored);
    const live = this.overlaid(stored?.live ?? [], [...this.inMemory.values()]).filter((record) => record.live);
    return { live, kept: { ...this.kept, ...this.backlog.kept }, session };
  }

  async recover(): Promise<Recovered | null> {
    const { unread } = this.backlog;
    if (this.hasLoaded && this.database && !this.wasDeleted && unread.length === 0) return null;
    const found = await this.attempt((database) => Promise.all([database.load(), database.read(unread)]));
    if (!found) return null;
    const [stored, older] = found;
    const { hasKeptValues } = this;
    const live = this.hasLoaded ? [] : this.overlaid(stored.live, []);
    await this.takeLoaded(stored);
    const { wasDeleted } = this;
    this.wasDeleted = false;
    this.failedReads.clear();
    if (unread.length > 0) this.backlog = { ...this.backlog, unread: [] };
    if (this.backlog === NO_BACKLOG) this.failure = null;
    return { live, older, kept: hasKeptValues ? null : stored.kept, wasDeleted };
  }

  async read(keys: string[]): Promise<ThreadRecord[]> {
    const stored = await this.attempt((database) => database.read(keys), READ_ATTEMPTS);
    const isFailed = !stored && this.failure !== 'newer_version';
    for (const key of keys) this.failedReads[isFailed && !this.inMemory.has(key) ? 'add' : 'delete'](key);
    return this.overlaid(
      stored ?? [],
      keys.flatMap((key) => this.inMemory.get(key) ?? []),
    );
  }

  async readAll(): ReturnType<Store['readAll']> {
    const { threads = [], turns = [] } = (await this.attempt((database) => database.readAll(), READ_ATTEMPTS)) ?? {};
    return { threads: this.overlaid(threads, [...this.inMemory.values()]), turns: [...turns, ...this.backlog.archive] };
  }

  async commit({ put, remove, archive, kept, session }: Changes): Promise<void> {
    const before = new Map(this.inMemory);
    const hadBacklog = this.backlog !== NO_BACKLOG;
    for (const key of remove) this.inMemory.delete(key);
    for (const record of put) this.inMemory.set(record.key, record);
    const isUnread = (record: ThreadRecord): boolean => !record.incognito && this.isUnread(record.key);
    this.backlog = {
      remove: [...this.backlog.remove, ...remove].filter((key) => !this.inMemory.has(key)).slice(-MAX_IN_BACKLOG),
      archive: [...this.backlog.archive, ...archive].slice(-MAX_IN_BACKLOG),
      kept: this.hasKeptValues ? { ...this.backlog.kept, ...kept } : {},
      unread: [...this.inMemory.values()].filter(isUnread).map((record) => record.key),
    };
    const isKeptChanged = this.kept !== null && Object.keys(kept).length > 0;
    if (isKeptChanged) this.kept = { ...this.kept, ...kept };
    // The session's values do not wait for the disk.
    const sessionSaved = this.saveSession(isKeptChanged ? { ...session, kept: this.kept } : session, []);
    await this.flushBacklog();
    this.dropUnneeded();

    const changed = [...this.inMemory].filter(([key, record]) => before.get(key) !== record);
    const values: Values = Object.fromEntries(changed.map(([key, record]) => [THREAD_PREFIX + key, record]));
    const gone = [...before.keys()].filter((key) => !this.inMemory.has(key)).map((key) => THREAD_PREFIX + key);
    if (this.backlog !== NO_BACKLOG) values.backlog = this.backlog;
    else if (hadBacklog) gone.push('backlog');
    await Promise.all([sessionSaved, this.saveSession(values, gone)]);
  }

  async sweep(cutoff: number): ReturnType<Store['sweep']> {
    return (await this.attempt((database) => database.sweep(cutoff))) ?? null;
  }

  async purge(): Promise<boolean> {
    // Until the backlog is written, the database still holds what was erased.
    if (this.problem !== null) return false;
    if (await this.attempt((database) => database.rewrite().then(() => true))) return true;
    // Loading puts back the copy of a rewrite that was cut short.
    await this.attempt((database) => database.load(), READ_ATTEMPTS);
    return false;
  }

  async clear(): Promise<boolean> {
    this.disconnect();
    const isDeleted = await Database.delete().then(
      () => true,
      () => false,
    );
    if (!isDeleted) return false;
    this.inMemory.clear();
    this.failedReads.clear();
    Object.assign(this, { backlog: NO_BACKLOG, kept: {}, hasLoaded: true, failure: null });
    await this.area.clear();
    return true;
  }

  private async takeLoaded(stored: Loaded): Promise<void> {
    const isFirst = this.kept === null;
    const found = { ...stored.kept, ...this.backlog.kept };
    this.hasLoaded = true;
    // A worker may have created the database anew, and died before it could fill it.
    this.wasDeleted ||= Object.keys(this.kept ?? {}).some((name) => !(name in found));
    if (!this.wasDeleted) this.kept = found;
    if (isFirst) await this.saveSession({ kept: this.kept }, []);
  }

  private async flushBacklog(): Promise<void> {
    const { remove, archive, kept, unread } = this.backlog;
    const put = [...this.inMemory.values()].filter((record) => !record.incognito && !unread.includes(record.key));
    if (put.length + remove.length + archive.length + Object.keys(kept).length > 0) {
      if (!(await this.attempt((database) => database.write({ put, ...this.backlog }).then(() => true)))) return;
      this.failure = null;
    }
    for (const { key } of put) this.inMemory.delete(key);
    this.backlog = unread.length > 0 ? { ...NO_BACKLOG, unread } : NO_BACKLOG;
  }

  /** An incognito thread has no history, and memory holds only so much of the others'. */
  private dropUnneeded(): void {
    for (const [key, record] of this.inMemory) {
      if (!record.live && (record.incognito || this.inMemory.size > MAX_IN_BACKLOG)) this.inMemory.delete(key);
    }
  }

  /** If this fails too, the monitor still has everything for as long as the worker lives. */
  private async saveSession(values: Values, gone: string[]): Promise<void> {
    const writes = [Object.keys(values).length > 0 && this.area.set(values), gone.length > 0 && this.area.remove(gone)];
    await Promise.allSettled(writes);
  }

  private overlaid(stored: ThreadRecord[], newer: ThreadRecord[]): ThreadRecord[] {
    const isCurrent = ({ key }: ThreadRecord): boolean => !this.inMemory.has(key) && !this.backlog.remove.includes(key);
    return [...stored.filter(isCurrent), ...newer];
  }

  private async connect(): Promise<Database> {
    const database = await Database.open(() => {
      this.disconnect();
      this.onClosed();
    });
    this.wasDeleted ||= database.isNew && this.kept !== null;
    return database;
  }

  private disconnect(): void {
    this.database?.close();
    this.database = null;
  }

  private async attempt<Result>(use: (database: Database) => Promise<Result>, tries = 1): Promise<Result | undefined> {
    if (this.failure === 'newer_version') return undefined;
    try {
      this.database ??= await this.connect();
      return await use(this.database);
    } catch (error) {
      this.disconnect();
      if (tries > 1) return this.attempt(use, tries - 1);
      this.failure = error instanceof DOMException && error.name === 'VersionError' ? 'newer_version' : 'failing';
      return undefined;
    }
  }
}
