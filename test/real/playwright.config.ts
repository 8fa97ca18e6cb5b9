import { defineConfig } from '@playwright/test';
import everyday from '../../playwright.config';

export default defineConfig({
  ...everyday,
  globalSetup: '../browser/support/build.ts',
  // One worker to a product, so that it is installed and started once.
  projects: ['opencode', 'opencode2', 'openwebui', 'llamacpp', 'push', 'protocols', 'any-site', 'drill'].map(
    (name) => ({
      name,
      testDir: name,
      workers: 1,
    }),
  ),
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: { actionTimeout: 60_000, navigationTimeout: 60_000 },
});
