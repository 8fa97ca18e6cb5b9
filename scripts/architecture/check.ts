/** Checks the source under the current folder against `rules.ts`. */
import { readdirSync, readFileSync } from 'node:fs';
import { SITES } from '../../lib/providers/registry';
import { importViolations, namingViolations, type SourceFile } from './rules';

function sourcesIn(folder: string): SourceFile[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((file) => `${folder}/${file.replaceAll('\\', '/')}`)
    .filter((path) => /\.([jt]sx?|css|html)$/.test(path))
    .map((path) => ({ path, text: readFileSync(path, 'utf8') }));
}

const names = SITES.flatMap((site) => [site.id, site.name, ...site.hosts]);
const sources = ['lib', 'components', 'entrypoints'].flatMap(sourcesIn);
const violations = sources.flatMap((source) => [...importViolations(source), ...namingViolations(source, names)]);

for (const violation of violations) console.error(violation);
console.log(`Checked the architecture of ${sources.length} files: ${violations.length} violations.`);
if (violations.length > 0) process.exitCode = 1;
