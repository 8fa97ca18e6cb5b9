/** A real server, run on a free loopback port with a home folder of its own. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';

const LOG_KEPT = 4000;
/** A Python server compiles its modules on its first start. */
const START_TIMEOUT_MS = 180_000;

export interface Launch {
  command: string;
  args: string[];
  /** It gets these and `HOME` alone, so that none of the user's keys or settings reach it. */
  env?: Record<string, string>;
  /** Answers with success once the server is ready. */
  healthPath: string;
  healthHeaders?: Record<string, string>;
}

/** Returns the server's origin. */
export async function listenOnLoopback(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export class Program {
  #child: ChildProcess | undefined;
  readonly #launch: Launch;

  private constructor(
    readonly origin: string,
    readonly home: string,
    describe: (port: string, home: string) => Launch,
  ) {
    this.#launch = describe(new URL(origin).port, home);
  }

  /** Reserves a port and a home. Nothing runs until `start`. */
  static async prepare(describe: (port: string, home: string) => Launch): Promise<Program> {
    const probe = createServer();
    const origin = await listenOnLoopback(probe);
    await once(probe.close(), 'close');
    return new Program(origin, await realpath(await mkdtemp(join(tmpdir(), 'turnwatch-real-'))), describe);
  }

  get #isRunning(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  /** Does nothing if it runs already. After `kill`, it comes back on the same port with the same data. */
  async start(): Promise<void> {
    if (this.#isRunning) return;
    const { command, args, env } = this.#launch;
    const child = spawn(command, args, { cwd: this.home, env: { ...env, HOME: this.home } });
    this.#child = child;
    let log = '';
    for (const output of [child.stdout, child.stderr]) {
      output.on('data', (text) => {
        log = (log + text).slice(-LOG_KEPT);
      });
    }
    await once(child, 'spawn');
    await expect
      .poll(async () => !this.#isRunning || (await this.#isHealthy()), { timeout: START_TIMEOUT_MS })
      .toBe(true);
    if (!this.#isRunning) throw new Error(`${command} exited at once:\n${log}`);
  }

  /** As in a crash: it gets no chance to tell its clients. */
  async kill(): Promise<void> {
    if (!this.#child || !this.#isRunning) return;
    this.#child.kill('SIGKILL');
    await once(this.#child, 'exit');
  }

  async remove(): Promise<void> {
    await this.kill();
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** A request made while a server starts may never be answered. */
  #isHealthy(): Promise<boolean> {
    const { healthPath, healthHeaders: headers } = this.#launch;
    return fetch(this.origin + healthPath, { headers, signal: AbortSignal.timeout(2000) }).then(
      (response) => response.ok,
      () => false,
    );
  }
}
