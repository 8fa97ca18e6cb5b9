import { execFileSync, spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { PROGRAMS } from '../test/agents/support/programs';
import { installFromNpm } from '../test/real/support/install';
import { ensureBrowser } from './browser/install';
import { npm } from './npm.js';

/** Runs what follows it in a network namespace that has only loopback. */
const LOOPBACK_ONLY = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

export default function testAgents(args: string[]): void {
  ensureBrowser();
  for (const program of PROGRAMS) installFromNpm(program.package);
  npm('run', 'build:firefox');
  const cli = createRequire(import.meta.url).resolve('@playwright/test/cli');
  const playwright = [cli, 'test', '-c', 'test/agents/playwright.config.ts', '--pass-with-no-tests', ...args];
  const agents = [...playwright, '--project=agents'];
  if (spawnSync('unshare', [...LOOPBACK_ONLY, 'true']).status === 0) {
    execFileSync('unshare', [...LOOPBACK_ONLY, process.execPath, ...agents], { stdio: 'inherit' });
  } else {
    console.log(
      'No network namespace can be made here, so only a proxy that refuses all keeps the agents on loopback.',
    );
    execFileSync(process.execPath, agents, { stdio: 'inherit' });
  }
  // These install the package, and so need the registry.
  execFileSync(process.execPath, [...playwright, '--project=companion'], { stdio: 'inherit' });
}
