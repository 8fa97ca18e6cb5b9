/** Builds the scripts for the page's own world: one runtime, and a file for each adapter, so that a tab loads only its own. */
import { join } from 'node:path';
import { defineWxtModule } from 'wxt/modules';
import {
  ALL_SITES,
  adapterScript,
  matchPatterns,
  pageScripts,
  RELAY_SCRIPT,
  RUNTIME_SCRIPT,
  SITES,
} from '../../lib/providers/registry';
import { bundle } from './bundle';

/** The source of each script's entry, by the file that it becomes. */
function entries(root: string): [file: string, source: string][] {
  const quoted = (path: string): string => JSON.stringify(join(root, path));
  const handover = quoted('lib/page/handover.ts');
  const runtime = `
    import { receiveAdapters } from ${handover};
    import { watchPage } from ${quoted('lib/page/watch.ts')};
    receiveAdapters(watchPage);
  `;
  const adapter = (id: string): string => `
    import { offerAdapter } from ${handover};
    import adapter from ${quoted(`lib/providers/${id}/adapter.ts`)};
    offerAdapter(adapter);
  `;
  return [[RUNTIME_SCRIPT, runtime], ...ALL_SITES.map(({ id }): [string, string] => [adapterScript(id), adapter(id)])];
}

export default defineWxtModule((wxt) => {
  wxt.hook('build:publicAssets', async (_, assets) => {
    const scripts = entries(wxt.config.root).map(async ([relativeDest, source]) => ({
      relativeDest,
      contents: await bundle(source),
    }));
    assets.push(...(await Promise.all(scripts)));
  });

  // A self-hosted product has no hosts: the background registers its scripts when the user adds a site.
  wxt.hook('build:manifestGenerated', (_, manifest) => {
    const declared = SITES.filter((site) => site.kind === 'hosted').map((site) => ({
      matches: matchPatterns(site),
      js: pageScripts(site.id),
      run_at: 'document_start' as const,
      world: 'MAIN' as const,
      // A same-origin frame, a blank one too, passes its traffic to the top page's runtime.
      all_frames: true,
      match_origin_as_fallback: true,
    }));
    const relay = { matches: SITES.flatMap(matchPatterns), js: [RELAY_SCRIPT], run_at: 'document_start' as const };
    manifest.content_scripts = [relay, ...declared];
  });
});
