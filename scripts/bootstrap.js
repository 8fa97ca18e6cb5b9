// Runs one of the scripts beside it on a fresh clone. Until it has installed the packages, it can use only Node itself.
import { existsSync, readFileSync } from 'node:fs';
import { npm } from './npm.js';

const read = (path) => {
  const file = new URL(`../${path}`, import.meta.url);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
};

function checkNode() {
  const oldest = read('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    throw new Error(`Turnwatch needs Node ${oldest} or newer, and this is ${process.versions.node}.`);
  }
}

function packagesAreCurrent() {
  const installed = read('node_modules/.package-lock.json')?.packages ?? {};
  return Object.entries(read('package-lock.json').packages).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

function install() {
  // As `prepare`, this inherits the flags of a global install, and would run `prepare` again.
  const nested = process.env.npm_lifecycle_event === 'prepare' ? ['--global=false', '--ignore-scripts'] : [];
  npm('install', '--no-save', '--include=dev', '--no-audit', '--no-fund', ...nested);
}

try {
  checkNode();
  if (!packagesAreCurrent()) install();
  (await import('tsx/esm/api')).register();
  const [script, ...args] = process.argv.slice(2);
  await (await import(`./${script}.ts`)).default(args);
} catch (error) {
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
