import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { buildCompanion } from '../../modules/companion/bundle';
import { Home } from './home';

/** Builds the command once for a test file. Returns a maker of homes, each removed after its test. */
export function withBuiltCompanion(): (name?: string) => Home {
  let folder = '';
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'turnwatch-build-'));
    return buildCompanion(join(folder, 'turnwatch.mjs'));
  }, 60_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name) => {
    const home = new Home(join(folder, 'turnwatch.mjs'), name);
    onTestFinished(() => home.remove());
    return home;
  };
}
