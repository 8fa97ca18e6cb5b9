/** Fails if the product's source names a provider outside `lib/providers/`. Biome has no rule for this. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { SITES } from '../lib/providers/registry';

const splitCase = (text: string): string => text.replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$& ');

/** Lower-case words between spaces, so that `ACME_HOST` holds `acme` and `acmeism` does not. */
const words = (text: string): string => ` ${text.toLowerCase().replace(/[^a-z0-9]+/g, ' ')} `;

const spellings = (text: string): string[] => [words(text), words(splitCase(text))];

const names = SITES.flatMap((site) => [site.id, site.name, ...site.hosts]).flatMap(spellings);

const paths = ['lib', 'components', 'entrypoints', 'companion']
  .filter((folder) => existsSync(folder))
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => `${folder}/${file}`))
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.([jt]sx?|css|html)$/.test(path) && !path.startsWith('lib/providers/'));

for (const path of paths) {
  for (const [index, line] of readFileSync(path, 'utf8').split('\n').entries()) {
    const text = spellings(line).join('|');
    const name = names.find((each) => text.includes(each));
    if (!name) continue;
    console.error(`${path}:${index + 1}: names the provider ${name.trim()}`);
    process.exitCode = 1;
  }
}
