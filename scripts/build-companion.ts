/** Builds the `turnwatch` command alone. npm runs this before it packs the package, or installs it from git or a folder. */
import { join } from 'node:path';
import { buildCompanion } from '../modules/companion/bundle';
import { OUT_DIR } from './build-folder';

export default function main(): Promise<void> {
  return buildCompanion(join(OUT_DIR, 'turnwatch.mjs'));
}
