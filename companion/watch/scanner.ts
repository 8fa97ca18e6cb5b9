/** Calls one provider's reader whenever what it read may have changed, and passes on what is new. */
import { ID_PATTERN, MAX_ID_LENGTH } from '../../lib/messages/limits';
import type { Signal } from '../../lib/messages/signals';
import type { Environment, SocketClient, System } from '../../lib/providers/shared/agent/system';
import type { FoundSession, SessionReader, SessionState } from '../../lib/providers/shared/agent/types';
import { WatchedFiles } from './files';
import { WatchedProcesses } from './processes';
import { ScanCache } from './scan-cache';
import { SessionSignals } from './signals';
import { ReconnectingSocket } from './socket';
import { type Terminal, terminalOfProcess, terminalVariables } from './terminal';

/** Lets a burst of writes be read in one scan. */
const SETTLE_MS = 15;
/** While a turn is open: nothing announces that its process has died. */
const BUSY_SCAN_MS = 1000;
/** Otherwise, in case a watch has failed. */
const IDLE_SCAN_MS = 20_000;
/** No reader waits this long, so a later time comes of a misdated record or a clock that was set back. */
const MAX_WAIT_MS = 10_000;

export interface Session {
  provider: string;
  id: string;
  cwd: string | null;
  live: boolean;
}

export interface SessionUpdate {
  session: Session;
  signals: Signal[];
}

export interface ScannerOptions {
  provider: string;
  read: SessionReader;
  folder: string;
  eventsFolder: string;
  env: Environment;
  connectedAt: number;
  since: number;
  historyBefore: number;
  /** The sessions that the receiver holds as running or waiting. */
  openSessions: string[];
  onUpdate(update: SessionUpdate): void;
}

interface Followed {
  signals: SessionSignals;
  /** Undefined until it has been read. */
  state?: SessionState;
}

const NO_STATE = { cwd: undefined, title: undefined, turn: undefined };

export class Scanner {
  /** Every session that was there at the start has been reported. */
  readonly ready: Promise<void>;
  readonly #options: ScannerOptions;
  readonly #files: WatchedFiles;
  readonly #processes: WatchedProcesses;
  readonly #sockets = new ScanCache<ReconnectingSocket<SocketClient>>((socket) => socket.close());
  readonly #sessions = new ScanCache<Followed>();
  readonly #openAtStart: Set<string>;
  #isCatchingUp = true;
  #isClosed = false;
  #markReady: () => void = () => {};
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;

  constructor(options: ScannerOptions) {
    this.#options = options;
    this.#openAtStart = new Set(options.openSessions);
    this.#files = new WatchedFiles({
      missedSince: options.historyBefore,
      onChange: this.scanSoon,
      hasPassed: this.#hasPassed,
    });
    this.#processes = new WatchedProcesses(options.env, this.#wakeAt);
    this.ready = new Promise((resolve) => {
      this.#markReady = resolve;
    });
    this.#wakeAt(Date.now());
  }

  readonly scanSoon = (): void => this.#wakeAt(Date.now() + SETTLE_MS);

  /** Looks for the files and folders that were missing. */
  poll(): void {
    if (this.#files.hasAnyAppeared()) this.scanSoon();
  }

  terminalOf(id: string): Terminal | null {
    const state = this.#sessions.peek(id)?.state;
    if (state?.life !== 'alive' && !(state?.terminal && !state.process)) return null;
    const process = state.process ?? state.findClient?.();
    if (process) return terminalOfProcess(process.pid, state.terminal);
    return state.terminal ? { pid: null, tty: null, env: terminalVariables(state.terminal) } : null;
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#files.close();
    this.#sockets.clear();
    this.#markReady();
  }

  readonly #hasPassed = (time: number): boolean => {
    if (time <= Date.now() || time > Date.now() + MAX_WAIT_MS) return true;
    this.#wakeAt(time);
    return false;
  };

  readonly #wakeAt = (time: number): void => {
    const delay = Math.max(0, time - Date.now());
    if (this.#isClosed || performance.now() + delay >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + delay;
    this.#timer = setTimeout(() => this.#scan(), delay);
  };

  #system(tracked: string[]): System {
    return {
      now: Date.now(),
      isCatchingUp: this.#isCatchingUp,
      folder: this.#options.folder,
      eventsFolder: this.#options.eventsFolder,
      tracked,
      files: this.#files,
      processes: this.#processes,
      socket: <Client extends SocketClient>(path: string, createClient: () => Client) =>
        this.#sockets.use(
          path,
          () => new ReconnectingSocket(path, createClient, this.scanSoon),
        ) as ReconnectingSocket<Client>,
      hasPassed: this.#hasPassed,
    };
  }

  #scan(): void {
    this.#dueAt = Number.POSITIVE_INFINITY;
    const followed = this.#sessions.entries().filter(([, { state }]) => !state || state.life === 'alive');
    const tracked = [...new Set([...followed.map(([id]) => id), ...this.#openAtStart])];
    for (const session of this.#find(tracked)) this.#read(session);
    for (const cache of [this.#sessions, this.#files, this.#processes, this.#sockets]) cache.sweep();
    this.#isCatchingUp = false;

    const states = this.#sessions.entries().map(([, { state }]) => state);
    if (!states.includes(undefined)) this.#markReady();
    const isBusy = states.some((state) => !state || isInMidTurn(state));
    this.#wakeAt(Date.now() + (isBusy ? BUSY_SCAN_MS : IDLE_SCAN_MS));
  }

  #find(tracked: string[]): FoundSession[] {
    try {
      const found = this.#options.read(this.#system(tracked));
      const missing = tracked.filter((id) => !found.some((session) => session.id === id));
      return [...found, ...missing.map((id) => ({ id, read: () => ({ ...NO_STATE, life: 'crashed' as const }) }))];
    } catch (error) {
      console.error(error);
      return tracked.map((id) => ({ id, read: () => ({ ...NO_STATE, life: 'alive' as const, unreadable: true }) }));
    }
  }

  #read({ id, read }: FoundSession): void {
    if (!ID_PATTERN.test(id) || id.length > MAX_ID_LENGTH) return;
    const { provider, connectedAt, historyBefore, since, onUpdate } = this.#options;
    const openAsOf = this.#openAtStart.delete(id) ? since : undefined;
    const followed = this.#sessions.use(id, () => ({
      signals: new SessionSignals(id, { connectedAt, historyBefore, openAsOf }),
    }));
    const state = readSafely(read);
    if (!state) return;
    followed.state = state;
    const signals = followed.signals.next(state, Date.now());
    if (signals) onUpdate({ session: { provider, id, cwd: state.cwd ?? null, live: state.life === 'alive' }, signals });
  }
}

function isInMidTurn({ life, turn }: SessionState): boolean {
  return life === 'alive' && turn !== undefined && (!turn.end || turn.asks.length > 0);
}

function readSafely(read: FoundSession['read']): SessionState | undefined {
  try {
    return read();
  } catch (error) {
    console.error(error);
    return { ...NO_STATE, life: 'alive', unreadable: true };
  }
}
