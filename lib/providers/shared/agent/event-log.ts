/** The files in which the events of a hook, a plugin or `turnwatch report` wait: one for each session. */
import { dig, isObject, numberAt, textAt } from '../json';
import type { Environment, LogReader, ProcessId, System } from './system';
import type { AgentTurn, FoundSession, SessionState } from './types';

/** One line of such a file. */
export interface EventRecord {
  at: number;
  cwd?: string;
  /** The agent's own process. */
  process?: ProcessId;
  /** Those of `TERMINAL_VARIABLES` that were set. */
  terminal?: Environment;
  event: object;
}

/** The only part of an agent's environment that is kept. */
export const TERMINAL_VARIABLES = [
  'TMUX',
  'TMUX_PANE',
  'TERM_PROGRAM',
  'CURSOR_TRACE_ID',
  'ITERM_SESSION_ID',
  'KITTY_WINDOW_ID',
  'KITTY_LISTEN_ON',
  'WEZTERM_PANE',
  'WEZTERM_UNIX_SOCKET',
  'ZELLIJ_SESSION_NAME',
  'ZELLIJ_PANE_ID',
  'WINDOWID',
] as const;

/** While this file is in the events folder, no title is written there. */
export const NO_TITLES_FILE = 'no-titles';

const EXTENSION = '.jsonl';

export function eventFileName(sessionId: string): string {
  return encodeURIComponent(sessionId).replaceAll('*', '%2A') + EXTENSION;
}

function sessionOfFile(name: string): string[] {
  return /^([^%]|%[2-7][0-9A-F])+\.jsonl$/.test(name) ? [decodeURIComponent(name.slice(0, -EXTENSION.length))] : [];
}

/** Reads what every such record has. A subclass reads the events. */
export abstract class EventLog implements LogReader {
  turn: AgentTurn | undefined;
  title: string | undefined;
  cwd: string | undefined;
  process: ProcessId | undefined;
  terminal: Environment | undefined;
  /** The agent said that it was closing the session. */
  hasQuit = false;
  /** Set once the start of a turn has been read. */
  knowsTurn = false;

  read(record: unknown): boolean {
    const at = numberAt(record, 'at');
    const event = dig(record, 'event');
    if (at === undefined || !isObject(event)) return false;
    const pid = numberAt(record, 'process', 'pid');
    const terminal = dig(record, 'terminal');
    if (pid !== undefined) this.process = { pid, start: textAt(record, 'process', 'start') };
    if (isObject(terminal)) this.terminal = terminal as Environment;
    this.cwd = textAt(record, 'cwd') ?? this.cwd;
    return this.readEvent(event, at);
  }

  protected abstract readEvent(event: object, at: number): boolean;
}

/** With no process to look at, a session counts as alive for as long as its turn is open. */
function lifeOf({ hasQuit, process, turn }: EventLog, system: System): SessionState['life'] {
  if (hasQuit) return 'quit';
  if (!process) return turn && !turn.end ? 'alive' : 'quit';
  return system.processes.isAlive(process) ? 'alive' : 'crashed';
}

/** The sessions of a folder of event files. `refine` adds what other sources say. */
export function eventSessions<Reader extends EventLog>(
  system: System,
  createReader: () => Reader,
  refine: (state: SessionState, reader: Reader) => SessionState = (state) => state,
): FoundSession[] {
  const { files, eventsFolder, tracked } = system;
  const ids = new Set([...files.changed(eventsFolder).flatMap(sessionOfFile), ...tracked]);
  return [...ids].map((id) => ({
    id,
    read(): SessionState {
      const { reader, unreadable, modifiedAt } = files.log(`${eventsFolder}/${eventFileName(id)}`, createReader);
      const { cwd, title, turn, process, terminal } = reader;
      // Being alive keeps a file that cannot be read under watch.
      const life = unreadable && !process ? 'alive' : lifeOf(reader, system);
      const isMissing = modifiedAt === undefined;
      return refine({ cwd, title, turn, process, terminal, life, unreadable: unreadable || isMissing }, reader);
    },
  }));
}
