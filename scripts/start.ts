import { cp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { commandLine } from '../companion/shell';
import { hasDisplay } from './browser/find';
import { ensureBrowser } from './browser/install';
import { launchBrowser } from './browser/launch';
import { CHROME_BUILD, OUT_DIR } from './build-folder';
import { npm } from './npm.js';

/** A browser ties an unpacked extension's data to its path, so this never moves, and only `npm start` writes to it. */
const EXTENSION = resolve('extension');
const PROFILE = resolve('.browser-profile');

const INSTRUCTIONS = `
Turnwatch is built. To use it in your own browser, where you are signed in:

  1. Open chrome://extensions (in Edge, edge://extensions).
  2. Switch on "Developer mode".
  3. Choose "Load unpacked", and pick this folder:

     ${EXTENSION}

To update it, run npm start again, then press its reload button on that page.
`;

async function openBrowser(): Promise<void> {
  // The DevTools pipe would otherwise mark this as a test browser, in which sites refuse to sign a person in.
  const args = ['--disable-blink-features=AutomationControlled'];
  const browser = await launchBrowser({ executable: ensureBrowser(), profile: PROFILE, extension: EXTENSION, args });
  console.log(`A browser is open with Turnwatch loaded. Its profile is kept in ${PROFILE}.`);
  const connect = ['connect', '--extension-id', browser.extensionId, '--user-data-dir', PROFILE];
  const command = commandLine(['node', join(OUT_DIR, 'turnwatch.mjs'), ...connect], process.platform);
  console.log(`To watch terminal agents in it, switch that on in Options and run:\n\n  ${command}\n`);
  console.log('Close it, or press Ctrl+C, to stop.');
  await browser.exited;
}

export default async function start(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { demo: { type: 'boolean' } } });
  npm('run', 'build');
  await rm(EXTENSION, { recursive: true, force: true });
  await cp(CHROME_BUILD, EXTENSION, { recursive: true });
  console.log(INSTRUCTIONS);

  if (!hasDisplay()) return console.log('There is no display, so no browser was opened.');
  if (!values.demo) return openBrowser();
  ensureBrowser();
  await (await import('./demo/demo')).runDemo();
}
