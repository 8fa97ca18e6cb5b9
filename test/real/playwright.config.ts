import { defineConfig } from '@playwright/test';
import everyday from '../../playwright.config';

export default defineConfig({
  ...everyday,
  globalSetup: '../browser/support/build.ts',
  projects: [{ name: 'real', testDir: '.' }],
  workers: 1,
  expect: { timeout: 20_000 },
  use: { actionTimeout: 30_000 },
});
