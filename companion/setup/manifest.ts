/** Registers the companion with a browser as a native messaging host. */
import { spawnSync } from 'node:child_process';
import * as v from 'valibot';
import { HOST_NAME } from '../../lib/messages/companion';
import type { Registration } from './browsers';
import { readText, remove, writeOwnFile } from './files';

const ManifestSchema = v.object({
  path: v.string(),
  allowed_origins: v.optional(v.array(v.string()), []),
  allowed_extensions: v.optional(v.array(v.string()), []),
});

export interface Manifest {
  launcher: string;
  extensionIds: string[];
}

const succeedsInRegistry = (...args: string[]): boolean => spawnSync('reg', args, { windowsHide: true }).status === 0;

/** Null if it is missing or damaged. */
export function readManifest({ manifest }: Registration): Manifest | null {
  try {
    const { path, allowed_origins, allowed_extensions } = v.parse(ManifestSchema, JSON.parse(readText(manifest) ?? ''));
    const extensionIds = [...allowed_origins.map((origin) => new URL(origin).host), ...allowed_extensions];
    return { launcher: path, extensionIds };
  } catch {
    return null;
  }
}

export function isInRegistry({ registryKey }: Registration): boolean {
  return registryKey !== undefined && succeedsInRegistry('query', registryKey, '/ve');
}

/** Keeps the ids that were allowed before: each unpacked copy has its own. False if nothing had to change. */
export function register(registration: Registration, launcher: string, extensionId: string): boolean {
  const { family, manifest, registryKey } = registration;
  const ids = [...new Set([...(readManifest(registration)?.extensionIds ?? []), extensionId])];
  const allowed =
    family === 'firefox'
      ? { allowed_extensions: ids }
      : { allowed_origins: ids.map((id) => `chrome-extension://${id}/`) };
  const content = { name: HOST_NAME, description: 'Turnwatch companion', path: launcher, type: 'stdio', ...allowed };
  const wasWritten = writeOwnFile(manifest, `${JSON.stringify(content, null, 2)}\n`);
  if (registryKey === undefined) return wasWritten;
  const wasInRegistry = isInRegistry(registration);
  if (!succeedsInRegistry('add', registryKey, '/ve', '/t', 'REG_SZ', '/d', manifest, '/f')) {
    throw new Error(`could not write the registry key ${registryKey}`);
  }
  return wasWritten || !wasInRegistry;
}

/** False if it was not registered. */
export function unregister({ manifest, registryKey }: Registration): boolean {
  const wasInRegistry = registryKey !== undefined && succeedsInRegistry('delete', registryKey, '/f');
  return remove(manifest) || wasInRegistry;
}
