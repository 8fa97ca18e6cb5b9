/** The sites that are watched: the built-in ones, those that the user has added, and their host permissions. */
import type { Refusal } from '../../messages/requests';
import type { AddedSite, Notice } from '../../messages/views';
import type { Monitor } from '../../monitor/monitor';
import { keptValue } from '../../monitor/storage/schema';
import type { Stored } from '../../monitor/storage/values';
import { builtInSiteAt, GENERIC_SITE, matchPatterns, SITES, siteById } from '../../providers/registry';
import { pushHostPattern } from '../../settings/push';
import { hostPattern, parseSiteAddress } from '../../settings/site-address';
import type { ScriptsApi, WatchedSite } from './platform';

export function providerAt(origin: string, added: WatchedSite[]): string | null {
  return builtInSiteAt(origin)?.id ?? added.find((site) => site.origin === origin)?.provider ?? null;
}

interface SiteRequest {
  origin: string;
  provider?: string;
}

export class WatchedSites {
  private readonly added: Stored<WatchedSite[]>;
  /** The site to add once its permission is granted. */
  private readonly proposal: Stored<SiteRequest | null>;

  constructor(
    private readonly monitor: Pick<Monitor, 'kept' | 'session' | 'settings' | 'platform'>,
    private readonly scripts: ScriptsApi,
    private readonly stopWatching: (origin: string, because: 'removed' | 'revoked') => Promise<void>,
  ) {
    this.added = keptValue(monitor.kept, 'sites');
    this.proposal = monitor.session.defineUnchecked('proposal', null);
  }

  providerAt(origin: string): string | null {
    return providerAt(origin, this.added.value);
  }

  /** The user named no product for the site, and none has been recognised yet. */
  mayBeProduct(origin: string): boolean {
    return this.added.value.some((site) => site.origin === origin && site.mayBeProduct);
  }

  registerScripts(): Promise<void> {
    return this.scripts.watch(this.added.value);
  }

  async add(typed: SiteRequest): Promise<{ site: AddedSite } | Refusal> {
    const site = this.check(typed);
    if ('error' in site) return site;
    if (!(await this.isGranted(site.origin))) return this.refusal('origin', 'site_problem_permission');
    if (this.providerAt(site.origin) !== site.provider) await this.stopWatching(site.origin, 'removed');
    const at = this.added.value.findIndex(({ origin }) => origin === site.origin);
    this.added.value = at < 0 ? [...this.added.value, site] : this.added.value.with(at, site);
    this.proposal.value = null;
    // The user is told next that the site is watched, and may send at once.
    await this.scripts.watch(this.added.value, site.origin);
    return { site: { origin: site.origin, provider: site.provider, granted: true } };
  }

  propose(typed: SiteRequest): Refusal | undefined {
    const site = this.check(typed);
    if ('error' in site) return site;
    this.proposal.value = { origin: site.origin, provider: typed.provider };
    return undefined;
  }

  /** Gives the host's permission back too, unless something else of ours needs it. */
  async remove(typed: string): Promise<Refusal | undefined> {
    const address = parseSiteAddress(typed);
    if ('problem' in address) return this.refusal('origin', `site_problem_${address.problem}`);
    if (!this.added.value.some(({ origin }) => origin === address.origin)) return undefined;
    await this.stopWatching(address.origin, 'removed');
    this.added.value = this.added.value.filter(({ origin }) => origin !== address.origin);
    await this.registerScripts();
    const { settings, platform } = this.monitor;
    const inUse = [...this.added.value.map(({ origin }) => hostPattern(origin)), pushHostPattern(settings.value.push)];
    const pattern = hostPattern(address.origin);
    if (!inUse.includes(pattern)) await platform.permissions.release(pattern);
    return undefined;
  }

  async removeAll(): Promise<void> {
    this.proposal.value = null;
    for (const { origin } of this.added.value) await this.remove(origin);
  }

  /** The browser leaves our scripts running in the open tabs of a host that was taken away. */
  async permissionsChanged(openOrigins: string[]): Promise<void> {
    if (this.proposal.value) await this.add(this.proposal.value);
    for (const origin of new Set(openOrigins))
      if (!(await this.isGranted(origin))) await this.stopWatching(origin, 'revoked');
    await this.registerScripts();
    this.monitor.platform.announceChange();
  }

  /** The added sites, and a notice for each site whose permission is missing. */
  async status(): Promise<{ sites: AddedSite[]; notices: Notice[] }> {
    const [sites, withheld] = await Promise.all([
      Promise.all(
        this.added.value.map(async ({ origin, provider }) => ({
          origin,
          provider,
          granted: await this.isGranted(origin),
        })),
      ),
      this.withheldBuiltInSites(),
    ]);
    const revoked = sites.flatMap(({ origin, provider, granted }): Notice[] =>
      granted ? [] : [{ kind: 'permission', provider, site: origin, origins: [hostPattern(origin)] }],
    );
    return { sites, notices: [...withheld, ...revoked] };
  }

  private async withheldBuiltInSites(): Promise<Notice[]> {
    const { isGranted } = this.monitor.platform.permissions;
    if (await isGranted(SITES.flatMap(matchPatterns))) return [];
    const notices = SITES.filter((site) => site.kind === 'hosted').map(async (site): Promise<Notice[]> => {
      const origins = matchPatterns(site);
      if (await isGranted(origins)) return [];
      return [{ kind: 'permission', provider: site.id, site: `https://${site.hosts[0]}`, origins }];
    });
    return (await Promise.all(notices)).flat();
  }

  private isGranted(origin: string): Promise<boolean> {
    return this.monitor.platform.permissions.isGranted([hostPattern(origin)]);
  }

  private check({ provider, ...typed }: SiteRequest): WatchedSite | Refusal {
    const address = parseSiteAddress(typed.origin);
    if ('problem' in address) return this.refusal('origin', `site_problem_${address.problem}`);
    const { origin } = address;
    if (builtInSiteAt(origin)) return this.refusal('origin', 'site_problem_built_in');
    if (provider === undefined) {
      const known = this.added.value.find((site) => site.origin === origin);
      return known ?? { origin, provider: GENERIC_SITE.id, mayBeProduct: true };
    }
    const kind = siteById(provider)?.kind;
    return kind === 'self_hosted' || kind === 'generic'
      ? { origin, provider }
      : this.refusal('provider', 'site_problem_provider');
  }

  private refusal(field: keyof SiteRequest, messageKey: string): Refusal {
    return { field, error: this.monitor.platform.channels.translate(messageKey) };
  }
}
