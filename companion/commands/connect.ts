import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { FIREFOX_EXTENSION_ID, isChromiumId } from '../../lib/messages/companion';
import { AGENTS, type Agent } from '../../lib/providers/agents';
import { dataPaths, type Machine } from '../machine';
import { messageOf, print, printError } from '../output';
import { isInstalled, setupOf } from '../setup/agent-setup';
import { firefox, installedBrowsers, type Registration, registrationsForUserData } from '../setup/browsers';
import { makeFolder, missingFolders } from '../setup/files';
import { backupOf } from '../setup/hooks';
import { NO_INSTALLATION, readInstallation, saveInstallation, variablesToRecord } from '../setup/installation';
import { installProgram } from '../setup/launchers';
import { register } from '../setup/manifest';

export interface ConnectOptions {
  extensionId: string;
  userDataDir?: string;
}

function chooseRegistrations(machine: Machine, { extensionId, userDataDir }: ConnectOptions): Registration[] {
  // All of a user's Firefox profiles share one folder of manifests.
  if (!isChromiumId(extensionId)) return firefox(machine).registrations;
  if (userDataDir !== undefined) return registrationsForUserData(machine, resolve(userDataDir));
  const found = installedBrowsers(machine).flatMap(({ registrations }) => registrations);
  if (found.some(({ family }) => family === 'chromium')) return found;
  throw new Error('found no profile of Chrome, Chromium, Edge or Brave. Name its folder with --user-data-dir.');
}

function withoutRepeats<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function connectBrowser(registration: Registration, machine: Machine, extensionId: string): void {
  const { browser, family, manifest, registryKey } = registration;
  const id = family === 'firefox' && isChromiumId(extensionId) ? FIREFOX_EXTENSION_ID : extensionId;
  try {
    const hasChanged = register(registration, dataPaths(machine).hostLauncher, id);
    print(`${hasChanged ? 'Registered' : 'Already registered'} with ${browser}: ${registryKey ?? manifest}`);
  } catch (error) {
    printError(`not registered with ${browser}: ${messageOf(error)}`);
  }
}

/** The browser's own pages show the folder of one profile, which is a level too deep. */
function warnIfUnused(userDataDir: string): void {
  if (existsSync(join(userDataDir, 'Local State'))) return;
  print('No browser seems to have used that folder yet. It must be the one that holds "Local State" and "Default".');
}

function connectAgent(agent: Agent, machine: Machine): void {
  const setup = setupOf(agent, machine);
  if (!setup) {
    print(`${agent.name} needs no set-up.`);
  } else if (!isInstalled(agent, machine)) {
    print(`${agent.name} was not found. If you install it, run this command again.`);
  } else {
    const { kind, file } = setup;
    try {
      const hasChanged = setup.add();
      const backup = existsSync(backupOf(file)) ? ` (backup: ${backupOf(file)})` : '';
      if (hasChanged) print(`Added the ${kind} for ${agent.name}: ${file}${backup}. Restart its running sessions.`);
      else print(`${agent.name} already has its ${kind}: ${file}`);
    } catch (error) {
      printError(`left ${file} untouched: ${messageOf(error)}. Mend that and run this again to watch ${agent.name}.`);
    }
  }
}

/** A browser or an agent that cannot be set up fails the command, but does not hold up the others. */
export function connect(machine: Machine, options: ConnectOptions): void {
  const registrations = chooseRegistrations(machine, options);
  const agentFiles = AGENTS.filter((agent) => isInstalled(agent, machine)).flatMap((agent) => {
    const setup = setupOf(agent, machine);
    return setup ? [{ agent: agent.id, file: setup.file }] : [];
  });
  const before = readInstallation(machine) ?? NO_INSTALLATION;
  const files = [...registrations.map(({ manifest }) => manifest), ...agentFiles.map(({ file }) => file)];
  const createdFolders = [dataPaths(machine).events, ...files.map(dirname)].flatMap(missingFolders);

  // Recorded first, so that `disconnect` can undo a run that was cut short.
  saveInstallation(machine, {
    registrations: withoutRepeats([...before.registrations, ...registrations]),
    agentFiles: withoutRepeats([...before.agentFiles, ...agentFiles]),
    createdFolders: withoutRepeats([...before.createdFolders, ...createdFolders]),
    env: variablesToRecord(machine),
  });
  makeFolder(dataPaths(machine).events);
  const wasCopied = installProgram(machine);
  print(`${wasCopied ? 'Copied the companion to' : 'The companion is up to date in'} ${machine.dataFolder}`);
  for (const registration of registrations) connectBrowser(registration, machine, options.extensionId);
  if (options.userDataDir !== undefined && isChromiumId(options.extensionId)) warnIfUnused(options.userDataDir);
  for (const agent of AGENTS) connectAgent(agent, machine);
  print();
  print('"Terminal agents", in the options of Turnwatch, shows the connection. `turnwatch disconnect` undoes this.');
}
