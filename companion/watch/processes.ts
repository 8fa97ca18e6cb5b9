/** The processes of one reader. */
import { spawnSync } from 'node:child_process';
import type { Environment, Processes, ProcessId, RunningProcess } from '../../lib/providers/shared/agent/system';
import { processTable } from './process-table';
import { ScanCache } from './scan-cache';
import { terminalOfProcess } from './terminal';

/** Nothing announces a change in a pane's title or in a process's children. */
const POLL_MS = 400;
/** A helper that an agent runs for itself, such as `git`, is gone by then. */
const LASTING_MS = 300;
/** A browser that the desktop started may lack these. */
const TMUX_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin'];

function readPaneTitle(pid: number, env: Environment): string | undefined {
  const terminal = terminalOfProcess(pid);
  const { TMUX, TMUX_PANE } = terminal?.env ?? {};
  if (!TMUX || !TMUX_PANE) return undefined;
  const socket = TMUX.replace(/,\d+,-?\d+$/, '');
  const args = ['-u', '-S', socket, 'display-message', '-p', '-t', TMUX_PANE, '#{pane_tty} #{pane_title}'];
  const PATH = [env.PATH ?? [], TMUX_FOLDERS].flat().join(':');
  const { stdout } = spawnSync('tmux', args, { encoding: 'utf8', env: { PATH }, timeout: 2000 });
  const [, tty, title] = /^(\S+) (.*)/.exec(stdout ?? '') ?? [];
  // A terminal that was started from a pane inherits its variables.
  return tty === terminal?.tty ? title?.trim() : undefined;
}

export class WatchedProcesses implements Processes {
  readonly #env: Environment;
  readonly #wakeAt: (time: number) => void;
  readonly #holders = new ScanCache<{ changedAt?: number; holder?: RunningProcess | null }>();
  readonly #titles = new ScanCache<{ readAt: number; title?: string }>();

  constructor(env: Environment, wakeAt: (time: number) => void) {
    this.#env = env;
    this.#wakeAt = wakeAt;
  }

  isAlive({ pid, start }: ProcessId): boolean {
    return Number.isInteger(pid) && pid > 0 && processTable.isAlive(pid, start);
  }

  describe(pid: number): RunningProcess | undefined {
    return processTable.describe(pid);
  }

  named(program: string): RunningProcess[] {
    const found = processTable.all().filter(({ name }) => name.startsWith(program));
    return found.flatMap(({ pid }) => this.describe(pid) ?? []);
  }

  holderOf(file: string, program: string, changedAt: number): RunningProcess | null | undefined {
    const memory = this.#holders.use(file, () => ({}));
    // The search looks at every process, so it is made again only for a reason.
    if (memory.holder ? this.isAlive(memory.holder) : memory.changedAt === changedAt) return memory.holder;
    const candidates = this.named(program);
    const pids = processTable.holders(
      file,
      candidates.map(({ pid }) => pid),
    );
    memory.changedAt = changedAt;
    memory.holder = pids && (candidates.find(({ pid }) => pids.includes(pid)) ?? null);
    return memory.holder;
  }

  hasChildSince(pid: number, time: number): boolean {
    const now = Date.now();
    this.#wakeAt(now + POLL_MS);
    return processTable.children(pid).some(({ startedAt }) => startedAt > time && startedAt < now - LASTING_MS);
  }

  paneTitle(pid: number): string | undefined {
    const memory = this.#titles.use(String(pid), () => ({ readAt: 0 }));
    if (Math.abs(Date.now() - memory.readAt) >= POLL_MS) {
      memory.title = readPaneTitle(pid, this.#env);
      memory.readAt = Date.now();
    }
    this.#wakeAt(memory.readAt + POLL_MS);
    return memory.title;
  }

  sweep(): void {
    this.#holders.sweep();
    this.#titles.sweep();
  }
}
