/** Finds the threads, their rollouts (`sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl`) and the processes that run them. */
import type { LogReader, RunningProcess, System } from '../shared/agent/system';
import { BoundedMap } from '../shared/bounded';
import { textAt } from '../shared/json';
import { codex } from './agent';

export interface Thread {
  id: string;
  /** Its own id, unless it is a sub-agent's. */
  rootId: string;
  cwd: string | undefined;
  /** Undefined until its first prompt. */
  file: string | undefined;
  isLocked: boolean;
  /** The process that runs it: null if none does, and undefined where that cannot be known. */
  runner: RunningProcess | null | undefined;
}

const ID = /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.(?:jsonl|lock)$/;
const DAY_MS = 24 * 60 * 60_000;
const MAX_REMEMBERED_PATHS = 1000;

function idOf(name: string): string[] {
  return ID.exec(name)?.slice(1) ?? [];
}

/** An id is a version 7 UUID, which begins with its time. */
export function createdAt(id: string): number {
  return Number.parseInt(id.replace('-', '').slice(0, 12), 16);
}

/** Named in local time. */
function dayFolder({ folder }: System, time: number): string {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return `${folder}/sessions/${parts.map((part) => String(part).padStart(2, '0')).join('/')}`;
}

/** Whatever runs a thread holds `ID.lock` here open. A crash leaves the file. */
function lockFolder({ folder }: System): string {
  return `${folder}/thread-writer-locks`;
}

function allRollouts({ files, folder }: System): string[] {
  const inside = (parent: string): string[] => files.listOnce(parent).map((name) => `${parent}/${name}`);
  return inside(`${folder}/sessions`).flatMap(inside).flatMap(inside).flatMap(inside);
}

/** `session_index.jsonl`, where the last line about a thread has its name. */
export class ThreadNames implements LogReader {
  readonly byId = new Map<string, string>();
  readonly knowsTurn = true;

  read(record: unknown): boolean {
    const [id, name] = [textAt(record, 'id'), textAt(record, 'thread_name')];
    if (id && name) this.byId.set(id, name);
    return true;
  }
}

export class ThreadFinder {
  readonly #paths = new BoundedMap<string, string>(MAX_REMEMBERED_PATHS);

  find(system: System): Thread[] {
    const { files } = system;
    const today = dayFolder(system, system.now);
    const added = files.added(today).map((name) => `${today}/${name}`);
    const rollouts = system.isCatchingUp ? allRollouts(system) : [];
    const found = [...added, ...files.missed(rollouts)].flatMap(idOf);
    const locked = files.list(lockFolder(system)).flatMap(idOf);
    const ids = new Set([...locked, ...found, ...system.tracked]);
    for (const file of [...rollouts, ...added]) {
      for (const id of idOf(file)) if (ids.has(id)) this.#paths.set(id, file);
    }

    const threads = new Map<string, Thread>();
    for (const id of ids) {
      const thread = this.#describe(system, id, locked.includes(id));
      threads.set(id, thread);
      // A set visits what is added to it, so a sub-agent brings its root in.
      ids.add(thread.rootId);
    }
    return [...threads.values()];
  }

  #describe(system: System, id: string, isLocked: boolean): Thread {
    const { files, processes } = system;
    const file = this.#rolloutOf(system, id);
    const header = file && files.header(file);
    const parentId = textAt(header, 'payload', 'parent_thread_id');
    const rootId = parentId ? (textAt(header, 'payload', 'session_id') ?? parentId) : id;
    const thread = { id, rootId, cwd: textAt(header, 'payload', 'cwd'), file, isLocked };
    // A version that has no locks gives no way to tell.
    if (!isLocked) return { ...thread, runner: files.modifiedAt(lockFolder(system)) === undefined ? undefined : null };
    const lock = `${lockFolder(system)}/${id}.lock`;
    const changedAt = Math.max(files.modifiedAt(lock) ?? 0, files.modifiedAt(file ?? lock) ?? 0);
    return { ...thread, runner: processes.holderOf(lock, codex.program, changedAt) };
  }

  #rolloutOf(system: System, id: string): string | undefined {
    const known = this.#paths.get(id);
    if (known) return known;
    // The time zone may have changed since.
    for (const days of [0, -1, 1]) {
      const folder = dayFolder(system, createdAt(id) + days * DAY_MS);
      const names = days === 0 ? system.files.list(folder) : system.files.listOnce(folder);
      const name = names.find((each) => each.endsWith(`${id}.jsonl`));
      if (name) return this.#paths.set(id, `${folder}/${name}`).get(id);
    }
    return undefined;
  }
}
