/** A Linux desktop of our own: a display, a session bus, a window manager and a notification daemon. */
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';

export class Desktop {
  private readonly programs: ChildProcess[] = [];
  private readonly outside = { ...process.env };

  /** Browsers that this process starts from now on open there. */
  async start(): Promise<void> {
    delete process.env.WAYLAND_DISPLAY;
    process.env.DISPLAY = `:${await this.firstLine('Xvfb', '-displayfd', '1', '-nolisten', 'tcp')}`;
    process.env.DBUS_SESSION_BUS_ADDRESS = await this.firstLine(
      'dbus-daemon',
      '--session',
      '--nofork',
      '--print-address',
    );
    await this.firstLine('openbox', '--startup', 'echo ready');
    await this.run('dunst');
    await expect(() => this.displayed()).toPass();
  }

  async displayed(): Promise<number> {
    return Number((await promisify(execFile)('dunstctl', ['count', 'displayed'])).stdout);
  }

  async clickNotification(): Promise<void> {
    await promisify(execFile)('dunstctl', ['action', '0']);
  }

  stop(): void {
    for (const program of this.programs.toReversed()) program.kill();
    for (const name of ['DISPLAY', 'DBUS_SESSION_BUS_ADDRESS']) delete process.env[name];
    Object.assign(process.env, this.outside);
  }

  private async run(command: string, ...args: string[]): Promise<ChildProcess> {
    const program = spawn(command, args, { stdio: ['ignore', 'pipe', 'ignore'] });
    await once(program, 'spawn').catch(() => {
      throw new Error(`${command} is missing. This test needs Linux with xvfb, dbus, openbox and dunst.`);
    });
    this.programs.push(program);
    return program;
  }

  private async firstLine(command: string, ...args: string[]): Promise<string> {
    const [chunk] = await once((await this.run(command, ...args)).stdout, 'data');
    return String(chunk).trim();
  }
}
