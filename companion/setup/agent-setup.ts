/** Gives an agent the hooks or the plugin that it needs, if it needs any. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { AgentStatus } from '../../lib/messages/companion';
import type { Agent } from '../../lib/providers/agents';
import { dataPaths, type Machine } from '../machine';
import { commandLine, silenced } from '../shell';
import { readText, remove, writeOwnFile } from './files';
import { addHooks, hasHooks, removeHooks } from './hooks';

export interface AgentSetup {
  kind: 'hooks' | 'plugin';
  file: string;
  /** Each of these throws if the file cannot be used. The last two say whether they changed it. */
  isInPlace(): boolean;
  add(): boolean;
  remove(): boolean;
}

export function isInstalled(agent: Agent, { home, env }: Machine): boolean {
  const programs = (env.PATH?.split(delimiter) ?? []).map((folder) => join(folder, agent.program));
  return [agent.folder(home, env), ...programs].some(existsSync);
}

function pluginSetup(file: string, source: string, eventsFolder: string): AgentSetup {
  // Any version of the plugin names the folder that it writes into, in a string.
  const isOurs = (): boolean => readText(file)?.includes(JSON.stringify(eventsFolder).slice(0, -1)) ?? false;
  return {
    kind: 'plugin',
    file,
    isInPlace: () => readText(file) === source,
    add() {
      if (existsSync(file) && !isOurs()) throw new Error('a file of that name is there already');
      return writeOwnFile(file, source);
    },
    remove: () => isOurs() && remove(file),
  };
}

/** Null for an agent that needs none. `recordedFile` is where an earlier `connect` put it. */
export function setupOf({ id, setup }: Agent, machine: Machine, recordedFile?: string): AgentSetup | null {
  if (!setup) return null;
  const { platform, home, env } = machine;
  const { events, launcher } = dataPaths(machine);
  const file = recordedFile ?? setup.file(home, env);
  if (setup.kind === 'plugin') return pluginSetup(file, setup.source(events), events);
  const command = silenced(commandLine([launcher, 'hook', id], platform), platform);
  const hooks = { file, command, entries: setup.entries(command), obstacle: setup.obstacle };
  return {
    kind: 'hooks',
    file,
    isInPlace: () => hasHooks(hooks),
    add: () => addHooks(hooks),
    remove: () => removeHooks(hooks),
  };
}

export function statusOf(agent: Agent, machine: Machine): AgentStatus {
  if (!isInstalled(agent, machine)) return 'not_found';
  try {
    return setupOf(agent, machine)?.isInPlace() === false ? 'needs_setup' : 'watched';
  } catch {
    return 'bad_settings';
  }
}
