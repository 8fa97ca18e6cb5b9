import { parseArgs } from 'node:util';
import { npm } from './npm.js';

/** The Firefox package comes with the source archive. `wxt.config.ts` says what goes into that. */
export default function zip(args: string[]): void {
  parseArgs({ args });
  for (const browser of ['chrome', 'firefox']) npm('exec', '--no', '--', 'wxt', 'zip', '--browser', browser);
}
