/** Puts the `turnwatch` command beside the Chrome build. The one file serves every browser. */
import { join } from 'node:path';
import { defineWxtModule } from 'wxt/modules';
import { buildCompanion } from './bundle';

export default defineWxtModule((wxt) => {
  if (wxt.config.browser === 'firefox') return;
  wxt.hook('build:done', () => buildCompanion(join(wxt.config.outBaseDir, 'turnwatch.mjs')));
});
