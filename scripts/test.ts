import { parseArgs } from 'node:util';
import { ensureBrowser } from './browser/install';
import { npm } from './npm.js';

/** The browser comes last, so that a machine without one still gets the other results. */
export default function test(args: string[]): void {
  parseArgs({ args });
  for (const script of ['lint', 'typecheck', 'test:unit']) npm('run', script);
  ensureBrowser();
  npm('exec', '--no', '--', 'playwright', 'test', '--project=core');
}
