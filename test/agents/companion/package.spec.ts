/** The command as a user gets it: installed outside the checkout, which is then deleted. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { EXTENSION_ID, Home } from '../../companion/home';

const ROOT = resolve(import.meta.dirname, '../../..');
const { TURNWATCH_OUT, ...env } = process.env;
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** The files that a commit would hold, with nothing built. */
function copyCheckout(to: string): void {
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files) {
    if (file && file !== 'node_modules' && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(to, file));
  }
}

const PACKAGES = {
  'npm pack'(checkout: string): string {
    symlinkSync(join(ROOT, 'node_modules'), join(checkout, 'node_modules'));
    run(checkout, 'npm', 'pack');
    return join(checkout, readdirSync(checkout).find((name) => name.endsWith('.tgz')) ?? '');
  },
  'a git URL'(checkout: string): string {
    run(checkout, 'git', 'init');
    run(checkout, 'git', 'add', '.');
    run(checkout, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Test');
    return `git+${pathToFileURL(checkout)}`;
  },
};

for (const [name, prepare] of Object.entries(PACKAGES)) {
  test(`the command works when installed from ${name}`, async () => {
    test.setTimeout(600_000);
    const home = new Home('');
    try {
      copyCheckout(home.at('checkout'));
      const flags = ['--global', '--prefix', home.at('npm'), '--prefer-offline', '--no-audit', '--no-fund'];
      run(home.path, 'npm', 'install', ...flags, prepare(home.at('checkout')));
      rmSync(home.at('checkout'), { recursive: true });

      const turnwatch = (...args: string[]) => home.run(home.at('npm/bin/turnwatch'), args);
      expect(turnwatch('connect', '--extension-id', EXTENSION_ID, '--user-data-dir', 'profile').status).toBe(0);
      turnwatch('report', '--provider', 'builder', '--session', 's', 'send');
      expect(turnwatch('status').stdout).toMatch(/running .*builder/);
      expect(turnwatch('doctor')).toMatchObject({
        status: 0,
        stdout: expect.stringContaining('The companion starts:'),
      });
    } finally {
      await home.remove();
    }
  });
}
