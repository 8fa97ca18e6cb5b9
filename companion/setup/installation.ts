/** The record of what `connect` did, for `disconnect`, `doctor` and the host. */
import * as v from 'valibot';
import { AGENT_VARIABLES } from '../../lib/providers/agents';
import { dataPaths, type Machine } from '../machine';
import { readText, writeOwnFile } from './files';

const InstallationSchema = v.object({
  registrations: v.array(
    v.object({
      browser: v.string(),
      family: v.picklist(['chromium', 'firefox']),
      manifest: v.string(),
      registryKey: v.optional(v.string()),
    }),
  ),
  /** The files that got a hook or are a plugin. */
  agentFiles: v.array(v.object({ agent: v.string(), file: v.string() })),
  createdFolders: v.array(v.string()),
  /** The variables of the user's shell by which agents and terminals are found. A browser may not have them. */
  env: v.record(v.string(), v.string()),
});

export type Installation = v.InferOutput<typeof InstallationSchema>;

export const NO_INSTALLATION: Installation = { registrations: [], agentFiles: [], createdFolders: [], env: {} };

/** Null if it is missing or damaged. */
export function readInstallation(machine: Machine): Installation | null {
  try {
    return v.parse(InstallationSchema, JSON.parse(readText(dataPaths(machine).installation) ?? ''));
  } catch {
    return null;
  }
}

export function saveInstallation(machine: Machine, installation: Installation): void {
  writeOwnFile(dataPaths(machine).installation, `${JSON.stringify(installation, null, 2)}\n`);
}

export function variablesToRecord({ env }: Machine): Installation['env'] {
  return Object.fromEntries(['PATH', ...AGENT_VARIABLES].flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}
