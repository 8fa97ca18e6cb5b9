import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { printable } from '../../companion/output';
import { pastableCommand } from '../../companion/shell';

it.each(['my work', `it's "$(touch x)"`, '`touch x`; touch x', '-p * ~ 작업'])(
  'keeps %s as text in a command',
  (name) => {
    const parent = realpathSync(mkdtempSync(join(tmpdir(), 'turnwatch-shell-')));
    onTestFinished(() => rmSync(parent, { recursive: true }));
    const folder = join(parent, name);
    mkdirSync(folder);
    const command = pastableCommand(['printf', '%s|', name], folder, 'linux');
    expect(execFileSync('sh', ['-c', `${command}; pwd`], { cwd: parent }).toString()).toBe(`${name}|${folder}\n`);
    expect(readdirSync(parent, { recursive: true })).toEqual([name]);
  },
);

it('leaves out what a terminal would act on when it is pasted', () => {
  expect(pastableCommand(['acme', 'resume'], '/a\x03b', 'linux')).toBe('acme resume');
  expect(pastableCommand(['acme', 'resume'], "/a\\'b", 'linux')).toBe('acme resume');
  expect(pastableCommand(['acme', 'a\nb'], '/a', 'linux')).toBeNull();
});

it('quotes for PowerShell, curly quotes too', () => {
  const command = pastableCommand(['acme', '$id'], "C:\\it's ’n’", 'win32');
  expect(command).toBe("Set-Location -LiteralPath 'C:\\it''s ’’n’’'; & 'acme' '$id'");
});

it('prints control characters as text', () => {
  expect(printable('a\x1b[2J\x9b\u202e\n작업')).toBe('a\\u001b[2J\\u009b\\u202e\\u000a작업');
});
