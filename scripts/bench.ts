import { ensureBrowser } from './browser/install';
import { npm } from './npm.js';

export default function bench(args: string[]): void {
  ensureBrowser();
  npm('exec', '--no', '--', 'wxt', 'zip');
  npm('exec', '--no', '--', 'tsx', 'test/bench/main.ts', ...args);
}
