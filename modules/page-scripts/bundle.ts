import { rolldown } from 'rolldown';
import { lazyFflate } from './lazy-fflate';

const ENTRY = '\0page-script';
const IS_ENTRY = { id: /^\0page-script$/ };

/** An entry with no exports makes a bare IIFE, which leaves no global in the page. WXT's own entrypoints leave one. */
export async function bundle(entrySource: string): Promise<string> {
  const build = await rolldown({
    input: ENTRY,
    platform: 'browser',
    tsconfig: false,
    plugins: [
      lazyFflate,
      {
        name: 'page-script-entry',
        resolveId: { filter: IS_ENTRY, handler: () => ENTRY },
        load: { filter: IS_ENTRY, handler: () => entrySource },
      },
    ],
  });
  try {
    return (await build.generate({ format: 'iife', strict: true, minify: true })).output[0].code;
  } finally {
    await build.close();
  }
}
