/** Which terminal a process sits in. `../terminals/` goes there. */
import { TERMINAL_VARIABLES } from '../../lib/providers/shared/agent/event-log';
import type { Environment } from '../../lib/providers/shared/agent/system';
import { processTable } from './process-table';

export interface Terminal {
  tty: string | null;
  pid: number | null;
  env: Partial<Record<(typeof TERMINAL_VARIABLES)[number], string>>;
}

/** An agent's environment also holds its keys, which must go no further. */
export function terminalVariables(env: Environment): Terminal['env'] {
  const names = TERMINAL_VARIABLES.filter((name) => typeof env[name] === 'string' && env[name] !== '');
  return Object.fromEntries(names.map((name) => [name, env[name]]));
}

/** `noted` is the environment that a hook of the process saw. */
export function terminalOfProcess(pid: number, noted: Environment = {}): Terminal | null {
  if (!processTable.isAlive(pid, undefined)) return null;
  const env = { ...terminalVariables(processTable.environment(pid)), ...terminalVariables(noted) };
  return { pid, tty: processTable.describe(pid)?.tty ?? null, env };
}
