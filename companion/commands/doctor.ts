/** Checks each link from the agents to the extension, and gives the mend for a broken one. It changes nothing. */
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { AGENTS, type Agent } from '../../lib/providers/agents';
import { countRunningHosts } from '../host/running-hosts';
import { dataPaths, type Machine } from '../machine';
import { messageOf, print } from '../output';
import { isInstalled, setupOf } from '../setup/agent-setup';
import type { Registration } from '../setup/browsers';
import { readText } from '../setup/files';
import { readInstallation } from '../setup/installation';
import { runningProgram } from '../setup/launchers';
import { isInRegistry, readManifest } from '../setup/manifest';

type Finding =
  { result: 'ok' | 'note'; text: string; mend?: string } | { result: 'broken'; text: string; mend: string };

const CONNECT =
  'Run `turnwatch connect --extension-id ID`. "Terminal agents", in the options of Turnwatch, has the id.';
const HOST_TIMEOUT_MS = 10_000;

const ok = (text: string): Finding => ({ result: 'ok', text });
const broken = (text: string, mend = CONNECT): Finding => ({ result: 'broken', text, mend });

function checkProgram(machine: Machine): Finding {
  const { program, launcher, hostLauncher } = dataPaths(machine);
  const missing = [program, launcher, hostLauncher].find((file) => !existsSync(file));
  if (missing) return broken(`The companion is not installed: ${missing} is missing.`);
  const [command, args] = machine.platform === 'win32' ? ['cmd', ['/c', hostLauncher]] : [hostLauncher, []];
  const { stdout, stderr, error } = spawnSync(command, args, { input: '', timeout: HOST_TIMEOUT_MS, encoding: 'utf8' });
  if (!stdout?.includes('"hello"')) {
    return broken(`The companion does not start: ${error?.message ?? stderr.trim().split('\n').at(-1)?.slice(0, 200)}`);
  }
  if (readText(program) === runningProgram()) return ok(`The companion starts: ${program}`);
  return { result: 'note', text: `The companion starts, but is another version than this: ${program}`, mend: CONNECT };
}

function checkEvents(machine: Machine): Finding {
  const { events } = dataPaths(machine);
  try {
    accessSync(events, constants.R_OK | constants.W_OK);
    return ok(`Hooks can leave their events: ${events}`);
  } catch (error) {
    const mend = existsSync(events) ? 'Make that folder readable and writable for yourself.' : CONNECT;
    return broken(`Hooks cannot leave their events: ${messageOf(error)}`, mend);
  }
}

function checkRegistration(registration: Registration, machine: Machine): Finding {
  const { browser, manifest: file, registryKey } = registration;
  const manifest = readManifest(registration);
  const notRegistered = (why: string): Finding => broken(`Not registered with ${browser}: ${why}.`);
  if (!manifest?.extensionIds.length) return notRegistered(`${file} is missing or damaged`);
  if (manifest.launcher !== dataPaths(machine).hostLauncher) return notRegistered(`${file} names another program`);
  if (registryKey && !isInRegistry(registration)) return notRegistered(`${registryKey} is missing`);
  return ok(`Registered with ${browser}, for ${manifest.extensionIds.join(', ')}: ${file}`);
}

function checkExtension(machine: Machine): Finding {
  const count = countRunningHosts(machine);
  if (count > 0)
    return ok(count === 1 ? 'A browser profile is connected.' : `${count} browser profiles are connected.`);
  const mend = 'Open the browser, and switch on "Terminal agents" in the options of Turnwatch.';
  return { result: 'note', text: 'No browser is connected at the moment.', mend };
}

function checkAgent(agent: Agent, machine: Machine): Finding {
  if (!isInstalled(agent, machine)) return { result: 'note', text: `${agent.name} was not found.` };
  const setup = setupOf(agent, machine);
  if (!setup) return ok(`${agent.name} needs no set-up: ${agent.folder(machine.home, machine.env)}`);
  try {
    if (setup.isInPlace()) return ok(`${agent.name} has its ${setup.kind}: ${setup.file}`);
    return broken(`${agent.name} lacks its ${setup.kind}: ${setup.file}`);
  } catch (error) {
    return broken(`${agent.name}: ${setup.file} cannot be used: ${messageOf(error)}.`, `Mend that file. ${CONNECT}`);
  }
}

export function doctor(machine: Machine): void {
  const registrations = readInstallation(machine)?.registrations ?? [];
  const findings = [
    checkProgram(machine),
    checkEvents(machine),
    ...registrations.map((registration) => checkRegistration(registration, machine)),
    registrations.length > 0 ? checkExtension(machine) : broken('Not registered with any browser.'),
    ...AGENTS.map((agent) => checkAgent(agent, machine)),
  ];
  for (const { result, text, mend } of findings) {
    print(`${result.padEnd(8)}${text}`);
    if (mend) print(`${''.padEnd(8)}${mend}`);
  }
  if (findings.some(({ result }) => result === 'broken')) process.exitCode = 1;
}
