/** Runs one agent's reader on real files, with a clock and processes that the test controls. */
import { appendFileSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { Scanner } from '../../../companion/watch/scanner';
import type { Processes, RunningProcess, System } from '../../../lib/providers/shared/agent/system';
import type { SessionReader } from '../../../lib/providers/shared/agent/types';
import { SECRET } from '../../support/scenario';
import { temporaryFolder } from './folder';
import { Receiver } from './receiver';

export const PID = 4242;
export const CWD = '/work/shop';

const STEP_MS = 20;

export interface FakeProcess extends RunningProcess {
  title?: string;
  childStartedAt?: number;
  /** The ends of the paths that it has open. */
  holds?: string[];
}

export function jsonLines(...records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

function isSame(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

export function timestamp(): string {
  return new Date().toISOString();
}

export class Rig {
  readonly folder = temporaryFolder();
  readonly receiver = new Receiver();
  readonly processes = new Map<number, FakeProcess>();
  /** Called once for each scanner. */
  createSocket = (): System['socket'] => (_path, createClient) => ({ client: createClient(), state: 'closed' });
  #scanner: Scanner | undefined;
  #connectedAt: number | undefined;
  #since: number | undefined;
  #checkedAlerts = 0;

  constructor(
    private readonly createReader: () => SessionReader,
    /** The session that checks are about, unless they name another. */
    public session: string,
  ) {
    vi.useFakeTimers({ now: new Date(2026, 5, 15, 12) });
    onTestFinished(() => {
      this.#scanner?.close();
      vi.useRealTimers();
    });
    this.spawn(PID);
  }

  spawn(pid: number, details: Partial<FakeProcess> = {}): FakeProcess {
    const process = { pid, start: '100', startedAt: Date.now(), args: [], cwd: CWD, tty: '/dev/pts/1', ...details };
    return this.processes.set(pid, process).get(pid);
  }

  kill(pid = PID): void {
    this.processes.delete(pid);
    this.pass(1000);
  }

  /** As when the browser starts. */
  connect(): this {
    this.#connectedAt ??= Date.now();
    this.#scanner = this.#startScanner(this.receiver, this.#since ?? Date.now());
    this.pass(STEP_MS);
    return this;
  }

  /** As when the browser quits. */
  disconnect(): void {
    this.#scanner?.close();
    this.#scanner = undefined;
    this.#since = Date.now();
  }

  pass(ms: number): void {
    vi.advanceTimersByTime(ms);
  }

  write(file: string, text: string, write = writeFileSync): void {
    const path = join(this.folder, file);
    mkdirSync(dirname(path), { recursive: true });
    write(path, text);
    this.#changed(path, dirname(path));
  }

  append(file: string, ...records: unknown[]): void {
    this.appendText(file, jsonLines(...records));
  }

  appendText(file: string, text: string): void {
    this.write(file, text, appendFileSync);
  }

  remove(file: string): void {
    rmSync(join(this.folder, file), { recursive: true });
    this.#changed(dirname(join(this.folder, file)));
  }

  /** Lets the reader look again. */
  scan(): void {
    this.#scanner?.scanSoon();
    this.pass(STEP_MS);
  }

  /** Checks the row, and exactly what was announced since the last check. Then checks that a restart changes neither. */
  shows(row: object, ...alerts: string[]): void {
    this.showsLive(row, ...alerts);
    const copy = this.receiver.copy();
    const scanner = this.#startScanner(copy, Date.now());
    this.pass(STEP_MS);
    scanner.close();
    expect(copy.row(this.session), 'after a restart').toMatchObject(row);
    expect(copy.alerts, 'after a restart').toEqual(this.receiver.alerts);
  }

  /** The same, with no restart. */
  showsLive(row: object, ...alerts: string[]): void {
    expect(this.receiver.row(this.session)).toMatchObject(row);
    expect(this.receiver.alerts.slice(this.#checkedAlerts)).toEqual(alerts);
    this.#checkedAlerts += alerts.length;
  }

  running = (row = {}) => this.shows({ state: 'running', ...row });
  finished = (row = {}) => this.shows({ state: 'completed', ...row }, 'finished');
  stillFinished = () => this.shows({ state: 'completed' });
  idle = (row = {}) => this.shows({ state: 'inactive', reason: null, ...row });
  stopped = () => this.shows({ state: 'inactive', reason: 'stopped' });
  needsYou = (reason: string, row = {}) => this.shows({ state: 'waiting_for_user', reason, ...row }, 'needs_you');
  blocked = (reason: string, row = {}) => this.shows({ state: 'blocked', reason, ...row }, 'blocked');
  lost = (reason: string) => this.shows({ state: 'unknown', reason }, 'lost_track');
  quit = () => this.shows({ state: 'unknown', reason: 'process_exit', attention: 'none' });

  #changed(...paths: string[]): void {
    for (const path of paths) utimesSync(path, new Date(), new Date());
    this.scan();
  }

  #fakeProcesses(): Processes {
    const all = () => [...this.processes.values()];
    return {
      isAlive: ({ pid, start }) => this.processes.has(pid) && isSame(start, this.processes.get(pid).start),
      describe: (pid) => this.processes.get(pid),
      named: all,
      holderOf: (file) => all().find(({ holds }) => holds?.some((end) => file.endsWith(end))) ?? null,
      hasChildSince: (pid, time) => this.processes.get(pid)?.childStartedAt > time,
      paneTitle: (pid) => this.processes.get(pid)?.title,
    };
  }

  #startScanner(receiver: Receiver, since: number): Scanner {
    const read = this.createReader();
    const socket = this.createSocket();
    return new Scanner({
      provider: 'agent',
      read: (system) => read({ ...system, processes: this.#fakeProcesses(), socket }),
      folder: this.folder,
      eventsFolder: this.folder,
      env: {},
      connectedAt: this.#connectedAt,
      since,
      historyBefore: Math.max(this.#connectedAt, since - 60_000),
      openSessions: receiver.openSessions,
      onUpdate(update) {
        expect(JSON.stringify(update)).not.toContain(SECRET);
        receiver.onUpdate(update);
      },
    });
  }
}
