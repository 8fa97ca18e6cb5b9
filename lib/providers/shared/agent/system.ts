/** What an agent's reader may ask of the computer. The companion provides it, so readers do no I/O of their own. */

export type Environment = Record<string, string | undefined>;

export interface ProcessId {
  pid: number;
  /** Its start time as the system words it, which tells it from a later process with the same pid. */
  start?: string;
}

export interface RunningProcess extends ProcessId {
  startedAt: number;
  args: string[];
  cwd: string | undefined;
  tty: string | undefined;
}

/** Folds the records of a JSON Lines file into what they say. */
export interface LogReader {
  /** Returns false for a record that is not in the file's format. `writtenAt` is the file's modification time. */
  read(record: unknown, writtenAt: number): boolean;
  /** It has seen enough to name the newest turn. Until then the file is read from further back. */
  readonly knowsTurn: boolean;
}

export interface Log<Reader> {
  reader: Reader;
  /** Undefined when there is no such file. */
  modifiedAt: number | undefined;
  /** The file ends in something that could not be read, and has for some seconds. */
  unreadable: boolean;
}

export interface JsonFile {
  /** The last content that could be parsed: a file that is rewritten in place may be caught half written. */
  value: unknown;
  /** It has not been valid for some seconds. */
  unreadable: boolean;
}

/** Whatever is read here is watched until the next call of the reader, unless it says otherwise. */
export interface Files {
  /** The names in a folder; none if it is missing. */
  list(folder: string): string[];
  /** The same, unwatched. */
  listOnce(folder: string): string[];
  /** The names that have appeared in a folder in the last minute, since it was first listed. */
  added(folder: string): string[];
  /** The names of a folder's files that have changed since the last call. At first: the newest of them. */
  changed(folder: string): string[];
  /** Unwatched. Undefined when there is no such file. */
  modifiedAt(path: string): number | undefined;
  /** Those of the files that changed while nothing watched them; the newest, if there are very many. Unwatched. */
  missed(paths: string[]): string[];
  /** A small file's text. */
  text(file: string): string | undefined;
  json(file: string): JsonFile;
  /** The first record of a JSON Lines file. */
  header(file: string): unknown;
  /** Reads the end of a JSON Lines file, then what is appended. A file that was replaced gets a new reader. */
  log<Reader extends LogReader>(file: string, createReader: () => Reader): Log<Reader>;
}

export interface Processes {
  isAlive(process: ProcessId): boolean;
  describe(pid: number): RunningProcess | undefined;
  /** This user's processes of that name. */
  named(program: string): RunningProcess[];
  /** The process of that name that has the file open: null if none has, and undefined where that cannot be known. */
  holderOf(file: string, program: string, changedAt: number): RunningProcess | null | undefined;
  /** Whether it has a lasting child that started after `time`. Asking makes the reader be called again soon. */
  hasChildSince(pid: number, time: number): boolean;
  /** The title of its tmux pane, if it is in one. Asking makes the reader be called again soon. */
  paneTitle(pid: number): string | undefined;
}

/** Speaks JSON over a WebSocket. */
export interface SocketClient {
  opened(send: (message: object) => void): void;
  received(message: unknown): void;
}

export interface Socket<Client> {
  client: Client;
  /** `closed` is tried again, with a new client. */
  state: 'connecting' | 'open' | 'closed';
}

export interface System {
  readonly now: number;
  /** This is the first call, which must also find what happened while nothing watched. */
  readonly isCatchingUp: boolean;
  /** The agent's own folder. */
  readonly folder: string;
  /** Where the events of its hooks or its plugin wait. */
  readonly eventsFolder: string;
  /** The sessions that were alive or in mid-turn when last heard of. */
  readonly tracked: string[];
  readonly files: Files;
  readonly processes: Processes;
  /** A connection to a Unix socket, kept for as long as each call of the reader asks for it. */
  socket<Client extends SocketClient>(path: string, createClient: () => Client): Socket<Client>;
  /** Whether that time has come. If not, the reader is called again when it does. */
  hasPassed(time: number): boolean;
}
