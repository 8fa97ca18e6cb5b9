/** The native messaging host. A browser starts one for each profile, and it ends when its input does. */
import { watchFile } from 'node:fs';
import { delimiter } from 'node:path';
import { type HostMessage, PROTOCOL_VERSION } from '../../lib/messages/companion';
import { parseExtensionMessage } from '../../lib/messages/companion-schema';
import { AGENTS } from '../../lib/providers/agents';
import { Connection } from '../host/connection';
import { frame, readMessages } from '../host/framing';
import { markHostRunning } from '../host/running-hosts';
import { dataPaths, type Machine } from '../machine';
import { printError } from '../output';
import { statusOf } from '../setup/agent-setup';
import { readInstallation } from '../setup/installation';
import { allowTitles } from '../watch/titles';

const INSTALLATION_POLL_MS = 2000;
const SETUP_POLL_MS = 30_000;

function send(message: HostMessage): void {
  process.stdout.write(frame(message));
}

/** The extension sees the port close, says so, and starts another host. */
function fail(error: unknown): never {
  printError(error);
  process.exit(1);
}

/** The watcher runs programs too, so this changes the process's own environment. */
function adoptShellVariables(machine: Machine): void {
  const recorded = readInstallation(machine)?.env ?? {};
  const PATH = [recorded.PATH, machine.env.PATH].filter(Boolean).join(delimiter);
  Object.assign(machine.env, recorded, { PATH });
}

/** Greets the extension now, and again whenever an agent's set-up has changed. */
function keepGreeting(machine: Machine): void {
  let sent = '';
  const greet = (): void => {
    const agents = AGENTS.map((agent) => ({ id: agent.id, name: agent.name, status: statusOf(agent, machine) }));
    if (JSON.stringify(agents) !== sent) send({ type: 'hello', protocol: PROTOCOL_VERSION, agents });
    sent = JSON.stringify(agents);
  };
  greet();
  setInterval(greet, SETUP_POLL_MS);
}

/** After `connect` the extension is to start the new copy, and after `disconnect` to find that there is none. */
function exitWhenReinstalled(machine: Machine): void {
  const { installation, program } = dataPaths(machine);
  for (const file of [installation, program]) {
    watchFile(file, { interval: INSTALLATION_POLL_MS }, (now, before) => {
      if (now.mtimeMs !== before.mtimeMs) process.exit(0);
    });
  }
}

export async function host(machine: Machine): Promise<never> {
  process.stdout.on('error', () => process.exit(0));
  adoptShellVariables(machine);
  keepGreeting(machine);
  exitWhenReinstalled(machine);
  let connection: Connection | undefined;
  try {
    for await (const raw of readMessages(process.stdin)) {
      const message = parseExtensionMessage(raw);
      if (!message) continue;
      if (message.type !== 'start') {
        connection?.handle(message).catch(fail);
      } else if (!connection) {
        markHostRunning(machine);
        allowTitles(dataPaths(machine).events, message.titles);
        connection = new Connection(machine, message, send);
        connection.ready.catch(fail);
      }
    }
  } catch (error) {
    fail(error);
  }
  process.exit(0);
}
