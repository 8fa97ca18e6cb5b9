import { join } from 'node:path';
import { build } from 'rolldown';

async function bundle(name: string): Promise<[string, string]> {
  const input = join(import.meta.dirname, `${name}.js`);
  const { output } = await build({ input, write: false, output: { format: 'iife' } });
  return [name, output[0].code];
}

/** The page's scripts, by name. */
export async function bundleScripts(): Promise<Record<string, string>> {
  return Object.fromEntries(await Promise.all(['recorder', 'wrapper', 'page'].map(bundle)));
}
