/** Finds the sessions: `session-state/SESSION/` has the log, the name, and `inuse.PID.lock` while it is open. */
import type { ProcessId, System } from '../shared/agent/system';
import type { AgentTurn, SessionReader, SessionState } from '../shared/agent/types';
import { isObject } from '../shared/json';
import { COMPLETED } from '../shared/outcome';
import { copilotCli } from './agent';
import { SessionEvents } from './events';

const LOCK = /^inuse\.(\d+)\.lock$/;
/** A process's start time is known only roughly. */
const START_SLACK_MS = 5000;
/** A queued prompt starts within this time of the end before it. */
const NEXT_PROMPT_MS = 250;
/** A sub-agent's result sets the main agent going again within this time, if it does. */
const FOLLOW_UP_MS = 2500;

/** A lock has only the pid, which a later process may have been given. */
function lockHolder({ files, processes }: System, folder: string, lock: string): ProcessId | undefined {
  const pid = Number(LOCK.exec(lock)?.[1]);
  if (!processes.isAlive({ pid })) return undefined;
  const process = processes.describe(pid);
  if (!process) return { pid };
  const isOldEnough = process.startedAt <= (files.modifiedAt(`${folder}/${lock}`) ?? 0) + START_SLACK_MS;
  return isOldEnough || process.args.some((arg) => arg.includes(copilotCli.program)) ? process : undefined;
}

/** One top-level value of `workspace.yaml`. Of a block, its first line. */
function yamlValue(text: string | undefined, key: string): string | undefined {
  const value = new RegExp(`^${key}: (?:[|>][-+]?\\r?\\n\\s+)?(.+)`, 'm').exec(text ?? '')?.[1];
  if (value?.startsWith("'")) return value.slice(1).replace(/'$/, '').replaceAll("''", "'");
  return value?.startsWith('"')
    ? value
        .slice(1)
        .replace(/"$/, '')
        .replace(/\\(["\\])/g, '$1')
    : value;
}

function settledTurn(system: System, { turn, allDoneAt }: SessionEvents, isAlive: boolean): AgentTurn | undefined {
  if (!turn) return undefined;
  if (allDoneAt !== undefined && system.hasPassed(allDoneAt + FOLLOW_UP_MS)) {
    return { ...turn, end: { at: allDoneAt, outcome: COMPLETED } };
  }
  const mayGoOn = isAlive && turn.end?.outcome?.kind === 'completed' && !system.hasPassed(turn.end.at + NEXT_PROMPT_MS);
  return mayGoOn ? { ...turn, end: undefined } : turn;
}

function readSession(system: System, folder: string): SessionState {
  const { files } = system;
  const locks = files.list(folder).filter((name) => LOCK.test(name));
  const [process] = locks.flatMap((lock) => lockHolder(system, folder, lock) ?? []);
  const { reader, unreadable } = files.log(`${folder}/events.jsonl`, () => new SessionEvents());
  const workspace = files.text(`${folder}/workspace.yaml`);
  return {
    cwd: yamlValue(workspace, 'cwd'),
    title: yamlValue(workspace, 'name'),
    life: process ? 'alive' : locks.length > 0 && !reader.hasShutDown ? 'crashed' : 'quit',
    process,
    turn: settledTurn(system, reader, process !== undefined),
    unreadable,
  };
}

function sessionsAtStart({ files }: System, root: string): string[] {
  const ids = files.listOnce(root);
  const missed = new Set(files.missed(ids.map((id) => `${root}/${id}/events.jsonl`)));
  const isLocked = (id: string): boolean => files.listOnce(`${root}/${id}`).some((name) => LOCK.test(name));
  return ids.filter((id) => missed.has(`${root}/${id}/events.jsonl`) || isLocked(id));
}

export const readCopilotSessions: SessionReader = (system) => {
  const { files, folder } = system;
  const root = `${folder}/session-state`;
  // This is how a session that is resumed in its old folder is noticed.
  const open = files.json(`${folder}/open-sessions-state.json`).value;
  const ids = new Set([
    ...files.added(root),
    ...(isObject(open) ? Object.keys(open) : []),
    ...(system.isCatchingUp ? sessionsAtStart(system, root) : []),
    ...system.tracked,
  ]);
  return [...ids]
    .filter((id) => !id.startsWith('.'))
    .map((id) => ({ id, read: () => readSession(system, `${root}/${id}`) }));
};
