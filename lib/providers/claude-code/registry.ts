/** `sessions/PID.json`: one file for each process, which a clean exit removes and a crash leaves. */
import type { ProcessId, System } from '../shared/agent/system';
import { dig, lookUp, numberAt, textAt } from '../shared/json';

type Status = 'busy' | 'idle' | 'permission' | 'question';

export interface Entry {
  sessionId: string;
  process: ProcessId;
  isAlive: boolean;
  cwd?: string;
  name?: string;
  /** The name is only the folder's, with a suffix. */
  isNameDerived: boolean;
  /** Undefined when it is not understood. */
  status?: Status;
  statusAt: number;
  promptedAt?: number;
  /** When this process took up the session. */
  openedAt: number;
}

const WRITTEN_WITHIN_MS = 2000;

/** `shell`: the turn is over, and a background command lives on. */
const STATUSES: Record<string, Status> = { busy: 'busy', idle: 'idle', shell: 'idle', waiting: 'permission' };

/** `dialog open` is a menu that the user opened, perhaps in mid-turn: it says nothing about the turn. */
const WAITS: Record<string, Status> = { 'input needed': 'question', 'dialog open': 'busy' };

function statusOf(record: unknown): Status | undefined {
  // A process that has just started has none yet.
  const word = dig(record, 'status') ?? 'idle';
  return (word === 'waiting' ? lookUp(WAITS, dig(record, 'waitingFor')) : undefined) ?? lookUp(STATUSES, word);
}

/** A live process whose file names no session still gets a row, so that nothing goes unwatched in silence. */
function unreadableEntry({ files, processes, hasPassed }: System, file: string): Entry[] {
  const process = { pid: Number(/(\d+)\.json$/.exec(file)?.[1]) };
  const writtenAt = files.modifiedAt(file) ?? 0;
  // An old file's pid may be another program's by now.
  const isItsWriter = processes.isAlive(process) && (processes.describe(process.pid)?.startedAt ?? 0) <= writtenAt;
  if (!isItsWriter || !hasPassed(writtenAt + WRITTEN_WITHIN_MS)) return [];
  const sessionId = `process-${process.pid}`;
  return [{ sessionId, process, isAlive: true, isNameDerived: true, statusAt: writtenAt, openedAt: writtenAt }];
}

function readEntry(system: System, file: string): Entry[] {
  const { files, processes } = system;
  const { value, unreadable } = files.json(file);
  const sessionId = textAt(value, 'sessionId');
  const pid = numberAt(value, 'pid');
  if (!sessionId || pid === undefined) return unreadableEntry(system, file);
  // Only Linux's start ticks are known to be worded as the system words them.
  const process = { pid, start: textAt(value, 'procStart')?.match(/^\d+$/)?.[0] };
  const entry: Entry = {
    sessionId,
    process,
    isAlive: processes.isAlive(process),
    cwd: textAt(value, 'cwd'),
    name: textAt(value, 'name'),
    isNameDerived: dig(value, 'nameSource') === 'derived',
    status: unreadable ? undefined : statusOf(value),
    statusAt: numberAt(value, 'statusUpdatedAt') ?? files.modifiedAt(file) ?? 0,
    promptedAt: numberAt(value, 'promptedAt'),
    openedAt: numberAt(value, 'sessionSince') ?? numberAt(value, 'startedAt') ?? 0,
  };
  return [entry];
}

/** By session. Of several processes on one session, a live one wins, and then the one that was prompted last. */
export function readRegistry(system: System): Map<string, Entry> {
  const folder = `${system.folder}/sessions`;
  const entries = system.files
    .list(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readEntry(system, `${folder}/${name}`))
    .sort((a, b) => Number(a.isAlive) - Number(b.isAlive) || (a.promptedAt ?? 0) - (b.promptedAt ?? 0));
  return new Map(entries.map((entry) => [entry.sessionId, entry]));
}
