/** Builds the `turnwatch` command as one file that needs nothing but Node. */
import { chmod, readdir, readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { join, resolve } from 'node:path';
import { build, type Plugin } from 'rolldown';

const ENTRY = resolve(import.meta.dirname, '../../companion/main.ts');

/** Native speed-ups that `ws` uses only if they are installed. */
const OPTIONAL_ADDONS = ['bufferutil', 'utf-8-validate'];

const BUILT_IN = '\0built-in:';

/**
 * A bundle's imports are hoisted, so a hook would wait for every part of Node that any command uses. This loads each
 * part when the first module that imports it runs.
 */
const lazyBuiltIns: Plugin = {
  name: 'lazy-built-ins',
  // The bundler's own helpers need `node:module` before anything else runs.
  resolveId: (id) => (isBuiltin(id) && id !== 'node:module' ? `${BUILT_IN}${id.replace(/^node:/, '')}` : null),
  load: (id) =>
    id.startsWith(BUILT_IN) ? `module.exports = process.getBuiltinModule('${id.slice(BUILT_IN.length)}');` : null,
};

async function licenceOf(folder: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const file = (await readdir(folder)).find((each) => /^licen[cs]e/i.test(each));
  const text = file ? await readFile(join(folder, file), 'utf8') : '';
  return `${name} ${version} (${license})\n\n${text.trim()}\n`;
}

/** The file is copied alone, so it carries the licences of the libraries in it. */
async function licences(moduleIds: string[]): Promise<string> {
  const folders = moduleIds.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []);
  const texts = await Promise.all([...new Set(folders)].sort().map(licenceOf));
  return ['This file includes the libraries below.\n', ...texts].join('\n').replace(/^/gm, '// ');
}

export async function buildCompanion(file: string): Promise<void> {
  await build({
    input: ENTRY,
    platform: 'node',
    tsconfig: false,
    plugins: [lazyBuiltIns],
    external: OPTIONAL_ADDONS,
    // The CommonJS build of jsonc-parser hides its imports from a bundler.
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20' },
    output: {
      file,
      format: 'esm',
      codeSplitting: false,
      minify: true,
      postBanner: '#!/usr/bin/env node',
      postFooter: ({ moduleIds }) => licences(moduleIds),
    },
  });
  await chmod(file, 0o755);
}
