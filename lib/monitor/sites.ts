/** The self-hosted sites that the user has added. */
import type { Refusal } from '../messages/requests';
import type { AddedSite } from '../messages/views';
import { builtInSiteAt, siteById } from '../providers/registry';
import { hostPattern, parseSiteAddress } from '../settings/site-address';
import { dismissAll, tabClosed } from './lifecycle';
import type { WatchedSite } from './platform';
import { NOT_WATCHED } from './reflect';
import type { World } from './world';

function refusal(world: World, field: keyof WatchedSite, problem: string): Refusal {
  return { field, error: world.platform.channels.translate(`site_problem_${problem}`) };
}

function checked(world: World, typed: WatchedSite): WatchedSite | Refusal {
  const address = parseSiteAddress(typed.origin);
  if ('problem' in address) return refusal(world, 'origin', address.problem);
  if (builtInSiteAt(address.origin)) return refusal(world, 'origin', 'built_in');
  if (siteById(typed.provider)?.kind !== 'self_hosted') return refusal(world, 'provider', 'provider');
  return { origin: address.origin, provider: typed.provider };
}

function stopWatchingTabs(world: World, origin: string): void {
  for (const tab of Object.values(world.session.tabs).filter((each) => each.origin === origin)) {
    void world.platform.tabs.order(tab.id, NOT_WATCHED);
    if (tab.keptAwake) void world.platform.tabs.allowDiscard(tab.id, true);
    dismissAll(world, tabClosed(world, tab.id));
  }
}

export async function addSite(world: World, typed: WatchedSite): Promise<{ site: AddedSite } | Refusal> {
  const site = checked(world, typed);
  if ('error' in site) return site;
  if (!(await world.platform.hosts.isGranted([hostPattern(site.origin)])))
    return refusal(world, 'origin', 'permission');
  if (world.providerAt(site.origin) !== site.provider) {
    stopWatchingTabs(world, site.origin);
    world.kept.sites = [...world.kept.sites.filter(({ origin }) => origin !== site.origin), site];
  }
  world.session.proposal = null;
  await world.platform.hosts.watch(world.kept.sites);
  return { site: { ...site, granted: true } };
}

export function proposeSite(world: World, typed: WatchedSite): Refusal | undefined {
  const site = checked(world, typed);
  if ('error' in site) return site;
  world.session.proposal = site;
  return undefined;
}

/** Gives the host's permission back too, unless something else of ours needs it. */
export async function removeSite(world: World, typed: string): Promise<Refusal | undefined> {
  const address = parseSiteAddress(typed);
  if ('problem' in address) return refusal(world, 'origin', address.problem);
  if (!world.kept.sites.some(({ origin }) => origin === address.origin)) return undefined;
  const { [address.origin]: _, ...drift } = world.kept.drift;
  stopWatchingTabs(world, address.origin);
  world.kept.sites = world.kept.sites.filter(({ origin }) => origin !== address.origin);
  world.kept.drift = drift;
  await world.platform.hosts.watch(world.kept.sites);
  const inUse = [...world.kept.sites.map(({ origin }) => origin), URL.parse(world.settings.push.url)?.origin];
  const pattern = hostPattern(address.origin);
  if (!inUse.some((origin) => origin && hostPattern(origin) === pattern)) await world.platform.hosts.release(pattern);
  return undefined;
}

export async function permissionsChanged(world: World): Promise<void> {
  const { proposal } = world.session;
  if (proposal) await addSite(world, proposal);
  // The browser leaves our scripts running in the open tabs of a host that was taken away.
  for (const origin of new Set(world.openTabs().map((tab) => tab.origin))) {
    if (!(await world.platform.hosts.isGranted([hostPattern(origin)]))) stopWatchingTabs(world, origin);
  }
  await world.platform.hosts.watch(world.kept.sites);
  world.platform.announceChange();
}
