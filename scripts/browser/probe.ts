import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Copies a build, with `probe` running ahead of its background script, so that the shipped code needs no hook. */
export async function copyWithProbe(build: string, copy: string, probe: string): Promise<void> {
  await cp(build, copy, { recursive: true });
  const background = join(copy, 'background.js');
  await writeFile(background, `${probe}\n${await readFile(background, 'utf8')}`);
}
