import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { importViolations, namingViolations } from '../../scripts/architecture/rules';

describe('the import table', () => {
  it.each([
    ['lib/model/a.ts', "import { b } from '../wire/b';"],
    ['lib/model/a.ts', "import type { B } from '../settings/b';"],
    ['lib/alerts/deep/a.ts', "export * from '../../monitor/b';"],
    ['lib/page/a.ts', "await import('../monitor/b');"],
    ['components/a.tsx', "import '../lib/providers/registry';"],
    ['components/a.tsx', "import '@/lib/monitor/b';"],
    ['entrypoints/a.ts', "import '../test/support/b';"],
    ['lib/utils/a.ts', ''],
  ])('refuses in %s: %s', (path, text) => {
    expect(importViolations({ path, text })).toHaveLength(1);
  });

  it.each([
    ['lib/model/a.ts', "import { b } from './b'; import * as v from 'valibot'; import '@scope/name';"],
    ['lib/providers/acme/a.ts', "import '../shared/b'; import '../../wire/sse';"],
    ['entrypoints/popup/a.tsx', "import '../../components/b'; import '../../lib/monitor/b';"],
    ['lib/model/a.ts', "// import '../wire/b';"],
  ])('allows in %s: %s', (path, text) => {
    expect(importViolations({ path, text })).toEqual([]);
  });
});

describe('provider names', () => {
  const check = (path: string, text: string) => namingViolations({ path, text }, ['acme', 'TalkGPT', 'Le Bot']);

  it.each(["id === 'acme'", 'isAcmeTab()', 'ACME_HOST', '// as TalkGPT does', 'isTalkGPTTab', '.le-bot {'])(
    'are found in %s',
    (text) => expect(check('lib/monitor/a.ts', `\n${text}`)).toEqual([expect.stringContaining('a.ts:2')]),
  );

  it('are not found within other words, or in their own folder', () => {
    expect(check('lib/monitor/a.ts', 'acmeism, idle bot')).toEqual([]);
    expect(check('lib/providers/registry.ts', 'acme')).toEqual([]);
  });
});

it('fails the lint on a violation, and passes without one', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'turnwatch-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const folder of ['lib/model', 'components', 'entrypoints']) mkdirSync(join(cwd, folder), { recursive: true });
  const lint = (text: string) => {
    writeFileSync(join(cwd, 'lib/model/a.ts'), text);
    const args = [resolve('node_modules/tsx/dist/cli.mjs'), resolve('scripts/architecture/check.ts')];
    return spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  };

  expect(lint("import './b';").status).toBe(0);
  const { status, stderr } = lint("import '../page/b'; // for Claude");
  expect(status).toBe(1);
  expect(stderr).toContain('lib/model may not import lib/page/b');
  expect(stderr).toContain('names the provider claude');
});
