import { defineConfig } from '@playwright/test';
import base from '../../playwright.config';

/** Playwright is only the runner here. `npm run test:firefox` builds first. */
export default defineConfig({ ...base, globalSetup: undefined, projects: [{ name: 'firefox' }], workers: 1 });
