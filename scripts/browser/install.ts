import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { chromium } from '@playwright/test';
import { findBrowser } from './find';

const INSTALL_COMMANDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
};

function installed(): string | undefined {
  return findBrowser(chromium.executablePath());
}

export function requireBrowser(): string {
  const browser = installed();
  if (browser) return browser;
  const command = INSTALL_COMMANDS[process.platform] ?? 'sudo apt-get install chromium';
  throw new Error(
    `Found no Chrome, Edge or Chromium. Install one with:\n\n  ${command}\n\nor set TURNWATCH_BROWSER to its path.`,
  );
}

/** Downloads Playwright's Chromium where the machine has no browser. */
export function ensureBrowser(): string {
  if (!installed()) {
    console.log('Found no Chrome, Edge or Chromium. Downloading Chromium…');
    const cli = createRequire(import.meta.url).resolve('@playwright/test/cli');
    spawnSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], { stdio: 'inherit' });
  }
  return requireBrowser();
}
