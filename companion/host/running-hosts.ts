/** Lets `doctor` tell whether any browser is connected. */
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataPaths, type Machine } from '../machine';
import { makeFolder, PRIVATE_FILE } from '../setup/files';

function isRunning(pid: string): boolean {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

export function countRunningHosts(machine: Machine): number {
  const folder = dataPaths(machine).hosts;
  return existsSync(folder) ? readdirSync(folder).filter(isRunning).length : 0;
}

export function markHostRunning(machine: Machine): void {
  const folder = dataPaths(machine).hosts;
  const unmark = (pid: string): void => rmSync(join(folder, pid), { force: true });
  try {
    makeFolder(folder);
    for (const pid of readdirSync(folder)) if (!isRunning(pid)) unmark(pid);
    writeFileSync(join(folder, String(process.pid)), '', { mode: PRIVATE_FILE });
    process.once('exit', () => unmark(String(process.pid)));
  } catch {
    // A full disk is no reason to stop watching.
  }
}
