import { findFirefox } from './browser/find';
import { FIREFOX_BUILD } from './build-folder';
import { npm } from './npm.js';

export default function testFirefox(args: string[]): void {
  npm('run', 'build:firefox');
  // Or else web-ext asks the registry for a newer version of itself.
  process.env.NO_UPDATE_NOTIFIER = '1';
  npm('exec', '--no', '--', 'web-ext', 'lint', '--source-dir', FIREFOX_BUILD);
  if (findFirefox()) {
    npm('exec', '--no', '--', 'playwright', 'test', '-c', 'test/firefox/playwright.config.ts', ...args);
    return;
  }
  const problem = 'Found no Firefox. Install it, or set TURNWATCH_FIREFOX to its path.';
  if (process.env.CI === 'true') throw new Error(problem);
  console.log(`${problem} Its tests were skipped.`);
}
