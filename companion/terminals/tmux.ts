import type { Terminal } from '../watch/terminal';
import type { RunProgram } from './run';

export interface Pane {
  socket: string;
  id: string;
}

export interface Client {
  pid: number;
  tty: string;
  session: string;
  /** The pane that it shows. */
  pane: string;
  inputAt: number;
  /** Null when tmux is not told of the focus, as `focus-events` is off. It then calls every client focused. */
  isFocused: boolean | null;
}

const CLIENT_FORMAT =
  '#{client_pid}|#{client_tty}|#{session_id}|#{pane_id}|#{client_activity}|#{focus-events}|#{client_flags}';

/** Null outside tmux. An editor started from a pane passes that pane's variables on to its own terminals. */
export function paneOf({ env }: Terminal): Pane | null {
  const socket = env.TMUX?.replace(/,\d+,-?\d+$/, '');
  const id = env.TMUX_PANE ?? '';
  return socket && /^%\d+$/.test(id) && env.TERM_PROGRAM !== 'vscode' ? { socket, id } : null;
}

/** The most recently used comes first. */
export async function listClients(socket: string, run: RunProgram): Promise<Client[]> {
  const output = await run('tmux', ['-S', socket, 'list-clients', '-F', CLIENT_FORMAT]);
  const clients = (output?.split('\n') ?? []).filter(Boolean).map((line) => {
    const [pid, tty = '', session = '', pane = '', activity, focusEvents, flags = ''] = line.split('|');
    const isFocused = focusEvents === '1' ? flags.split(',').includes('focused') : null;
    return { pid: Number(pid), tty, session, pane, inputAt: Number(activity) * 1000, isFocused };
  });
  return clients.filter(({ tty }) => tty !== '').sort((a, b) => b.inputAt - a.inputAt);
}

/** Null if the pane is gone. */
export async function sessionOf({ socket, id }: Pane, run: RunProgram): Promise<string | null> {
  return (await run('tmux', ['-S', socket, 'display-message', '-p', '-t', id, '#{session_id}']))?.trim() || null;
}

/** Gives the client that shows the pane now. With none attached, the pane is selected for the next to attach. */
export async function showPane(pane: Pane, run: RunProgram): Promise<Client | null> {
  const { socket, id } = pane;
  const [session, clients] = await Promise.all([sessionOf(pane, run), listClients(socket, run)]);
  if (session === null) return null;
  const client = clients.find((each) => each.session === session) ?? clients[0];
  if (!client) {
    await run('tmux', ['-S', socket, 'select-window', '-t', id, ';', 'select-pane', '-t', id]);
    return null;
  }
  return (await run('tmux', ['-S', socket, 'switch-client', '-c', client.tty, '-t', id])) === null ? null : client;
}

export function attachCommand({ socket, id }: Pane): string[] {
  return ['tmux', '-S', socket, 'attach-session', '-t', id];
}
