import { AGENTS } from '../../lib/providers/agents';
import { dataPaths, type Machine } from '../machine';
import { messageOf, print, printError } from '../output';
import { setupOf } from '../setup/agent-setup';
import { knownBrowsers } from '../setup/browsers';
import { remove, removeEmptyFolders } from '../setup/files';
import { type Installation, NO_INSTALLATION, readInstallation } from '../setup/installation';
import { unregister } from '../setup/manifest';

interface Removal {
  what: string;
  /** False if there was nothing to remove. */
  run(): boolean;
}

/** The usual places are tried as well as the recorded ones, in case the record is gone. */
function removals(machine: Machine, { agentFiles, registrations }: Installation): Removal[] {
  const fromAgents = AGENTS.flatMap((agent) => {
    const recorded = agentFiles.filter((each) => each.agent === agent.id).map(({ file }) => file);
    const setups = (recorded.length > 0 ? recorded : [undefined]).flatMap(
      (file) => setupOf(agent, machine, file) ?? [],
    );
    return setups.map((setup) => ({ what: `the ${setup.kind} for ${agent.name}: ${setup.file}`, run: setup.remove }));
  });
  const usual = knownBrowsers(machine).flatMap((browser) => browser.registrations);
  const fromBrowsers = [...registrations, ...usual].map((registration) => ({
    what: `the registration with ${registration.browser}: ${registration.registryKey ?? registration.manifest}`,
    run: () => unregister(registration),
  }));
  return [...fromAgents, ...fromBrowsers];
}

function attempt({ what, run }: Removal): 'removed' | 'absent' | 'failed' {
  try {
    if (!run()) return 'absent';
    print(`Removed ${what}`);
    return 'removed';
  } catch (error) {
    printError(`could not remove ${what}: ${messageOf(error)}. Mend that and run this again.`);
    return 'failed';
  }
}

export function disconnect(machine: Machine): void {
  const installation = readInstallation(machine) ?? NO_INSTALLATION;
  const outcomes = removals(machine, installation).map(attempt);
  const paths = dataPaths(machine);
  // After a failure, the next run needs the record.
  const ownFiles = Object.values(paths).filter((path) => path !== paths.installation || !outcomes.includes('failed'));
  const run = (): boolean => ownFiles.map(remove).includes(true);
  outcomes.push(attempt({ what: `the companion and its events: ${machine.dataFolder}`, run }));
  removeEmptyFolders([machine.dataFolder, ...installation.createdFolders]);
  if (outcomes.every((outcome) => outcome === 'absent')) print('Turnwatch was not connected, so nothing changed.');
}
