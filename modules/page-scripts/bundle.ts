import { readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { rolldown } from 'rolldown';
import { privateNames } from './private-names';

const ENTRY = '\0page-script';
const IS_ENTRY = { id: /^\0page-script$/ };

/** An entry with no exports makes a bare IIFE, which leaves no global in the page. WXT's own entrypoints leave one. */
export async function bundle(entrySource: string): Promise<string> {
  const build = await rolldown({
    input: ENTRY,
    platform: 'browser',
    tsconfig: false,
    plugins: [
      {
        name: 'page-script-entry',
        resolveId: { filter: IS_ENTRY, handler: () => ENTRY },
        load: { filter: IS_ENTRY, handler: () => entrySource },
      },
    ],
  });
  try {
    const [{ moduleIds }] = (await build.generate()).output;
    const sources = moduleIds.filter(isAbsolute).map((path) => readFileSync(path, 'utf8'));
    const mangleProps = { include: new RegExp(`^(${privateNames(sources).join('|')})$`) };
    const minify = { compress: true, mangle: true, mangleProps };
    return (await build.generate({ format: 'iife', strict: true, minify })).output[0].code;
  } finally {
    await build.close();
  }
}
