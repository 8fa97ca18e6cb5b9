/** Copies the companion to the data folder, with scripts that start it from a browser's or a hook's bare environment. */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { quote } from 'shlex';
import { DATA_FOLDER_VARIABLE, dataPaths, type Machine } from '../machine';
import { PRIVATE_PROGRAM, writeOwnFile } from './files';

/** The text of the one built file, which this module is part of. */
export function runningProgram(): string {
  return readFileSync(fileURLToPath(import.meta.url), 'utf8');
}

/** If Node has moved, as it does when a version manager updates it, the one on the `PATH` is tried. */
export function launcherScript(machine: Machine, node: string, entry: 'command' | 'host'): string {
  if (machine.platform === 'win32') {
    return [
      '@echo off',
      'setlocal DisableDelayedExpansion',
      // Otherwise the lines below are read in the system's legacy code page.
      ...(/[^ -~]/.test(node) ? ['chcp 65001 >nul'] : []),
      `set "${DATA_FOLDER_VARIABLE}=%~dp0."`,
      `set "NODE=${node.replaceAll('%', '%%')}"`,
      'if not exist "%NODE%" set "NODE=node"',
      `"%NODE%" "%~dp0turnwatch.mjs" ${entry === 'host' ? 'host' : '%*'}`,
      '',
    ].join('\r\n');
  }
  return [
    '#!/bin/sh',
    `export ${DATA_FOLDER_VARIABLE}=${quote(machine.dataFolder)}`,
    `node=${quote(node)}`,
    '[ -x "$node" ] || node=node',
    `exec "$node" ${quote(dataPaths(machine).program)} ${entry === 'host' ? 'host' : '"$@"'}`,
    '',
  ].join('\n');
}

/** False if all was up to date. */
export function installProgram(machine: Machine): boolean {
  const { program, launcher, hostLauncher } = dataPaths(machine);
  return [
    writeOwnFile(program, runningProgram(), PRIVATE_PROGRAM),
    writeOwnFile(launcher, launcherScript(machine, process.execPath, 'command'), PRIVATE_PROGRAM),
    writeOwnFile(hostLauncher, launcherScript(machine, process.execPath, 'host'), PRIVATE_PROGRAM),
  ].includes(true);
}
