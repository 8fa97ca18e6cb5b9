import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';

export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  exists(path: string): boolean;
}

const THIS_MACHINE: Machine = { platform: process.platform, env: process.env, exists: existsSync };

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Microsoft Edge', 'Chromium'];
const MAC_FIREFOX = '/Applications/Firefox.app/Contents/MacOS/firefox';
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'Chromium/Application/chrome.exe',
];

function within(folders: (string | undefined)[], names: string[], { platform }: Machine): string[] {
  const { join } = platform === 'win32' ? win32 : posix;
  return names.flatMap((name) => folders.flatMap((folder) => (folder ? [join(folder, name)] : [])));
}

function onPath(commands: string[], machine: Machine): string[] {
  const windows = machine.platform === 'win32';
  const names = windows ? commands.flatMap((command) => [command, `${command}.exe`]) : commands;
  return within(machine.env.PATH?.split(windows ? ';' : ':') ?? [], names, machine);
}

function usualPlaces(machine: Machine): string[] {
  const { platform, env } = machine;
  if (platform === 'win32') {
    return within([env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA], WINDOWS_PROGRAMS, machine);
  }
  if (platform !== 'darwin') return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
  const apps = MAC_APPS.map((app) => `Applications/${app}.app/Contents/MacOS/${app}`);
  return within(['/', env.HOME], apps, machine);
}

/** The program that an environment variable names, or else the first of `candidates` that exists. */
function findProgram(variable: string, candidates: string[], machine: Machine): string | undefined {
  // Windows keeps the quotes of `set NAME="a path"`.
  const chosen = machine.env[variable]?.trim().replace(/^"(.*)"$/, '$1');
  if (!chosen) return candidates.find(machine.exists);
  const found = (/[\\/]/.test(chosen) ? [chosen] : onPath([chosen], machine)).find(machine.exists);
  if (!found) throw new Error(`${variable} is set to ${chosen}, but there is no such program.`);
  return found;
}

/** Chrome, Edge or Chromium: the one that `TURNWATCH_BROWSER` names, or else an installed one, or else `fallback`. */
export function findBrowser(fallback?: string, machine: Machine = THIS_MACHINE): string | undefined {
  const candidates = [...onPath(COMMANDS, machine), ...usualPlaces(machine), ...(fallback ? [fallback] : [])];
  return findProgram('TURNWATCH_BROWSER', candidates, machine);
}

export function findFirefox(machine: Machine = THIS_MACHINE): string | undefined {
  const installed = within([machine.env.PROGRAMFILES], ['Mozilla Firefox/firefox.exe'], machine);
  const candidates = [...onPath(['firefox-esr', 'firefox'], machine), MAC_FIREFOX, ...installed];
  return findProgram('TURNWATCH_FIREFOX', candidates, machine);
}

export function hasDisplay({ platform, env }: Machine = THIS_MACHINE): boolean {
  if (platform === 'darwin' || platform === 'win32') return !env.SSH_CONNECTION;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}
