/** Puts the licences of the bundled libraries into every build, from the libraries' own files. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineWxtModule } from 'wxt/modules';

/** Build tools that leave a little code of their own in the output. */
const TOOLS = ['wxt', '@wxt-dev/browser'];

interface PackageJson {
  name: string;
  version: string;
  license: string;
  repository: string | { url: string };
  dependencies: Record<string, string>;
}

function packageIn(folder: string): PackageJson {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

function notice(folder: string): string {
  const { name, version, license, repository } = packageIn(folder);
  const source = typeof repository === 'string' ? repository : repository.url;
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  const text = file ? readFileSync(join(folder, file), 'utf8').trim() : 'Its licence text is kept with its source.';
  return `${name} ${version} (${license})\nSource: ${source.replace(/^git\+/, '')}\n\n${text}\n`;
}

export default defineWxtModule((wxt) => {
  wxt.hook('build:publicAssets', (_, assets) => {
    const { root } = wxt.config;
    const libraries = [...Object.keys(packageIn(root).dependencies), ...TOOLS];
    const notices = libraries.map((name) => notice(join(root, 'node_modules', name)));
    const contents = ['This extension includes the libraries below.\n', ...notices].join(`\n${'='.repeat(80)}\n\n`);
    assets.push({ relativeDest: 'THIRD-PARTY-NOTICES.txt', contents });
  });
});
