/** Builds the `turnwatch` command alone. npm runs this before it packs the package, or installs it from git or a folder. */
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildCompanion } from '../modules/companion/bundle';
import { OUT_DIR } from './build-folder';

/**
 * In a global install from git, npm prepares its temporary clone with a nested install that is global too, and so
 * leaves a link to the clone where the package belongs. The package would be unpacked through it, and deleted with it.
 */
function unlinkTemporaryClone(): void {
  const { npm_config_global, npm_config_global_prefix = '', _PACOTE_NO_PREPARE_: inNestedInstall } = process.env;
  const clone = realpathSync('.');
  if (npm_config_global !== 'true' || inNestedInstall || !basename(clone).startsWith('git-clone')) return;
  const installed = join(npm_config_global_prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/turnwatch');
  if (!existsSync(installed) || realpathSync(installed) !== clone) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

export default async function main(): Promise<void> {
  await buildCompanion(join(OUT_DIR, 'turnwatch.mjs'));
  unlinkTemporaryClone();
}
