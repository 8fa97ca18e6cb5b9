import { existsSync, readdirSync, type Stats, statSync } from 'node:fs';

/** For a file or a process that may vanish, or be closed to us, at any moment. */
export function orUndefined<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function statOf(path: string): Stats | undefined {
  return orUndefined(() => statSync(path, { throwIfNoEntry: false }));
}

export function namesIn(folder: string): string[] {
  // A missing folder is polled, and the check is cheaper than an exception.
  return (existsSync(folder) && orUndefined(() => readdirSync(folder))) || [];
}

/** Differs whenever the file has been written or replaced. */
export function versionOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : 'missing';
}
