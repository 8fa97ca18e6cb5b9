import { pageScripts, RELAY_SCRIPT, SITES } from '../../lib/providers/registry';

/** In bytes. */
export const SIZE_LIMITS = { injected: 80_000, packed: 250_000 };

/** The most that any provider's tab is given. */
export function injectedSize(sizeOf: (file: string) => number): number {
  const totals = SITES.map(({ id }) => [RELAY_SCRIPT, ...pageScripts(id)].reduce((sum, file) => sum + sizeOf(file), 0));
  return Math.max(...totals);
}
