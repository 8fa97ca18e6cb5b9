import { defineConfig } from '@playwright/test';
import everyday from '../../playwright.config';

export default defineConfig({
  ...everyday,
  globalSetup: '../browser/support/build.ts',
  projects: [
    { name: 'agents', testDir: '.', testIgnore: 'companion/**' },
    { name: 'companion', testDir: 'companion' },
  ],
  workers: 2,
  timeout: 300_000,
  expect: { timeout: 45_000 },
});
