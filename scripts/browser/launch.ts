/** Starts a browser with an unpacked extension. It quits when its DevTools pipe closes, so it never outlives us. */
import { type ChildProcess, spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { call, type DevToolsPipe, openPipe } from './pipe';

export interface LaunchOptions {
  executable: string;
  profile: string;
  /** Without one, `extensionId` is empty. */
  extension?: string;
  args: string[];
  /** In place of this process's environment. */
  env?: NodeJS.ProcessEnv;
}

export interface RunningBrowser {
  extensionId: string;
  /** Free for a driver to take over. */
  pipe: DevToolsPipe;
  exited: Promise<void>;
  /** An orderly exit, which saves the profile. */
  quit(): Promise<void>;
}

const QUIT_PATIENCE_MS = 15_000;

/**
 * Branded Chrome ignores `--load-extension`. DevTools loads an extension there too, but as a new install at each start,
 * which forgets the hosts that the user granted: so the flag comes first.
 */
async function ensureLoaded(pipe: DevToolsPipe, path: string): Promise<string> {
  type Listing = { extensions: { id: string; path: string }[] };
  const listing = await call<Listing>(pipe, 'Extensions.getExtensions').catch(() => undefined);
  const loaded = listing?.extensions.find((extension) => extension.path === path);
  return (loaded ?? (await call<{ id: string }>(pipe, 'Extensions.loadUnpacked', { path }))).id;
}

function earlyExit(child: ChildProcess): Promise<never> {
  let log = '';
  child.stderr?.on('data', (chunk: Buffer) => {
    log = `${log}${chunk}`.slice(-2000);
  });
  return new Promise((_, reject) => {
    child.once('error', reject);
    child.once('exit', () => reject(new Error(`The browser quit at once. Is its profile already open?\n${log}`)));
  });
}

export async function launchBrowser({
  executable,
  profile,
  extension,
  args,
  env,
}: LaunchOptions): Promise<RunningBrowser> {
  const path = extension && realpathSync.native(extension);
  const flags = [
    `--user-data-dir=${profile}`,
    ...(path ? [`--load-extension=${path}`] : []),
    '--remote-debugging-pipe',
    '--enable-unsafe-extension-debugging',
    '--no-first-run',
    '--no-default-browser-check',
    // Chromium refuses to start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const child = spawn(executable, [...flags, ...args], { env, stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] });
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve()).once('error', () => resolve()));
  const pipe = openPipe(child);

  async function quit(): Promise<void> {
    pipe.close();
    const force = setTimeout(() => child.kill('SIGKILL'), QUIT_PATIENCE_MS);
    await exited;
    clearTimeout(force);
  }

  try {
    const ready = path ? ensureLoaded(pipe, path) : call(pipe, 'Browser.getVersion').then(() => '');
    return { extensionId: await Promise.race([ready, earlyExit(child)]), pipe, exited, quit };
  } catch (error) {
    await quit();
    throw error;
  }
}
