/** What a client's process and its pane's title tell. The title is `THREAD NAME | FOLDER`, led by the state. */
import type { AskReason } from '../../model/vocabulary';
import type { RunningProcess, System } from '../shared/agent/system';
import { codex } from './agent';
import { type PendingCall, QUESTION_TOOL } from './rollout';

const ASKING = /^(\[ . \] )?Action Required( \| |$)/;
const SPINNER = /^[\u2800-\u28ff] /;
/** `terminal_title = ["session-id"]` shows this much of the id. */
const ID_IN_TITLE = 29;
/** A call that needs no approval after all has started, or has its output, by then. */
const START_WITHIN_MS = 1500;

export interface NamedThread {
  id: string;
  name: string | undefined;
  cwd: string | undefined;
  createdAt: number;
}

export function isDaemon({ args }: RunningProcess): boolean {
  return args.includes('app-server');
}

/**
 * Whether a call waits for the user, where no daemon says so. A tmux pane's title tells exactly. Elsewhere it is
 * inferred: the call needs approval, and no command has started for it.
 */
export function inferAsk(system: System, pid: number | undefined, call: PendingCall): AskReason | undefined {
  const reason = call.tool === QUESTION_TOOL ? 'question' : 'permission';
  const title = (pid !== undefined && system.processes.paneTitle(pid)) || '';
  if (ASKING.test(title)) return reason;
  if (SPINNER.test(title) || !call.needsUser) return undefined;
  const hasStarted = reason === 'permission' && pid !== undefined && system.processes.hasChildSince(pid, call.at);
  return !hasStarted && system.hasPassed(call.at + START_WITHIN_MS) ? reason : undefined;
}

function showsName(title: string, name: string | undefined): boolean {
  const shown = title.replace(ASKING, '').replace(SPINNER, '').split(' | ').slice(0, -1).join(' | ');
  const [, start] = /^(.+?)(\.\.\.|…)$/.exec(shown) ?? [];
  return shown === (name ?? '') || (start !== undefined && name?.startsWith(start) === true);
}

/** Clients and threads that look alike belong together in order, if each thread began before the next client did. */
function pairInOrder(clients: RunningProcess[], alike: NamedThread[], id: string): RunningProcess | undefined {
  const threads = alike.toSorted((a, b) => a.createdAt - b.createdAt);
  const sorted = clients.toSorted((a, b) => a.startedAt - b.startedAt);
  if (sorted.length !== threads.length) return undefined;
  const isInOrder = sorted.slice(1).every(({ startedAt }, index) => {
    return (threads[index]?.createdAt ?? 0) < startedAt && startedAt < (threads[index + 1]?.createdAt ?? 0);
  });
  return isInOrder ? sorted[threads.findIndex((thread) => thread.id === id)] : undefined;
}

/** The client that shows one of the daemon's threads. Nothing records it, so it is undefined unless only one fits. */
export function findClient({ processes }: System, thread: NamedThread, all: NamedThread[]): RunningProcess | undefined {
  const clients = processes
    .named(codex.program)
    .filter(({ tty, args }) => tty && !args.some((arg) => ['app-server', '--no-daemon', 'exec'].includes(arg)))
    .map((client) => ({ ...client, title: processes.paneTitle(client.pid) }));
  const byId = clients.find(({ title }) => title?.includes(thread.id.slice(0, ID_IN_TITLE)));
  if (byId) return byId;

  const here = all.filter(({ cwd }) => cwd === thread.cwd);
  const isHere = ({ cwd }: RunningProcess): boolean => cwd === thread.cwd;
  const titled = clients.filter(({ title }) => title !== undefined && showsName(title, thread.name));
  if (titled.length === 0) {
    const untitled = clients.filter((client) => client.title === undefined && isHere(client));
    return pairInOrder(untitled, here, thread.id);
  }
  const namesakes = all.filter(({ name }) => name === thread.name);
  if (titled.length === 1 && namesakes.length === 1 && thread.name !== undefined) return titled[0];
  const namesakesHere = namesakes.filter((other) => here.includes(other));
  return pairInOrder(titled.filter(isHere), namesakesHere, thread.id);
}
