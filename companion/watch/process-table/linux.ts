/** Reads `/proc`. */
import { readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { uptime } from 'node:os';
import type { Environment, RunningProcess } from '../../../lib/providers/shared/agent/system';
import { namesIn, orUndefined, statOf } from '../stat';
import type { ProcessSummary, ProcessTable } from './types';

const MS_PER_TICK = 10;

function read(pid: number, file: string): string {
  return orUndefined(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';
}

function link(pid: number, file: string): string | undefined {
  return orUndefined(() => readlinkSync(`/proc/${pid}/${file}`));
}

function summary(pid: number): ProcessSummary | undefined {
  // The name may hold spaces and brackets.
  const [, name, rest] = /^\d+ \((.*)\) (.*)/s.exec(read(pid, 'stat')) ?? [];
  const fields = rest?.split(' ') ?? [];
  const [state, parentPid] = fields;
  const start = fields[19];
  if (name === undefined || start === undefined || state === 'Z') return undefined;
  const startedAt = Date.now() - uptime() * 1000 + Number(start) * MS_PER_TICK;
  return { pid, parentPid: Number(parentPid), name, start, startedAt };
}

function describe(pid: number): RunningProcess | undefined {
  const found = summary(pid);
  if (!found) return undefined;
  const tty = [0, 1, 2].map((fd) => link(pid, `fd/${fd}`)).find((path) => /^\/dev\/(pts\/|tty)\d/.test(path ?? ''));
  const args = read(pid, 'cmdline').split('\0');
  return { pid, start: found.start, startedAt: found.startedAt, args, cwd: link(pid, 'cwd'), tty };
}

function all(): ProcessSummary[] {
  return namesIn('/proc')
    .filter((name) => /^\d+$/.test(name) && statOf(`/proc/${name}`)?.uid === process.getuid?.())
    .flatMap((name) => summary(Number(name)) ?? []);
}

function children(pid: number): ProcessSummary[] {
  // Not every kernel is built with these files.
  if (!statOf(`/proc/${pid}/task/${pid}/children`)) return all().filter(({ parentPid }) => parentPid === pid);
  return namesIn(`/proc/${pid}/task`)
    .flatMap((thread) => read(pid, `task/${thread}/children`).match(/\d+/g) ?? [])
    .flatMap((child) => summary(Number(child)) ?? []);
}

function environment(pid: number): Environment {
  const pairs = read(pid, 'environ').split('\0');
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
}

function holders(file: string, pids: number[]): number[] | undefined {
  const target = orUndefined(() => realpathSync(file));
  if (target === undefined) return [];
  return pids.filter((pid) => namesIn(`/proc/${pid}/fd`).some((fd) => link(pid, `fd/${fd}`) === target));
}

function isAlive(pid: number, start: string | undefined): boolean {
  const found = summary(pid);
  return found !== undefined && (start === undefined || start === found.start);
}

export const linux: ProcessTable = { isAlive, summary, all, children, describe, environment, holders };
