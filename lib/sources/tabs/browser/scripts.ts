/** Registers and injects the scripts of the watched sites. */
import browser from 'webextension-polyfill';
import { pageScripts, RELAY_SCRIPT } from '../../../providers/registry';
import { hostPattern } from '../../../settings/site-address';
import type { ScriptsApi, WatchedSite } from '../platform';
import { providerAt } from '../watched-sites';
import { looksLikeChat, recognise } from './recognise';
import { falseIfLate, succeeds, tabs } from './tabs';

type Script = browser.Scripting.RegisteredContentScript;

/** A frame of the page's own origin, also a blank one, reports through the top document's relay. */
const IN_FRAMES = { allFrames: true, matchOriginAsFallback: true };

function scriptsFor(sites: WatchedSite[]): Script[] {
  const script = (id: string, js: string[], world: 'MAIN' | 'ISOLATED', where: WatchedSite[]): Script => {
    const matches = [...new Set(where.map(({ origin }) => hostPattern(origin)))].sort();
    return { id, js, world, matches, runAt: 'document_start', ...(world === 'MAIN' ? IN_FRAMES : {}) };
  };
  const pages = [...Map.groupBy(sites, (site) => site.provider)].map(([provider, its]) =>
    script(provider, pageScripts(provider), 'MAIN', its),
  );
  return sites.length === 0 ? [] : [script('relay', [RELAY_SCRIPT], 'ISOLATED', sites), ...pages];
}

/** Scripts that are right already are left alone, so that no page loads in a gap without them. */
async function register(wanted: Script[]): Promise<void> {
  const registered = await browser.scripting.getRegisteredContentScripts();
  const isIn = (scripts: Script[], { id, matches }: Script): boolean =>
    scripts.some((other) => other.id === id && String(other.matches?.toSorted()) === String(matches?.toSorted()));
  const ids = registered.filter((script) => !isIn(wanted, script)).map(({ id }) => id);
  const missing = wanted.filter((script) => !isIn(registered, script));
  if (ids.length > 0) await browser.scripting.unregisterContentScripts({ ids });
  if (missing.length > 0) await browser.scripting.registerContentScripts(missing);
}

/** Both scripts notice when they are there already. */
async function inject(tabId: number, provider: string): Promise<void> {
  const { executeScript } = browser.scripting;
  await executeScript({ target: { tabId }, files: [RELAY_SCRIPT], injectImmediately: true });
  await executeScript({
    target: { tabId, allFrames: true },
    files: pageScripts(provider),
    world: 'MAIN',
    injectImmediately: true,
  });
}

async function watch(sites: WatchedSite[], awaitedOrigin?: string): Promise<void> {
  await register(scriptsFor(sites));
  const awaited: Promise<boolean>[] = [];
  for (const { id, url, discarded } of await tabs.list()) {
    const origin = URL.parse(url)?.origin ?? '';
    const provider = providerAt(origin, sites);
    if (!provider || discarded) continue;
    // A tab that refuses is listed as unreadable.
    const injected = succeeds(inject(id, provider));
    if (origin === awaitedOrigin) awaited.push(falseIfLate(injected));
  }
  await Promise.all(awaited);
}

let watching: Promise<void> = Promise.resolve();

export const scripts: ScriptsApi = {
  watch(sites, awaitedOrigin) {
    watching = watching.catch(() => {}).then(() => watch(sites, awaitedOrigin));
    return watching;
  },
  recognise,
  looksLikeChat,
};
