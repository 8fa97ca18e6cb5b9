import { statSync } from 'node:fs';
import { archiveIn, MAX_PACKAGE_BYTES } from '../../../test/release/packages';
import { OUT_DIR } from '../../build-folder';
import type { Result } from '../support/bench';
import { kB } from '../support/figures';

export async function size(): Promise<Result[]> {
  const bytes = statSync(archiveIn(OUT_DIR, 'chrome')).size;
  const target = { text: kB(MAX_PACKAGE_BYTES), isMet: bytes <= MAX_PACKAGE_BYTES };
  return [{ measure: 'The packed extension', turnwatch: kB(bytes), target }];
}
