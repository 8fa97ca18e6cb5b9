/** The IndexedDB database. Its methods throw when it fails; `store.ts` decides what then. */
import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from 'idb';
import * as v from 'valibot';
import type { Changes, Remaining } from '../platform';
import type { PastTurn, ThreadRecord } from '../record';
import { PastTurnSchema, ThreadRecordSchema } from './schema';

export const DATABASE_NAME = 'turnwatch';
const FORMAT = 1;

/** Holds everything while the database is rewritten, so that dying in between loses nothing. */
const COPY_NAME = 'turnwatch-copy';

/** For each site, so that one that floods us cannot push out another's history. */
export const MAX_PER_SITE = { threads: 5000, turns: 10_000 };

type Age = [origin: string, time: number];

interface Layout extends DBSchema {
  threads: { key: string; value: ThreadRecord; indexes: { live: number; age: Age } };
  turns: { key: [key: string, turnId: string]; value: PastTurn; indexes: { age: Age } };
  kept: { key: string; value: unknown };
  /** Records that could not be read, by their key, in case a later version can. */
  damaged: { key: string; value: { at: number; record: unknown } };
}

function createLayout(database: IDBPDatabase<Layout>): void {
  const threads = database.createObjectStore('threads', { keyPath: 'key' });
  threads.createIndex('live', 'live');
  threads.createIndex('age', ['origin', 'observedAt']);
  database.createObjectStore('turns', { keyPath: ['key', 'turnId'] }).createIndex('age', ['origin', 'startedAt']);
  database.createObjectStore('kept');
  database.createObjectStore('damaged');
}

function turnKey({ key, turnId }: PastTurn): string {
  return `${key} ${turnId}`;
}

export interface Loaded {
  live: ThreadRecord[];
  kept: Record<string, unknown>;
}

export class Database {
  /** Opening it created it. */
  isNew = false;
  /** All that is stored, once it has been asked for: checking it again at each change would hold up alerts. */
  private cache: { threads: Map<string, ThreadRecord>; turns: Map<string, PastTurn> } | null = null;
  private database!: IDBPDatabase<Layout>;

  private constructor(
    private readonly name: string,
    private readonly onClosed: () => void,
  ) {}

  /** Throws a `VersionError`, and touches nothing, when a newer version made the database. */
  static open(onClosed: () => void = () => {}, name = DATABASE_NAME): Promise<Database> {
    return new Database(name, onClosed).connect();
  }

  /** Deleting a database removes its files' contents, where clearing its stores only marks them as free. */
  static async delete(): Promise<void> {
    await Promise.all([deleteDB(DATABASE_NAME), deleteDB(COPY_NAME)]);
  }

  close(): void {
    this.database.close();
  }

  async load(): Promise<Loaded> {
    const transaction = this.database.transaction(['threads', 'kept']);
    const kept = transaction.objectStore('kept');
    const [live, names, values] = await Promise.all([
      transaction.objectStore('threads').index('live').getAll(1),
      kept.getAllKeys(),
      kept.getAll(),
    ]);
    if (names.length === 0 && (await this.restoreCopy())) return this.load();
    return {
      live: await this.quarantineInvalid(live),
      kept: Object.fromEntries(names.map((name, index) => [name, values[index]])),
    };
  }

  async read(keys: string[]): Promise<ThreadRecord[]> {
    const { store } = this.database.transaction('threads');
    const found = await Promise.all(keys.map((key) => store.get(key)));
    return this.quarantineInvalid(found.filter((record) => record !== undefined));
  }

  async readAll(): Promise<{ threads: ThreadRecord[]; turns: PastTurn[] }> {
    if (!this.cache) {
      const [threads, turns] = await Promise.all([this.database.getAll('threads'), this.database.getAll('turns')]);
      this.cache = {
        threads: new Map((await this.quarantineInvalid(threads)).map((record) => [record.key, record])),
        turns: new Map(turns.filter((turn) => v.is(PastTurnSchema, turn)).map((turn) => [turnKey(turn), turn])),
      };
    }
    return { threads: [...this.cache.threads.values()], turns: [...this.cache.turns.values()] };
  }

  async write({ put, remove, archive, kept }: Omit<Changes, 'session'>): Promise<void> {
    const transaction = this.database.transaction(['threads', 'turns', 'kept'], 'readwrite');
    const threads = transaction.objectStore('threads');
    const requests: Promise<unknown>[] = [transaction.done];
    try {
      for (const key of remove) requests.push(threads.delete(key));
      for (const record of put) requests.push(threads.put(record));
      for (const turn of archive) requests.push(transaction.objectStore('turns').put(turn));
      for (const [name, value] of Object.entries(kept)) requests.push(transaction.objectStore('kept').put(value, name));
      transaction.commit();
    } catch {
      // A request that throws would otherwise leave the earlier ones to commit without it.
      transaction.abort();
    }
    await Promise.all(requests);
    for (const key of remove) this.cache?.threads.delete(key);
    for (const record of put) this.cache?.threads.set(record.key, record);
    for (const turn of archive) this.cache?.turns.set(turnKey(turn), turn);
  }

  async sweep(cutoff: number): Promise<Remaining> {
    this.cache = null;
    const [origins] = await Promise.all([this.trim('threads', cutoff), this.trim('turns', cutoff)]);
    for await (const cursor of this.database.transaction('damaged', 'readwrite').store) {
      if (cursor.value.at < cutoff) await cursor.delete();
    }
    const counts = await Promise.all(
      (['threads', 'turns', 'damaged'] as const).map((name) => this.database.count(name)),
    );
    return { origins, isEmpty: counts.every((count) => count === 0) };
  }

  /** Moves all that is readable into new files, so that erased text is gone from the disk too. */
  async rewrite(): Promise<void> {
    await deleteDB(COPY_NAME);
    const copy = await Database.open(() => copy.close(), COPY_NAME);
    await this.copyTo(copy).finally(() => copy.close());
    this.close();
    await deleteDB(this.name);
    this.cache = null;
    await this.connect();
    await this.restoreCopy();
  }

  private async connect(): Promise<this> {
    this.database = await openDB<Layout>(this.name, FORMAT, {
      upgrade: (database) => {
        this.isNew = true;
        createLayout(database);
      },
      blocking: this.onClosed,
      terminated: this.onClosed,
    });
    return this;
  }

  private async copyTo(target: Database): Promise<void> {
    const [{ threads, turns }, { kept }] = await Promise.all([this.readAll(), this.load()]);
    await target.write({ put: threads, remove: [], archive: turns, kept });
  }

  /** False when no rewrite has left a copy. */
  private async restoreCopy(): Promise<boolean> {
    if (this.name === COPY_NAME || !(await indexedDB.databases()).some(({ name }) => name === COPY_NAME)) return false;
    const copy = await Database.open(() => copy.close(), COPY_NAME);
    await copy.copyTo(this).finally(() => copy.close());
    await deleteDB(COPY_NAME);
    return true;
  }

  /**
   * Site by site, removes the oldest: all before the cutoff, and any beyond the limit that is not live. Returns the
   * origins that have some left.
   */
  private async trim(name: 'threads' | 'turns', cutoff: number): Promise<string[]> {
    const origins: string[] = [];
    const live = new Set<unknown>(name === 'threads' ? await this.database.getAllKeysFromIndex(name, 'live', 1) : []);
    const { store, done } = this.database.transaction(name, 'readwrite');
    const byAge = store.index('age');
    let cursor = await byAge.openKeyCursor();
    while (cursor) {
      const [origin] = cursor.key;
      const until = (time: number): IDBKeyRange => IDBKeyRange.bound([origin, -Infinity], [origin, time]);
      const [all, old] = await Promise.all([byAge.count(until(Infinity)), byAge.count(until(cutoff))]);
      const surplus = Math.max(old, all - MAX_PER_SITE[name]);
      const oldestFirst = surplus > 0 ? await byAge.getAllKeys(until(Infinity), surplus + live.size) : [];
      const keys = oldestFirst.filter((key, index) => index < old || !live.has(key)).slice(0, surplus);
      await Promise.all(keys.map((key) => store.delete(key)));
      if (keys.length < all) origins.push(origin);
      cursor = await byAge.openKeyCursor(IDBKeyRange.lowerBound([origin, Infinity]));
    }
    await done;
    return origins;
  }

  /** Returns the records that fit the format, and sets the others aside. */
  private async quarantineInvalid(records: ThreadRecord[]): Promise<ThreadRecord[]> {
    const damaged: { key: string }[] = records.filter((record) => !v.is(ThreadRecordSchema, record));
    if (damaged.length === 0) return records;
    const transaction = this.database.transaction(['threads', 'damaged'], 'readwrite');
    const moves = damaged.flatMap((record) => [
      transaction.objectStore('damaged').put({ at: Date.now(), record }, record.key),
      transaction.objectStore('threads').delete(record.key),
    ]);
    // On a full disk they stay where they are, and are passed over each time.
    await Promise.all([...moves, transaction.done]).catch(() => {});
    return records.filter((record) => !damaged.includes(record));
  }
}
