/** Builds one MAIN-world script for each provider, so that a tab loads its own site's adapter and no other. */
import { join } from 'node:path';
import { build } from 'rolldown';
import { defineWxtModule } from 'wxt/modules';
import { matchPatterns, pageScript, RELAY_SCRIPT, SITES } from '../lib/providers/registry';

const ENTRY = '\0page-script';

function entrySource(root: string, siteId: string): string {
  const quoted = (path: string): string => JSON.stringify(join(root, path));
  return `
    import { watchPage } from ${quoted('lib/page/watch.ts')};
    import adapter from ${quoted(`lib/providers/${siteId}/adapter.ts`)};
    watchPage(adapter);
  `;
}

/** An entry with no exports makes a bare IIFE, which leaves no global in the page. WXT's own entrypoints leave one. */
async function bundle(root: string, siteId: string): Promise<string> {
  const { output } = await build({
    input: ENTRY,
    platform: 'browser',
    tsconfig: false,
    plugins: [
      {
        name: 'page-script-entry',
        resolveId: { filter: { id: /^\0page-script$/ }, handler: () => ENTRY },
        load: { filter: { id: /^\0page-script$/ }, handler: () => entrySource(root, siteId) },
      },
    ],
    output: { format: 'iife', strict: true, minify: true },
    write: false,
  });
  return output[0].code;
}

export default defineWxtModule((wxt) => {
  wxt.hook('build:publicAssets', async (_, assets) => {
    const scripts = SITES.map(async ({ id }) => ({
      relativeDest: pageScript(id),
      contents: await bundle(wxt.config.root, id),
    }));
    assets.push(...(await Promise.all(scripts)));
  });

  // A self-hosted product has no hosts: the background registers its script when the user adds a site.
  wxt.hook('build:manifestGenerated', (_, manifest) => {
    const declared = SITES.filter((site) => site.hosts.length > 0).map((site) => ({
      matches: matchPatterns(site),
      js: [pageScript(site.id)],
      run_at: 'document_start' as const,
      world: 'MAIN' as const,
    }));
    const relay = { matches: SITES.flatMap(matchPatterns), js: [RELAY_SCRIPT], run_at: 'document_start' as const };
    manifest.content_scripts = [relay, ...declared];
  });
});
