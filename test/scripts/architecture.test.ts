import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

const CONFIG = readFileSync('biome.json', 'utf8');

/** Runs a Node script on a project of these files, and returns its exit status and the files that it names. */
function check(files, ...command) {
  const cwd = mkdtempSync(join(tmpdir(), 'turnwatch-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [path, text] of Object.entries({ ...files, 'biome.json': CONFIG })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd, encoding: 'utf8' });
  const output = (stdout + stderr).replaceAll('\\', '/');
  return { status, named: Object.keys(files).filter((path) => output.includes(path)) };
}

it('Biome enforces the import table', () => {
  const refused = {
    'lib/model/a.ts': "import { b } from '../wire/b';",
    'lib/model/b.ts': "import type { B } from '../settings/b';",
    'lib/alerts/deep/a.ts': "export * from '../../monitor/b';",
    'lib/page/a.ts': "await import('../monitor/b');",
    'lib/monitor/a.ts': "import { b } from '../sources/tabs/b';",
    'lib/sources/tabs/a.ts': "import { b } from '../../page/b';",
    'companion/a.ts': "import { b } from '../lib/monitor/b';",
    'components/a.tsx': "import '../lib/providers/registry';",
    'components/b.tsx': "import '@/lib/monitor/b';",
    'entrypoints/a.ts': "import '../test/support/b';",
  };
  const allowed = {
    'lib/model/c.ts': "import { b } from './b'; import * as v from 'valibot'; import '@scope/name';",
    'lib/model/d.ts': "// import '../wire/b';",
    'lib/providers/acme/a.ts': "import '../shared/b'; import '../../wire/sse';",
    'lib/sources/tabs/b.ts': "import { b } from '../../monitor/b';",
    'companion/b.ts': "import { b } from '../lib/wire/b';",
    'entrypoints/popup/a.tsx': "import '../../components/b'; import '../../lib/monitor/b';",
  };
  const biome = [resolve('node_modules/@biomejs/biome/bin/biome'), 'lint', '--vcs-enabled=false', '--reporter=github'];
  expect(check({ ...refused, ...allowed }, ...biome, '--only=style/noRestrictedImports')).toEqual({
    status: 1,
    named: Object.keys(refused),
  });
});

it('the import table has every folder of lib', () => {
  expect(readdirSync('lib').filter((folder) => !CONFIG.includes(`"lib/${folder}/**"`))).toEqual([]);
});

it('a provider is named only in lib/providers', () => {
  const script = [resolve('node_modules/tsx/dist/cli.mjs'), resolve('scripts/check-provider-names.ts')];
  const lines = ["id === 'claude'", 'isClaudeTab()', 'GROK_HOST', '// as ChatGPT does', 'isChatGPTTab', '.ai-studio {'];
  const refused = Object.fromEntries(lines.map((line, index) => [`lib/monitor/${index}.ts`, line]));
  const allowed = { 'lib/model/a.ts': 'grokking, chai studio', 'lib/providers/registry.ts': 'claude' };
  expect(check(allowed, ...script).status).toBe(0);
  expect(check({ ...refused, ...allowed }, ...script)).toEqual({ status: 1, named: Object.keys(refused) });
});
