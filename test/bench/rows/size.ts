import { statSync } from 'node:fs';
import { OUT_DIR } from '../../../scripts/build-folder';
import { archiveIn, filesIn } from '../../release/packages';
import { injectedSize, SIZE_LIMITS } from '../../release/sizes';
import type { Result } from '../support/bench';
import { kB } from '../support/figures';

export async function size(): Promise<Result[]> {
  const archive = archiveIn(OUT_DIR, 'chrome');
  const files = filesIn(archive);
  const within = (measure: string, bytes: number, limit: number): Result => ({
    measure,
    turnwatch: kB(bytes),
    target: { text: kB(limit), isMet: bytes <= limit },
  });
  return [
    within(
      'Script injected into a tab, at most',
      injectedSize((file) => files[file].length),
      SIZE_LIMITS.injected,
    ),
    within('The packed extension', statSync(archive).size, SIZE_LIMITS.packed),
  ];
}
