/** Asks `ps` and `lsof`, as on macOS. Windows has neither, so there only a pid's existence is known. */
import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import type { Environment, RunningProcess } from '../../../lib/providers/shared/agent/system';
import { BoundedMap } from '../../../lib/providers/shared/bounded';
import { orUndefined } from '../stat';
import type { ProcessSummary, ProcessTable } from './types';

const SUMMARY = /^\s*(\d+)\s+(\d+)\s+(\w+ \w+ +\d+ [\d:]+ \d+)\s+(.*)$/;
const MAX_REMEMBERED = 1000;

/** Undefined when the program is missing, or too slow. */
function output(program: string, ...args: string[]): string | undefined {
  if (process.platform === 'win32') return undefined;
  const env = { PATH: '/bin:/usr/bin:/usr/sbin', LC_ALL: 'C', TZ: 'UTC' };
  const { error, stdout } = spawnSync(program, args, { encoding: 'utf8', env, timeout: 2000 });
  return error ? undefined : stdout;
}

function summaries(...selection: string[]): ProcessSummary[] {
  const lines = output('ps', '-o', 'pid=,ppid=,lstart=,comm=', ...selection)?.split('\n') ?? [];
  return lines.flatMap((line) => {
    const [, pid, parentPid, start = '', command = ''] = SUMMARY.exec(line) ?? [];
    const startedAt = Date.parse(`${start} UTC`);
    return pid ? [{ pid: Number(pid), parentPid: Number(parentPid), name: basename(command), start, startedAt }] : [];
  });
}

/** Each look costs a process. A pid is not given out again without being seen dead first. */
const described = new BoundedMap<number, RunningProcess | undefined>(MAX_REMEMBERED);

function summary(pid: number): ProcessSummary | undefined {
  return summaries('-p', String(pid))[0];
}

function describe(pid: number): RunningProcess | undefined {
  if (described.has(pid)) return described.get(pid);
  const found = summary(pid);
  const [tty, ...args] = output('ps', '-o', 'tty=,args=', '-p', String(pid))?.trim().split(/\s+/) ?? [];
  const cwd = /^n(.*)$/m.exec(output('lsof', '-a', '-p', String(pid), '-d', 'cwd', '-Fn') ?? '')?.[1];
  const details = { args, cwd, tty: tty && !tty.startsWith('?') ? `/dev/${tty}` : undefined };
  described.set(pid, found && { pid, start: found.start, startedAt: found.startedAt, ...details });
  return described.get(pid);
}

function isAlive(pid: number, start: string | undefined): boolean {
  if (!orUndefined(() => process.kill(pid, 0))) {
    described.delete(pid);
    return false;
  }
  // A start time in other words than those of `ps` cannot be compared.
  return !start?.includes(':') || (describe(pid)?.start ?? start) === start;
}

function all(): ProcessSummary[] {
  return summaries('-U', String(process.getuid?.()));
}

/** `ps` prints the environment after the arguments, so a value is cut at its first space. */
function environment(pid: number): Environment {
  const words = output('ps', 'eww', '-o', 'command=', '-p', String(pid))?.split(/\s+/) ?? [];
  return Object.fromEntries(words.map((word) => word.split(/=(.*)/s, 2)));
}

function holders(file: string, pids: number[]): number[] | undefined {
  const found = output('lsof', '-t', '--', file)?.split('\n').map(Number);
  return found && pids.filter((pid) => found.includes(pid));
}

export const portable: ProcessTable = {
  isAlive,
  summary,
  all,
  children: (pid) => all().filter(({ parentPid }) => parentPid === pid),
  describe,
  environment,
  holders,
};
