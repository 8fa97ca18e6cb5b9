import type { Environment, RunningProcess } from '../../../lib/providers/shared/agent/system';

export interface ProcessSummary {
  pid: number;
  parentPid: number;
  /** The program's file name, perhaps cut short. */
  name: string;
  start: string;
  startedAt: number;
}

/** What one operating system tells about its processes. Undefined stands for one that is gone. */
export interface ProcessTable {
  isAlive(pid: number, start: string | undefined): boolean;
  summary(pid: number): ProcessSummary | undefined;
  /** Those of this user. */
  all(): ProcessSummary[];
  children(pid: number): ProcessSummary[];
  describe(pid: number): RunningProcess | undefined;
  environment(pid: number): Environment;
  /** Which of the processes have the file open. Undefined when that cannot be known. */
  holders(file: string, pids: number[]): number[] | undefined;
}
