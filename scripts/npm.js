import { spawnSync } from 'node:child_process';

/**
 * Runs the npm that started this script, with no shell between, and throws if it fails.
 * @param {...string} args
 */
export function npm(...args) {
  const cli = process.env.npm_execpath;
  if (!cli) throw new Error('Run this through npm, as in: npm start');
  const { status } = spawnSync(process.execPath, [cli, ...args], { stdio: 'inherit' });
  if (status !== 0) throw new Error(`Failed: npm ${args.join(' ')}`);
}
