/** Finds the sessions, and each one's transcript: `projects/FOLDER/SESSION.jsonl`. */
import type { ProcessId, System } from '../shared/agent/system';
import type { SessionReader, SessionState } from '../shared/agent/types';
import { BoundedMap } from '../shared/bounded';
import { type Entry, readRegistry } from './registry';
import { Transcript } from './transcript';
import { turnAfterExit, turnOfLiveSession } from './turn';

const EXTENSION = '.jsonl';
const MAX_REMEMBERED = 1000;
/** A process that has removed its registry file has exited by then. */
const EXIT_WITHIN_MS = 8000;
/** The user's hooks may hold up a prompt's record. */
const PROMPT_HOOKS_MS = 60_000;

/** The process that last had a session. */
interface Owner {
  process: ProcessId;
  /** When it was first missed in the registry. */
  leftAt?: number;
}

function projectFolders({ files, folder }: System): string[] {
  return files.listOnce(`${folder}/projects`).map((name) => `${folder}/projects/${name}`);
}

function transcriptsIn(folder: string, names: string[]): string[] {
  return names.filter((name) => name.endsWith(EXTENSION)).map((name) => `${folder}/${name}`);
}

/** The folder is named after the working directory, unless that is very long or has changed since. */
function findTranscript(system: System, id: string, entry: Entry | undefined, known: string | undefined): string {
  const exists = (file: string): boolean => system.files.modifiedAt(file) !== undefined;
  const expected = known ?? `${system.folder}/projects/${entry?.cwd?.replace(/[^a-zA-Z0-9]/g, '-')}/${id}${EXTENSION}`;
  if (exists(expected) || (entry && entry.promptedAt === undefined)) return expected;
  const elsewhere = projectFolders(system).map((folder) => `${folder}/${id}${EXTENSION}`);
  return elsewhere.find(exists) ?? expected;
}

function workingSubAgents({ files }: System, transcriptFile: string, { status, promptedAt = 0 }: Entry): Transcript[] {
  if (status === 'idle') return [];
  const folder = `${transcriptFile.slice(0, -EXTENSION.length)}/subagents`;
  return transcriptsIn(folder, files.list(folder))
    .filter((file) => (files.modifiedAt(file) ?? 0) >= promptedAt)
    .map((file) => files.log(file, () => new Transcript()).reader)
    .filter(({ turn, repliedAt }) => turn && !turn.end && repliedAt === undefined);
}

function readSession(system: System, file: string, entry: Entry | undefined): SessionState | undefined {
  const log = system.files.log(file, () => new Transcript());
  const transcript = log.reader;
  const name = entry && !entry.isNameDerived ? entry.name : transcript.customTitle;
  const session = { cwd: entry?.cwd ?? transcript.cwd, title: name ?? transcript.modelTitle ?? entry?.name };
  if (!entry?.isAlive) {
    // A process notes each prompt in its file, so a much later prompt was another's, which left no file.
    const hasQuit = !entry || transcript.typedAt > entry.statusAt + PROMPT_HOOKS_MS;
    return { ...session, life: hasQuit ? 'quit' : 'crashed', ...turnAfterExit(transcript, hasQuit) };
  }

  const alive = { ...session, life: 'alive', process: entry.process } as const;
  const { turn } = transcript;
  const isFromEarlierProcess = turn && turn.activity.at < entry.openedAt && entry.promptedAt === undefined;
  if (isFromEarlierProcess) {
    const earlier = turnAfterExit(transcript, true).turn ?? turn;
    return { ...alive, turn: { ...earlier, cutOff: !earlier.end } };
  }
  const reading = turnOfLiveSession(system, { entry, transcript, subAgents: workingSubAgents(system, file, entry) });
  if (!reading) return undefined;
  // A damaged record may be the very one that told how the turn ended.
  if (log.unreadable && reading.turn && entry.status === 'idle' && !turn?.end) {
    return { ...alive, turn: { ...reading.turn, end: undefined }, unreadable: true };
  }
  return { ...alive, ...reading };
}

/** The owner's file is gone, or names another session. */
function readLeftSession(system: System, file: string, owner: Owner, hasMovedOn: boolean): SessionState | undefined {
  const state = readSession(system, file, undefined);
  if (!state || state.turn?.end || hasMovedOn || !system.processes.isAlive(owner.process)) return state;
  // It is exiting, and may have its last records still to write. Or else its file was deleted.
  owner.leftAt ??= system.now;
  if (!system.hasPassed(owner.leftAt + EXIT_WITHIN_MS)) return undefined;
  return { ...state, life: 'alive', process: owner.process, unreadable: true };
}

export function claudeCodeReader(): SessionReader {
  const paths = new BoundedMap<string, string>(MAX_REMEMBERED);
  const owners = new BoundedMap<string, Owner>(MAX_REMEMBERED);
  return (system) => {
    const { files } = system;
    const registry = readRegistry(system);
    // The files of processes that died long ago are never tidied.
    const ids = new Set([...registry.values()].filter((entry) => entry.isAlive).map((entry) => entry.sessionId));
    for (const id of system.tracked) ids.add(id);
    if (system.isCatchingUp) {
      const all = projectFolders(system).flatMap((folder) => transcriptsIn(folder, files.listOnce(folder)));
      for (const file of files.missed(all)) {
        const id = file.slice(file.lastIndexOf('/') + 1, -EXTENSION.length);
        paths.set(id, file);
        ids.add(id);
      }
    }
    return [...ids].map((id) => ({
      id,
      read(): SessionState | undefined {
        const entry = registry.get(id);
        const file = findTranscript(system, id, entry, paths.get(id));
        paths.set(id, file);
        if (entry?.isAlive) owners.set(id, { process: entry.process });
        const owner = owners.get(id);
        if (!owner || owner.process.pid === entry?.process.pid) return readSession(system, file, entry);
        // An entry that an earlier crash left says nothing of how the owner ended.
        const hasMovedOn = [...registry.values()].some(({ process }) => process.pid === owner.process.pid);
        return readLeftSession(system, file, owner, hasMovedOn);
      },
    }));
  };
}
