import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { OUT_DIR } from './scripts/build-folder';

/** The browser tests that `npm test` has time for. Every other one is in the project `extended`, which CI runs. */
const CORE = '**/test/browser/{accessibility,demo,plain-turns,selectors,tap}.spec.ts';

export default defineConfig({
  globalSetup: './test/browser/support/build.ts',
  outputDir: join(OUT_DIR, 'test-results'),
  testMatch: '**/*.spec.ts',
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'core', testDir: 'test/browser', testMatch: CORE },
    { name: 'extended', testDir: 'test', testMatch: '**/test/{browser,release}/**/*.spec.ts', testIgnore: CORE },
    { name: 'soak', testDir: 'test/soak', timeout: 30 * 60_000, fullyParallel: true },
    { name: 'desktop', testDir: 'test/desktop' },
    { name: 'captures', testDir: 'test/captures' },
  ],
});
