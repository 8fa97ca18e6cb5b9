import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { linux } from '../../../companion/watch/process-table/linux';
import { portable } from '../../../companion/watch/process-table/portable';
import { terminalOfProcess } from '../../../companion/watch/terminal';
import { temporaryFolder } from './folder';

async function startChild(cwd: string, output: number | 'ignore' = 'ignore') {
  const env = { TMUX_PANE: '%7', API_KEY: 'private' };
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { cwd, env, stdio: ['pipe', output] });
  onTestFinished(() => void child.kill());
  await once(child, 'spawn');
  return child;
}

const hasPs = portable.summary(process.pid) !== undefined;

describe.each([
  ...(process.platform === 'linux' ? [{ name: '/proc', table: linux }] : []),
  ...(hasPs ? [{ name: 'ps', table: portable }] : []),
])('from $name', ({ table }) => {
  it('tells a process by its pid and start time', async () => {
    const child = await startChild(temporaryFolder());
    const { start, startedAt, parentPid } = table.summary(child.pid);
    expect(parentPid).toBe(process.pid);
    expect(startedAt).toBeGreaterThan(table.summary(process.pid).startedAt - 1);
    expect(table.children(process.pid).map(({ pid }) => pid)).toContain(child.pid);
    expect(table.describe(child.pid).args).toContain('-e');
    expect(table.environment(child.pid).TMUX_PANE).toBe('%7');
    expect(table.isAlive(child.pid, start)).toBe(true);
    expect(table.isAlive(child.pid, `${start}0`)).toBe(false);
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect(table.isAlive(child.pid, start)).toBe(false);
  });
});

it.runIf(process.platform === 'linux')(
  'finds who holds a file, and keeps only the variables of a terminal',
  async () => {
    const folder = temporaryFolder();
    const lock = openSync(join(folder, 'a.lock'), 'w');
    const { pid } = await startChild(folder, lock);
    closeSync(lock);
    expect(linux.holders(join(folder, 'a.lock'), [process.pid, pid])).toEqual([pid]);
    expect(linux.describe(pid).cwd).toBe(folder);
    expect(terminalOfProcess(pid)).toEqual({ pid, tty: null, env: { TMUX_PANE: '%7' } });
  },
);
