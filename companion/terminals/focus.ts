/** Brings a session's pane in front of the user. */
import { isAbsolute } from 'node:path';
import { processTable } from '../watch/process-table';
import { type Terminal, terminalOfProcess } from '../watch/terminal';
import { focusKittyWindow, kittyWindowOf } from './kitty';
import { focusMacTab } from './macos';
import type { RunProgram } from './run';
import { attachCommand, paneOf, sessionOf, showPane } from './tmux';

async function focusWezTermPane({ env }: Terminal, run: RunProgram): Promise<boolean> {
  const { WEZTERM_PANE = '', WEZTERM_UNIX_SOCKET } = env;
  if (!/^\d+$/.test(WEZTERM_PANE)) return false;
  const args = ['cli', '--no-auto-start', 'activate-pane', '--pane-id', WEZTERM_PANE];
  if ((await run('wezterm', args, { WEZTERM_UNIX_SOCKET })) === null) return false;
  // That selects the pane, but leaves the application in the background.
  if (process.platform === 'darwin') await run('open', ['-b', 'com.github.wez.wezterm']);
  return true;
}

/** Opening a folder that is open already raises its window. No command selects the terminal inside it. */
async function focusEditorWindow({ env }: Terminal, folder: string | null, run: RunProgram): Promise<boolean> {
  // Cursor gives VS Code's name as its TERM_PROGRAM.
  const editor = env.CURSOR_TRACE_ID ? 'cursor' : 'code';
  return folder !== null && isAbsolute(folder) && (await run(editor, [folder])) !== null;
}

async function raiseX11Window({ env: { WINDOWID = '' } }: Terminal, run: RunProgram): Promise<void> {
  if (!/^[1-9]\d*$/.test(WINDOWID)) return;
  if ((await run('xdotool', ['windowactivate', WINDOWID])) === null) await run('wmctrl', ['-i', '-a', WINDOWID]);
}

/** True if the terminal application itself could be told to show this session. */
async function focusApplication(terminal: Terminal, folder: string | null, run: RunProgram): Promise<boolean> {
  const program = terminal.env.TERM_PROGRAM;
  if (program === 'iTerm.app' || program === 'Apple_Terminal') return focusMacTab(program, terminal.tty, run);
  if (program === 'WezTerm') return focusWezTermPane(terminal, run);
  if (program === 'vscode') return focusEditorWindow(terminal, folder, run);
  const window = kittyWindowOf(terminal);
  return window !== null && focusKittyWindow(window, run);
}

/** False if there is no exact way there, and the user needs directions. */
export async function focusTerminal(terminal: Terminal, folder: string | null, run: RunProgram): Promise<boolean> {
  const pane = paneOf(terminal);
  if (!pane) return focusApplication(terminal, folder, run);
  const client = await showPane(pane, run);
  if (!client) return false;
  // A pane's variables are those of whichever terminal started the server. The client's tell where it is shown now.
  const outer = terminalOfProcess(client.pid);
  if (!outer) return true;
  // An editor around the client has the client's folder open, which need not be the session's.
  const outerFolder = processTable.describe(client.pid)?.cwd ?? null;
  if (!(await focusApplication({ ...outer, tty: client.tty }, outerFolder, run))) await raiseX11Window(outer, run);
  return true;
}

/** The command that shows a terminal that is running unseen, if there is one. */
export async function returnCommand(terminal: Terminal, run: RunProgram): Promise<string[] | null> {
  const pane = paneOf(terminal);
  return pane && (await sessionOf(pane, run)) !== null ? attachCommand(pane) : null;
}
