/** A tmux server of the test's own. */
import { execFileSync } from 'node:child_process';
import { expect } from '@playwright/test';
import type { Home } from '../../companion/home';

/** A program may drop a key that comes as it draws, or take Enter for part of a paste. Longer than any double press. */
const PRESS_AGAIN_MS = 2500;

export class Pane {
  constructor(
    readonly id: string,
    private readonly tmux: Tmux,
  ) {}

  screen(): string {
    return this.tmux.run('capture-pane', '-p', '-t', this.id);
  }

  show(format: string): string {
    return this.tmux.run('display-message', '-p', '-t', this.id, format).trim();
  }

  async expectScreen(pattern: RegExp, timeout?: number): Promise<void> {
    await expect.poll(() => this.screen(), { intervals: [100], timeout }).toMatch(pattern);
  }

  close(): void {
    this.tmux.run('kill-pane', '-t', this.id);
    this.tmux.panes.splice(this.tmux.panes.indexOf(this), 1);
  }

  press(...keys: string[]): void {
    this.tmux.run('send-keys', '-t', this.id, ...keys);
  }

  async type(text: string): Promise<void> {
    const count = () => this.screen().split(text).length;
    const before = count();
    this.press('-l', text);
    await expect.poll(count, { message: `"${text}" on the screen`, intervals: [100] }).toBeGreaterThan(before);
  }

  /** Presses the key until it has had its effect. `everyMs` is short for a key that must be pressed twice. */
  async pressUntil(key: string, isDone: () => boolean | Promise<boolean>, everyMs = PRESS_AGAIN_MS): Promise<void> {
    let pressedAt = 0;
    const attempt = async () => {
      if (await isDone()) return true;
      if (Date.now() - pressedAt >= everyMs) {
        this.press(key);
        pressedAt = Date.now();
      }
      return false;
    };
    await expect.poll(attempt, { message: `the effect of ${key}`, intervals: [100] }).toBe(true);
  }
}

export class Tmux {
  readonly panes: Pane[] = [];

  constructor(private readonly home: Home) {
    const settings = 'set -g remain-on-exit on\nset -g escape-time 0\nset -g default-size 130x45\n';
    this.run('-f', home.write('tmux.conf', settings), 'new-session', '-d', '-s', 'agents', 'cat');
  }

  get socket(): string {
    return this.home.at('tmux.sock');
  }

  run(...args: string[]): string {
    return execFileSync('tmux', ['-u', '-S', this.socket, ...args], { env: this.home.env, encoding: 'utf8' });
  }

  /** Starts a program in a window of its own, which is not brought to the front. */
  open(cwd: string, env: Record<string, string>, command: string[]): Pane {
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const window = ['new-window', '-d', '-P', '-F', '#{pane_id}', '-c', cwd];
    const pane = new Pane(this.run(...window, 'env', ...variables, ...command).trim(), this);
    this.panes.push(pane);
    return pane;
  }

  /** Attaches a client, as a user's terminal would. It lives in a pane of the same server, in another session. */
  async attach(): Promise<void> {
    this.run(
      'new-session',
      '-d',
      '-s',
      'outer',
      'env',
      '-u',
      'TMUX',
      'tmux',
      '-S',
      this.socket,
      'attach',
      '-t',
      'agents',
    );
    await expect.poll(() => this.paneInFront()).not.toBe('');
  }

  paneInFront(): string {
    return this.run('list-clients', '-F', '#{pane_id}').trim();
  }
}
