import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { ensureBrowser } from './browser/install';
import { npm } from './npm.js';

const FOLDER = resolve('../shared/captures');

export default function testCaptures(args: string[]): void {
  if (!existsSync(FOLDER)) {
    const problem = `There are no recordings at ${FOLDER}.`;
    if (process.env.CI === 'true') throw new Error(`${problem} CI must replay them.`);
    console.log(`${problem} Skipped.`);
    return;
  }
  npm('exec', '--no', '--', 'vitest', 'run', '-c', 'test/captures/vitest.config.ts');
  ensureBrowser();
  npm('exec', '--no', '--', 'playwright', 'test', '--project=captures', ...args);
}
