/** Installs pinned programs into a cache outside the checkout, once. None of them is a dependency of the project. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from '@playwright/test';
import { npm } from '../../../scripts/npm.js';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'turnwatch');

/** The timeout of a fixture that may have to install something. */
export const INSTALL_TIMEOUT_MS = 10 * 60_000;

export interface Package {
  name: string;
  version: string;
}

const PYTHON: Package = { name: 'python', version: '3.12.15' };
const UV: Package = { name: 'uv', version: '0.12.21' };

export function isOnPath(command: string): boolean {
  return spawnSync(command, ['--version']).error === undefined;
}

/** At the top of a spec file: skips its tests on a machine that lacks something, except in CI, where they fail. */
export function needs(isPresent: boolean, problem: string): void {
  if (isPresent) return;
  test.beforeAll(() => {
    if (process.env.CI === 'true') throw new Error(`${problem} CI must run these tests.`);
    console.log(`${problem} Skipped.`);
    test.skip(true, problem);
  });
}

export function needsConda(wanted: Package): void {
  const problem = `${wanted.name} ${wanted.version} is installed with micromamba, which is not on PATH.`;
  needs(existsSync(receiptOf(wanted)) || isOnPath('micromamba'), problem);
}

function folderOf({ name, version }: Package): string {
  return join(CACHE, `${name}-${version}`);
}

/** Written last, so that an install that was interrupted is done again. */
function receiptOf(wanted: Package): string {
  return join(folderOf(wanted), '.installed');
}

function installOnce(wanted: Package, install: (folder: string) => void): string {
  const folder = folderOf(wanted);
  if (existsSync(receiptOf(wanted))) return folder;
  console.log(`Installing ${wanted.name} ${wanted.version} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  install(folder);
  writeFileSync(receiptOf(wanted), '');
  return folder;
}

function createCondaEnvironment(prefix: string, packages: Package[]): void {
  const source = ['--override-channels', '--channel', 'conda-forge'];
  const specs = packages.map(({ name, version }) => `${name}=${version}`);
  execFileSync('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...source, ...specs], {
    stdio: 'inherit',
  });
}

/** Returns the folder that holds the package's programs. */
export function installFromConda(wanted: Package, ...alongside: Package[]): string {
  return join(
    installOnce(wanted, (prefix) => createCondaEnvironment(prefix, [wanted, ...alongside])),
    'bin',
  );
}

/** Installs exactly what a requirements file lists, beside a Python of its own. Returns the folder of its programs. */
export function installFromPyPI(wanted: Package, requirements: string): string {
  const folder = installOnce(wanted, (prefix) => {
    createCondaEnvironment(prefix, [PYTHON, UV]);
    const options = ['--quiet', '--no-deps', '--python', join(prefix, 'bin', 'python'), '--requirements', requirements];
    execFileSync(join(prefix, 'bin', 'uv'), ['pip', 'install', ...options], { stdio: 'inherit' });
  });
  return join(folder, 'bin');
}

/** Returns the `node_modules` folder that holds the package. */
export function installFromNpm(wanted: Package): string {
  const folder = installOnce(wanted, (prefix) => {
    mkdirSync(prefix, { recursive: true });
    const quietly = ['--ignore-scripts', '--no-audit', '--no-fund'];
    npm('install', '--prefix', prefix, ...quietly, `${wanted.name}@${wanted.version}`);
  });
  return join(folder, 'node_modules');
}
