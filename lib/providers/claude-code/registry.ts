/** `sessions/PID.json`: one file for each process, which a clean exit removes and a crash leaves. */
import type { ProcessId, System } from '../shared/agent/system';
import { dig, lookUp, numberAt, textAt } from '../shared/json';

type Status = 'busy' | 'idle' | 'permission' | 'question';

export interface Entry {
  sessionId: string;
  process: ProcessId;
  isAlive: boolean;
  cwd: string | undefined;
  name: string | undefined;
  /** The name is only the folder's, with a suffix. */
  isNameDerived: boolean;
  /** Undefined when it is not understood. */
  status: Status | undefined;
  statusAt: number;
  promptedAt: number | undefined;
  /** When this process took up the session. */
  openedAt: number;
}

/** `shell`: the turn is over, and a background command lives on. */
const STATUSES: Record<string, Status> = { busy: 'busy', idle: 'idle', shell: 'idle', waiting: 'permission' };

/** `dialog open` is a menu that the user opened, perhaps in mid-turn: it says nothing about the turn. */
const WAITS: Record<string, Status> = { 'input needed': 'question', 'dialog open': 'busy' };

function statusOf(record: unknown): Status | undefined {
  // A process that has just started has none yet.
  const word = dig(record, 'status') ?? 'idle';
  return (word === 'waiting' ? lookUp(WAITS, dig(record, 'waitingFor')) : undefined) ?? lookUp(STATUSES, word);
}

function readEntry({ files, processes }: System, file: string): Entry[] {
  const { value, unreadable } = files.json(file);
  const sessionId = textAt(value, 'sessionId');
  const pid = numberAt(value, 'pid');
  if (!sessionId || pid === undefined) return [];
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
