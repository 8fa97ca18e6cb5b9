/** The commands and their arguments. Each is loaded when it is run, since `report` is called from hooks. */
import { Argument, Command, InvalidArgumentError } from 'commander';
import { FIREFOX_EXTENSION_ID, isChromiumId } from '../lib/messages/companion';
import { REPORT_EVENTS } from '../lib/providers/shared/agent/report';
import { version } from '../package.json';
import { dataPaths, thisMachine } from './machine';
import { printError } from './output';
import { orUndefined } from './watch/stat';

function parseExtensionId(id: string): string {
  if (isChromiumId(id) || id === FIREFOX_EXTENSION_ID) return id;
  throw new InvalidArgumentError('Copy it from "Terminal agents", in the options of Turnwatch.');
}

function parsePid(text: string): number {
  if (/^[1-9]\d{0,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a process id.');
}

export async function runCli(): Promise<void> {
  const machine = thisMachine();
  const program = new Command('turnwatch')
    .description('Shows terminal agents in the inbox of the Turnwatch browser extension.')
    .version(version);

  program
    .command('connect')
    .description('register the companion with your browsers, and set up the agents that need it')
    .requiredOption('--extension-id <id>', 'the id under "Terminal agents" in the options', parseExtensionId)
    .option('--user-data-dir <dir>', 'register only with the browser that is started with this folder')
    .action(async (options) => (await import('./commands/connect')).connect(machine, options));

  program
    .command('disconnect')
    .description('undo all that connect did')
    .action(async () => (await import('./commands/disconnect')).disconnect(machine));

  program
    .command('doctor')
    .description('check each link from the agents to the extension')
    .action(async () => (await import('./commands/doctor')).doctor(machine));

  program
    .command('status')
    .description("list the agents' sessions and their states, with no browser")
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./commands/status')).status(machine, options));

  program
    .command('report')
    .description("report an event from any other tool's hook")
    .addArgument(new Argument('<event>', 'what happened').choices(REPORT_EVENTS))
    .requiredOption('--provider <name>', "the tool's name")
    .requiredOption('--session <id>', "the tool's id for the session")
    .option('--reason <reason>', 'why it asks or failed, such as question or rate_limit')
    .option('--title <text>', 'a name for the session')
    .option('--pid <pid>', "the tool's process, to notice a crash and to find its pane", parsePid)
    .action(async (event, options) => {
      const { recordReport } = await import('./watch/events');
      // The tool may have deleted the folder that it worked in.
      recordReport(dataPaths(machine).events, { ...options, event, cwd: orUndefined(process.cwd) });
    });

  program
    .command('host', { hidden: true })
    .allowExcessArguments()
    .action(async () => (await import('./commands/host')).host(machine));

  await program.parseAsync().catch(printError);
}
