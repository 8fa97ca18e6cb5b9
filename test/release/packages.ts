import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { unzipSync } from 'fflate';

export const ROOT = resolve(import.meta.dirname, '../..');
export const PROJECT = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
export const MAX_PACKAGE_BYTES = 300_000;

export type Kind = 'chrome' | 'firefox' | 'sources';

/** Runs one of a project's scripts, with its builds going to `out`. */
export function runScript(script: string, project: string, out: string): void {
  const cli = process.env.npm_execpath;
  if (!cli) throw new Error('Run this through npm or npx');
  execFileSync(process.execPath, [cli, 'run', script], {
    cwd: project,
    env: { ...process.env, TURNWATCH_OUT: out },
    stdio: 'pipe',
  });
}

export function archiveIn(folder: string, kind: Kind): string {
  return join(folder, `${PROJECT.name}-${PROJECT.version}-${kind}.zip`);
}

/** An archive's files, by path. */
export function filesIn(archive: string): Record<string, Buffer> {
  const files = unzipSync(readFileSync(archive), { filter: ({ name }) => !name.endsWith('/') });
  return Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes)]));
}

export function unpack(archive: string, folder: string): string {
  for (const [path, bytes] of Object.entries(filesIn(archive))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}
