import { isSnoozed } from '../../alerts/ledger';
import { provisionalId } from '../../messages/signals';
import type { AddedSite, Notice, Row, Snapshot } from '../../messages/views';
import { ATTENTIONS } from '../../model/vocabulary';
import { matchPatterns, SITES, siteById } from '../../providers/registry';
import { publicSettings } from '../../settings/settings';
import { hostPattern } from '../../settings/site-address';
import { driftNotices } from '../drift';
import type { BrowserTab } from '../platform';
import { identityOf, type Scope, type ThreadRecord, threadKey } from '../record';
import type { Standing } from '../threads';
import { shownKey, type World } from '../world';

const PLACEHOLDER_PREFIX = 'tab ';

/** A provider's tab, whether or not its relay has spoken. */
export interface ProviderTab extends Scope {
  id: number;
  shows: string | null;
  threadId: string | null;
  path: string;
  title: string | null;
  standing: Pick<Row, 'state' | 'reason' | 'needsReload'>;
}

export function placeholderTabId(key: string): number | null {
  return key.startsWith(PLACEHOLDER_PREFIX) ? Number(key.slice(PLACEHOLDER_PREFIX.length)) : null;
}

function silentTab(world: World, { id, url: address, incognito, loading, discarded }: BrowserTab): ProviderTab[] {
  const url = URL.parse(address);
  const site = url && siteById(world.providerAt(url.origin) ?? '');
  if (!url || !site) return [];
  const scope = { provider: site.id, origin: url.origin, incognito };
  const { threadId } = site.locate(url);
  const reason = discarded ? 'tab_asleep' : loading ? 'no_evidence' : 'unsupported';
  const standing = { state: 'unknown', reason, needsReload: reason === 'unsupported' } as const;
  const path = threadId ? site.threadPath(threadId, url) : url.pathname;
  return [{ ...scope, id, shows: threadId && threadKey(scope, threadId), threadId, path, title: null, standing }];
}

export async function providerTabs(world: World): Promise<ProviderTab[]> {
  const drifted = new Set(driftNotices(world).map((notice) => notice.site));
  const speaking = world.openTabs().map((tab): ProviderTab => {
    const { view, asleep } = tab;
    const needsReload = view?.late ?? false;
    const isIdle = view?.markers === 'idle' && !asleep;
    const isUnreadable = needsReload || view?.markers === 'unrecognised' || drifted.has(tab.origin);
    const reason = asleep ? 'tab_asleep' : isUnreadable ? 'unsupported' : 'no_evidence';
    const standing = isIdle ? ({ state: 'inactive', reason: null } as const) : ({ state: 'unknown', reason } as const);
    return {
      ...tab,
      shows: shownKey(tab),
      threadId: view?.thread ?? null,
      path: view?.path ?? '/',
      standing: { ...standing, needsReload },
    };
  });
  const silent = (await world.platform.tabs.list()).filter(({ id }) => !speaking.some((tab) => tab.id === id));
  return [...speaking, ...silent.flatMap((tab) => silentTab(world, tab))];
}

function threadRow(world: World, record: ThreadRecord, { conclusion, attention }: Standing, tabs: ProviderTab[]): Row {
  const { state, reason, confidence, source, turnId, activityAt, since, resetAt } = conclusion;
  const own = tabs.filter((tab) => tab.shows === record.key || record.carriedBy.some(({ tabId }) => tabId === tab.id));
  own.sort((a, b) => Number(b.shows === record.key) - Number(a.shows === record.key));
  return {
    ...identityOf(record),
    ...{ state, reason, confidence, attention, source, turnId, activityAt, since, resetAt },
    tabIds: own.map((tab) => tab.id),
    observedAt: record.observedAt,
    muted: record.ledger.muted,
    snoozedUntil: isSnoozed(record.ledger, world.now) ? record.ledger.snoozedUntil : null,
    incognito: record.incognito,
    placeholder: false,
    needsReload: own.length > 0 && source !== 'wire' && own.every((tab) => tab.standing.needsReload),
  };
}

function placeholderRow(tab: ProviderTab, alike: ProviderTab[]): Row {
  const isIdle = tab.standing.state === 'inactive';
  return {
    ...identityOf({ ...tab, key: PLACEHOLDER_PREFIX + tab.id, threadId: tab.threadId ?? provisionalId('') }),
    ...tab.standing,
    ...{ turnId: null, observedAt: null, activityAt: null, since: null, resetAt: null, snoozedUntil: null },
    tabIds: alike.map(({ id }) => id),
    confidence: isIdle ? 'inferred' : 'fallback',
    source: isIdle ? 'page' : 'lifecycle',
    attention: 'none',
    muted: false,
    incognito: tab.incognito,
    placeholder: true,
  };
}

function byPriority(a: Row, b: Row): number {
  return (
    ATTENTIONS.indexOf(b.attention) - ATTENTIONS.indexOf(a.attention) ||
    Number(b.state === 'running') - Number(a.state === 'running') ||
    (b.since ?? 0) - (a.since ?? 0)
  );
}

export function rowsOf(world: World, tabs: ProviderTab[]): Row[] {
  const rows = [...world.threads.standings].flatMap(([key, standing]) => {
    const record = world.threads.get(key);
    return record && standing.listed ? threadRow(world, record, standing, tabs) : [];
  });
  const keys = new Set<string | null>(rows.map((row) => row.key));
  const represented = new Set(rows.flatMap((row) => row.tabIds));
  // A tab that shows a thread of which nothing is known gets a row for it, whatever else it carries.
  const bare = tabs.filter((tab) => (tab.shows === null ? !represented.has(tab.id) : !keys.has(tab.shows)));
  const placeholders = bare.flatMap((tab) => {
    const alike = bare.filter((other) => other === tab || (tab.shows !== null && other.shows === tab.shows));
    return alike[0] === tab ? placeholderRow(tab, alike) : [];
  });
  return [...rows, ...placeholders].sort(byPriority);
}

function addedSites(world: World): Promise<AddedSite[]> {
  const { isGranted } = world.platform.hosts;
  return Promise.all(
    world.kept.sites.map(async (site) => ({ ...site, granted: await isGranted([hostPattern(site.origin)]) })),
  );
}

async function withheldHosts(world: World): Promise<Notice[]> {
  const { isGranted } = world.platform.hosts;
  if (await isGranted(SITES.flatMap(matchPatterns))) return [];
  const notices = SITES.filter((site) => site.kind === 'hosted').map(async (site): Promise<Notice[]> => {
    const origins = matchPatterns(site);
    return (await isGranted(origins))
      ? []
      : [{ kind: 'permission', provider: site.id, site: `https://${site.hosts[0]}`, origins }];
  });
  return (await Promise.all(notices)).flat();
}

export async function snapshot(world: World): Promise<Snapshot> {
  const [tabs, sites, withheld] = await Promise.all([providerTabs(world), addedSites(world), withheldHosts(world)]);
  const { problem } = world.platform.store;
  const revoked = sites
    .filter((site) => !site.granted)
    .map(
      ({ origin, provider }): Notice => ({
        kind: 'permission',
        provider,
        site: origin,
        origins: [hostPattern(origin)],
      }),
    );
  return {
    threads: rowsOf(world, tabs),
    providers: SITES.map(({ id, kind, name, mark, hosts }) => ({ id, kind, name, mark, hosts })),
    sites,
    notices: [
      ...(problem ? [{ kind: 'storage', problem } as const] : []),
      ...withheld,
      ...revoked,
      ...driftNotices(world),
    ],
    settings: publicSettings(world.settings),
    pushFailure: world.kept.pushFailure,
  };
}
