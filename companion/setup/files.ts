/** File operations for setting up and undoing. What they create is the user's alone. */
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_PROGRAM = 0o700;
export const PRIVATE_FOLDER = 0o700;

/** Null if there is no such file. It keeps a BOM and refuses what is not UTF-8, so writing it back loses nothing. */
export function readText(file: string): string | null {
  if (!existsSync(file)) return null;
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
}

/** The folders that `makeFolder` would have to create. */
export function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [...missingFolders(dirname(folder)), folder];
}

export function makeFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Writes a file of the companion's own. False if it held that text already. */
export function writeOwnFile(file: string, text: string, mode = PRIVATE_FILE): boolean {
  if (existsSync(file) && readFileSync(file, 'utf8') === text) {
    chmodSync(file, mode);
    return false;
  }
  makeFolder(dirname(file));
  writeFileSync(file, text, { mode });
  return true;
}

/** Replaces the text of a user's file, through any link, keeping its mode and owner. */
export function rewriteUserFile(file: string, text: string): void {
  writeFileSync(file, text);
}

/** False if there was nothing to remove. */
export function remove(path: string): boolean {
  if (!existsSync(path)) return false;
  rmSync(path, { recursive: true, force: true });
  return true;
}

export function removeEmptyFolders(folders: string[]): void {
  const deepestFirst = folders.toSorted((a, b) => b.length - a.length);
  for (const folder of deepestFirst) if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}
