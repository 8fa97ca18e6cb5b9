/** The makers' packages. Their clients run in the page, so that the tap meets their own reads and aborts. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rolldown } from 'rolldown';
import type { WIRES } from '../../providers/generic/protocols/wire';
import { installFromNpm, type Package } from '../support/install';

export type ProtocolName = keyof typeof WIRES;

const OPENAI = { name: 'openai', version: '7.79.0' };
const GOOGLE = { name: '@google/genai', version: '3.6.1' };

const PACKAGES: Record<ProtocolName, Package> = {
  'openai-chat': OPENAI,
  'openai-responses': OPENAI,
  anthropic: { name: '@anthropic-ai/sdk', version: '1.25.0' },
  gemini: GOOGLE,
  'gemini-interactions': GOOGLE,
  'ai-sdk': { name: 'ai', version: '7.1.5' },
  'ag-ui': { name: '@ag-ui/client', version: '1.0.5' },
  ollama: { name: 'ollama', version: '0.6.4' },
};

/** Loads a module of the protocol's package, or of one that it depends on, into Node. */
export function importFromMaker(protocol: ProtocolName, module: string) {
  const require = createRequire(join(installFromNpm(PACKAGES[protocol]), 'any.js'));
  return import(pathToFileURL(require.resolve(module)).href);
}

/** The script of a chat page that talks through the maker's client. */
export async function bundleClient(protocol: ProtocolName): Promise<string> {
  const quoted = (file) => JSON.stringify(join(import.meta.dirname, 'clients', file));
  const entry = `import chat from ${quoted(`${protocol}.js`)}; import { mountChat } from ${quoted('page.js')}; mountChat(chat);`;
  const build = await rolldown({
    input: 'entry',
    platform: 'browser',
    tsconfig: false,
    logLevel: 'silent',
    resolve: { modules: [installFromNpm(PACKAGES[protocol])] },
    plugins: [
      {
        name: 'entry',
        resolveId: { filter: { id: /^entry$/ }, handler: () => '\0entry' },
        load: { filter: { id: /^\0entry$/ }, handler: () => entry },
      },
    ],
  });
  try {
    return (await build.generate({ format: 'esm', codeSplitting: false })).output[0].code;
  } finally {
    await build.close();
  }
}
