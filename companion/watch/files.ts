/** The files of one reader. What a scan reads is watched and cached, until a scan no longer asks for it. */
import { readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { Files, JsonFile, Log, LogReader } from '../../lib/providers/shared/agent/system';
import { parseJson } from '../../lib/wire/json';
import { PathWatcher } from './path-watcher';
import { ScanCache } from './scan-cache';
import { namesIn, orUndefined, statOf, versionOf } from './stat';
import { readHeader, Tail } from './tail';

/** A file that is being written is whole again well within this time. */
export const TORN_FOR_MS = 2000;
const ADDED_FOR_MS = 60_000;
/** Two writes this close together may get the same modification time. */
const TIMESTAMP_STEP_MS = 50;
const MAX_CAUGHT_UP = 300;
const MAX_SMALL_FILE_BYTES = 1024 * 1024;

export interface FilesOptions {
  /** A file that last changed before this has been seen already, or is history. */
  missedSince: number;
  onChange(): void;
  hasPassed(time: number): boolean;
}

interface Cached<Value> {
  version?: string;
  value?: Value;
}

function readSmallFile(file: string, stats: Stats | undefined): string | undefined {
  if (!stats?.isFile() || stats.size > MAX_SMALL_FILE_BYTES) return undefined;
  return orUndefined(() => new TextDecoder().decode(readFileSync(file)));
}

function newest(times: [path: string, modifiedAt: number][]): string[] {
  return times
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_CAUGHT_UP)
    .map(([path]) => path);
}

export class WatchedFiles implements Files {
  readonly #options: FilesOptions;
  readonly #watchers = new ScanCache<PathWatcher>((watcher) => watcher.close());
  /** By the name of the method and the path. */
  readonly #memory = new ScanCache<object>();

  constructor(options: FilesOptions) {
    this.#options = options;
  }

  list(folder: string): string[] {
    return this.#cached('list', folder, (stats) => (stats ? namesIn(folder) : []));
  }

  listOnce(folder: string): string[] {
    return namesIn(folder);
  }

  added(folder: string): string[] {
    const names = this.list(folder);
    const memory = this.#remember('added', folder, () => ({ names, addedAt: new Map<string, number>() }));
    if (names !== memory.names) {
      const known = new Set(memory.names);
      for (const name of names) if (!known.has(name)) memory.addedAt.set(name, Date.now());
      memory.names = names;
    }
    for (const [name, at] of memory.addedAt) if (Date.now() - at > ADDED_FOR_MS) memory.addedAt.delete(name);
    return [...memory.addedAt.keys()];
  }

  changed(folder: string): string[] {
    const memory = this.#remember('changed', folder, () => ({ versions: new Map<string, string>() }));
    const files = this.list(folder).map((name) => ({ name, stats: statOf(join(folder, name)) }));
    const changed = files.filter(({ name, stats }) => memory.versions.get(name) !== versionOf(stats));
    memory.versions = new Map(files.map(({ name, stats }) => [name, versionOf(stats)]));
    return newest(changed.map(({ name, stats }) => [name, stats?.mtimeMs ?? 0]));
  }

  modifiedAt(path: string): number | undefined {
    return statOf(path)?.mtimeMs;
  }

  missed(paths: string[]): string[] {
    const times = paths.map((path): [string, number] => [path, this.modifiedAt(path) ?? -1]);
    return newest(times.filter(([, at]) => at >= this.#options.missedSince));
  }

  text(file: string): string | undefined {
    return this.#cached('text', file, (stats) => readSmallFile(file, stats));
  }

  json(file: string): JsonFile {
    const last = this.#remember<Cached<unknown>>('valid', file, () => ({}));
    const { value, at } = this.#cached('json', file, (stats) => ({
      value: parseJson(readSmallFile(file, stats)),
      at: stats?.mtimeMs,
    }));
    if (value !== undefined || at === undefined) last.value = value;
    return { value: last.value, unreadable: value === undefined && this.#isTornForGood(at) };
  }

  header(file: string): unknown {
    const memory = this.#remember<Cached<unknown>>('header', file, () => ({}));
    if (memory.value === undefined && this.#watch(file)?.isFile()) memory.value = readHeader(file);
    return memory.value;
  }

  log<Reader extends LogReader>(file: string, createReader: () => Reader): Log<Reader> {
    const tail = this.#remember('log', file, () => new Tail(file, createReader));
    const stats = this.#watch(file);
    tail.update(stats);
    const modifiedAt = stats?.mtimeMs;
    return { reader: tail.reader, modifiedAt, unreadable: tail.endsBadly && this.#isTornForGood(modifiedAt) };
  }

  /** Whether a path that the last scan found missing exists now. */
  hasAnyAppeared(): boolean {
    return this.#watchers.entries().some(([, watcher]) => watcher.hasAppeared());
  }

  sweep(): void {
    this.#watchers.sweep();
    this.#memory.sweep();
  }

  close(): void {
    this.#watchers.clear();
  }

  #isTornForGood(modifiedAt: number | undefined): boolean {
    return modifiedAt !== undefined && this.#options.hasPassed(modifiedAt + TORN_FOR_MS);
  }

  #watch(path: string): Stats | undefined {
    const stats = statOf(path);
    this.#watchers.use(path, () => new PathWatcher(path, this.#options.onChange)).follow(stats?.ino);
    return stats;
  }

  #remember<Value extends object>(method: string, path: string, create: () => Value): Value {
    return this.#memory.use(`${method} ${path}`, create) as Value;
  }

  #cached<Value>(method: string, path: string, read: (stats: Stats | undefined) => Value): Value {
    const memory = this.#remember<Cached<Value>>(method, path, () => ({}));
    const stats = this.#watch(path);
    if (memory.version !== versionOf(stats)) {
      const isSettled = Math.abs(Date.now() - (stats?.mtimeMs ?? 0)) > TIMESTAMP_STEP_MS;
      memory.version = isSettled ? versionOf(stats) : undefined;
      memory.value = read(stats);
    }
    return memory.value as Value;
  }
}
