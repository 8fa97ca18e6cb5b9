/** Adds hooks to an agent's settings file, after the user's own, and takes exactly those out again. */
import { accessSync, constants, existsSync, lstatSync, readFileSync } from 'node:fs';
import type { Node } from 'jsonc-parser';
import { readText, remove, rewriteUserFile, writeOwnFile } from './files';
import * as jsonc from './jsonc';

export interface Hooks {
  file: string;
  /** What each entry runs, by which it is found again. */
  command: string;
  /** By event: the entry for the array at `hooks.EVENT`. */
  entries: Record<string, object>;
  /** Why the agent would not run them under these settings, if it would not. */
  obstacle?(settings: unknown): string | undefined;
}

export const backupOf = (file: string): string => `${file}.before-turnwatch`;

function holdsCommand(node: Node, command: string): boolean {
  return node.value === command || (node.children ?? []).some((child) => holdsCommand(child, command));
}

function entriesIn(text: string): Node[] {
  const lists = (jsonc.nodeAt(text, ['hooks'])?.children ?? []).map((property) => property.children?.[1]);
  return lists.flatMap((list) => (list?.type === 'array' && list.children) || []);
}

/** The user may have added hooks of their own to our entry. Then only ours goes. */
function ownPart(entry: Node, command: string): Node {
  const group = entry.children?.find(({ children }) => children?.[0]?.value === 'hooks')?.children?.[1]?.children ?? [];
  return (group.length > 1 && group.find((hook) => holdsCommand(hook, command))) || entry;
}

function withoutHooks(text: string, command: string): string {
  const entry = entriesIn(text).find((each) => holdsCommand(each, command));
  return entry ? withoutHooks(jsonc.remove(text, ownPart(entry, command)), command) : text;
}

function missingEvents(text: string, { command, entries }: Hooks): string[] {
  return Object.keys(entries).filter((event) => {
    const list = jsonc.nodeAt(text, ['hooks', event]);
    return !list || !holdsCommand(list, command);
  });
}

function expectType(text: string, path: string[], type: 'object' | 'array'): void {
  const node = jsonc.nodeAt(text, path);
  const name = path.length > 0 ? `"${path.join('.')}"` : 'its content';
  if (node && node.type !== type) throw new Error(`${name} is not an ${type}`);
  const namesakes = node?.parent?.parent?.children?.filter(({ children }) => children?.[0]?.value === path.at(-1));
  if (namesakes && namesakes.length > 1) throw new Error(`${name} appears more than once`);
}

function withHooks(text: string, hooks: Hooks): string {
  expectType(text, [], 'object');
  expectType(text, ['hooks'], 'object');
  return missingEvents(text, hooks).reduce((edited, event) => {
    expectType(edited, ['hooks', event], 'array');
    return jsonc.append(edited, ['hooks', event], hooks.entries[event]);
  }, text);
}

/** Removes the arrays, and the `hooks` object, that are empty and were not in the original. */
function withoutLeftovers(text: string, original: string, { entries }: Hooks): string {
  const paths = [...Object.keys(entries).map((event) => ['hooks', event]), ['hooks']];
  return paths.reduce((edited, path) => {
    const node = jsonc.nodeAt(edited, path);
    const isEmpty = node && /^.\s*.$/.test(edited.slice(node.offset, node.offset + node.length));
    return isEmpty && !jsonc.nodeAt(original, path) ? jsonc.remove(edited, node) : edited;
  }, text);
}

/** Null if there is no file. Throws if it cannot be parsed, or has an obstacle. */
function readSettings({ file, obstacle }: Hooks): string | null {
  const text = readText(file);
  const found = obstacle?.(jsonc.valueIn(text ?? ''));
  if (found) throw new Error(found);
  return text;
}

/** Throws if the file cannot be used. */
export function hasHooks(hooks: Hooks): boolean {
  return missingEvents(readSettings(hooks) ?? '', hooks).length === 0;
}

/** False if they were there already. Throws, with nothing written, if the file cannot be edited. */
export function addHooks(hooks: Hooks): boolean {
  const { file, command } = hooks;
  const current = readSettings(hooks);
  const edited = withHooks(current ?? '', hooks);
  if (edited === current) return false;
  if (current === null) {
    if (lstatSync(file, { throwIfNoEntry: false })) throw new Error('it is a link to a file that does not exist');
    return writeOwnFile(file, edited);
  }
  accessSync(file, constants.W_OK);
  if (withoutHooks(current, command) === current) writeOwnFile(backupOf(file), current);
  rewriteUserFile(file, edited);
  return true;
}

function restored(current: string, backup: string | null, hooks: Hooks): string {
  const original = backup ?? '';
  if (withHooks(original, hooks) === current) return original;
  return withoutLeftovers(withoutHooks(current, hooks.command), original, hooks);
}

/** A file that the user has not edited since gets its old bytes back. False if none of the hooks was there. */
export function removeHooks(hooks: Hooks): boolean {
  const { file, command } = hooks;
  // A file that never had them is not parsed, as it may not be valid.
  const current = existsSync(file) && readFileSync(file).includes('turnwatch') ? readText(file) : null;
  const hadHooks = current !== null && withoutHooks(current, command) !== current;
  if (hadHooks) {
    const backup = readText(backupOf(file));
    const text = restored(current, backup, hooks);
    // With no backup, the file was created for the hooks.
    if (backup === null && /^[\s{}]*$/.test(text)) remove(file);
    else rewriteUserFile(file, text);
  }
  remove(backupOf(file));
  return hadHooks;
}
