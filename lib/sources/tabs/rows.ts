/** Adds the tabs to the threads' rows, and a placeholder row for each provider's tab that has none. */
import { provisionalId } from '../../messages/signals';
import type { Row } from '../../messages/views';
import { identityOf } from '../../monitor/identity';
import { isCarriedBy, type Scope, type ThreadRecord, threadKey } from '../../monitor/record';
import type { ThreadTable } from '../../monitor/thread-table';
import { siteById } from '../../providers/registry';
import type { BrowserTab } from './platform';
import { shownKey, type Tab, type TabTable } from './tab-table';
import type { WatchedSites } from './watched-sites';

const PLACEHOLDER_PREFIX = 'tab ';

/** A provider's tab, whether or not its relay has reported. */
export interface ProviderTab extends Scope {
  id: number;
  /** The last document in it that reported. */
  document: string | null;
  shows: string | null;
  threadId: string | null;
  path: string;
  title: string | null;
  placeholder: Pick<Row, 'state' | 'reason' | 'needsReload'>;
}

export function placeholderTabId(key: string): number | null {
  return key.startsWith(PLACEHOLDER_PREFIX) ? Number(key.slice(PLACEHOLDER_PREFIX.length)) : null;
}

function reportingTab(tab: Tab, hasDrifted: boolean): ProviderTab {
  const { view, asleep } = tab;
  const needsReload = view?.late ?? false;
  const isIdle = view?.markers === 'idle' && !asleep;
  const isUnreadable = needsReload || view?.markers === 'unrecognised' || hasDrifted;
  const reason = asleep ? 'tab_asleep' : isUnreadable ? 'unsupported' : 'no_evidence';
  return {
    ...tab,
    shows: shownKey(tab),
    threadId: view?.thread ?? null,
    path: view?.path ?? '/',
    placeholder: isIdle ? { state: 'inactive', reason: null, needsReload } : { state: 'unknown', reason, needsReload },
  };
}

function silentTab(
  { id, incognito, loading, discarded, ...tab }: BrowserTab,
  sites: WatchedSites,
  document: string | null,
): ProviderTab[] {
  const url = URL.parse(tab.url);
  const site = url && siteById(sites.providerAt(url.origin) ?? '');
  if (!url || !site) return [];
  const scope = { provider: site.id, origin: url.origin, incognito };
  const { threadId } = site.locate(url);
  const reason = discarded ? 'tab_asleep' : loading ? 'no_evidence' : 'unsupported';
  const placeholder = { state: 'unknown', reason, needsReload: reason === 'unsupported' } as const;
  const path = threadId ? site.threadPath(threadId, url) : url.pathname;
  const shows = threadId && threadKey(scope, threadId);
  return [{ ...scope, id, document, shows, threadId, path, title: null, placeholder }];
}

export function providerTabs(
  tabs: TabTable,
  inBrowser: BrowserTab[],
  sites: WatchedSites,
  driftedOrigins: string[] = [],
): ProviderTab[] {
  const reporting = tabs.loaded().map((tab) => reportingTab(tab, driftedOrigins.includes(tab.origin)));
  const silent = inBrowser.filter(({ id }) => tabs.get(id)?.leftAt !== null);
  return [...reporting, ...silent.flatMap((tab) => silentTab(tab, sites, tabs.get(tab.id)?.document ?? null))];
}

function withOwnTabs(row: Row, record: ThreadRecord | undefined, tabs: ProviderTab[]): Row {
  const carries = ({ document }: ProviderTab): boolean => Boolean(record && document && isCarriedBy(record, document));
  const own = tabs.filter((tab) => tab.shows === row.key || carries(tab));
  own.sort((a, b) => Number(b.shows === row.key) - Number(a.shows === row.key));
  const needsReload = own.length > 0 && row.source !== 'wire' && own.every((tab) => tab.placeholder.needsReload);
  return { ...row, tabIds: own.map((tab) => tab.id), needsReload };
}

function placeholderRow(tab: ProviderTab, alike: ProviderTab[]): Row {
  const isIdle = tab.placeholder.state === 'inactive';
  return {
    ...identityOf({ ...tab, key: PLACEHOLDER_PREFIX + tab.id, threadId: tab.threadId ?? provisionalId('') }),
    ...tab.placeholder,
    ...{ turnId: null, observedAt: null, activityAt: null, since: null, resetAt: null, snoozedUntil: null },
    ...{ detail: null, askingTool: null, unwatched: false, batched: false, actions: [] },
    tabIds: alike.map(({ id }) => id),
    confidence: isIdle ? 'inferred' : 'fallback',
    source: isIdle ? 'page' : 'lifecycle',
    attention: 'none',
    muted: false,
    incognito: tab.incognito,
    placeholder: true,
  };
}

export function withTabs(threadRows: Row[], tabs: ProviderTab[], threads: Pick<ThreadTable, 'get'>): Row[] {
  const rows = threadRows.map((row) => withOwnTabs(row, threads.get(row.key), tabs));
  const keys = new Set(rows.map((row) => row.key));
  const represented = new Set(rows.flatMap((row) => row.tabIds));
  // A tab that shows a thread of which nothing is known gets a row for it, whatever else it carries.
  const rowless = tabs.filter((tab) => (tab.shows === null ? !represented.has(tab.id) : !keys.has(tab.shows)));
  const placeholders = rowless.flatMap((tab) => {
    const alike = rowless.filter((other) => other === tab || (tab.shows !== null && other.shows === tab.shows));
    return alike[0] === tab ? placeholderRow(tab, alike) : [];
  });
  return [...rows, ...placeholders];
}
