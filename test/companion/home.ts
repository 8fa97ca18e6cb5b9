/** A throwaway home, in which the built `turnwatch` command runs with a cleared environment. */
import { type ChildProcess, type SpawnSyncOptions, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const EXTENSION_ID = 'abcdefghijklmnopabcdefghijklmnop';

export class Home {
  readonly path: string;
  readonly env: NodeJS.ProcessEnv;
  private readonly children: ChildProcess[] = [];

  constructor(
    readonly program: string,
    name = 'home-',
  ) {
    this.path = realpathSync(mkdtempSync(join(tmpdir(), `turnwatch-${name}`)));
    this.env = { HOME: this.path, PATH: process.env.PATH, LANG: 'C.UTF-8' };
  }

  at(...parts: string[]): string {
    return join(this.path, ...parts);
  }

  get dataFolder(): string {
    return this.at(process.platform === 'darwin' ? 'Library/Application Support' : '.local/share', 'turnwatch');
  }

  get hostLauncher(): string {
    return join(this.dataFolder, 'turnwatch-host');
  }

  /** The pids of the hosts that browsers are connected to. */
  hosts(): string[] {
    return readdirSync(join(this.dataFolder, 'hosts'));
  }

  write(file: string, content: string | Buffer): string {
    mkdirSync(dirname(this.at(file)), { recursive: true });
    writeFileSync(this.at(file), content);
    return this.at(file);
  }

  read(file: string): string {
    return readFileSync(this.at(file), 'utf8');
  }

  /** Every folder and file, with its mode and content. */
  contents(): Record<string, { mode: number; text?: string }> {
    const names = readdirSync(this.path, { recursive: true, encoding: 'utf8' });
    return Object.fromEntries(
      names.map((name) => {
        const stats = statSync(this.at(name));
        return [name, { mode: stats.mode & 0o777, text: stats.isFile() ? this.read(name) : undefined }];
      }),
    );
  }

  run(program: string, args: string[], options: SpawnSyncOptions = {}) {
    const { status, stdout, stderr } = spawnSync(program, args, { env: this.env, cwd: this.path, ...options });
    return { status, stdout: String(stdout), stderr: String(stderr) };
  }

  /** Starts a program that is ended when the home is removed. */
  start(program: string, args: string[] = [], env: NodeJS.ProcessEnv = {}): ChildProcess {
    const child = spawn(program, args, {
      env: { ...this.env, ...env },
      cwd: this.path,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.children.push(child);
    return child;
  }

  turnwatch(args: string[], options?: SpawnSyncOptions) {
    return this.run(process.execPath, [this.program, ...args], options);
  }

  connect(extensionId = EXTENSION_ID, profile = this.at('profile')) {
    return this.turnwatch(['connect', '--extension-id', extensionId, '--user-data-dir', profile]);
  }

  /** Reports an event of a tool called `builder`. */
  report(session: string, event: string, args: string[] = [], options?: SpawnSyncOptions): void {
    const result = this.turnwatch(['report', '--provider', 'builder', '--session', session, event, ...args], options);
    if (result.status !== 0) throw new Error(result.stderr);
  }

  async remove(): Promise<void> {
    await Promise.all(this.children.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    await rm(this.path, { recursive: true, force: true, maxRetries: 5 });
  }
}
