import { ensureBrowser } from './browser/install';
import { npm } from './npm.js';

export default function testReal(args: string[]): void {
  ensureBrowser();
  npm('exec', '--no', '--', 'playwright', 'test', '-c', 'test/real/playwright.config.ts', ...args);
}
