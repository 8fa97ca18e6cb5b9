/** The user's account on this computer, and where the companion keeps its files in it. */
import { homedir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
  dataFolder: string;
}

/** Set by the launchers, because a browser or an agent may lack the shell's `XDG_DATA_HOME`. */
export const DATA_FOLDER_VARIABLE = 'TURNWATCH_DATA_DIR';

export function thisMachine(): Machine {
  const { platform, env } = process;
  const dataFolder = env[DATA_FOLDER_VARIABLE] || envPaths('turnwatch', { suffix: '' }).data;
  return { platform, home: homedir(), env, dataFolder };
}

export interface DataPaths {
  /** The copy of the companion. */
  program: string;
  /** Runs the copy, for hooks. */
  launcher: string;
  /** Runs the copy as a native messaging host. */
  hostLauncher: string;
  /** What `connect` did. */
  installation: string;
  /** The host manifests on Windows, where the registry points to them. */
  manifests: string;
  events: string;
  /** An empty file for each running host, named by its pid. */
  hosts: string;
}

export function dataPaths({ dataFolder, platform }: Machine): DataPaths {
  const extension = platform === 'win32' ? '.cmd' : '';
  return {
    program: join(dataFolder, 'turnwatch.mjs'),
    launcher: join(dataFolder, `turnwatch${extension}`),
    hostLauncher: join(dataFolder, `turnwatch-host${extension}`),
    installation: join(dataFolder, 'installation.json'),
    manifests: join(dataFolder, 'manifests'),
    events: join(dataFolder, 'events'),
    hosts: join(dataFolder, 'hosts'),
  };
}

export function placesToWatch(machine: Machine): Pick<Machine, 'home' | 'env'> & { eventsFolder: string } {
  return { home: machine.home, env: machine.env, eventsFolder: dataPaths(machine).events };
}
