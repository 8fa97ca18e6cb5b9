import { SITES } from '../../lib/providers/registry';
import type { Adapter } from '../../lib/providers/types';
import type { ProviderFixtures } from './scenario';

/** Every registered provider, so that a new one cannot be left out of a suite. */
export const PROVIDERS = await Promise.all(
  SITES.map(async ({ id }) => ({
    id,
    adapter: (await import(`../../lib/providers/${id}/adapter.ts`)).default as Adapter,
    fixtures: (await import(`../providers/${id}/fixtures.ts`)).default as ProviderFixtures,
  })),
);
