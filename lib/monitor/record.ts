/** What is stored about one thread. `storage/schema.ts` checks the same shape on the way back in. */
import { EMPTY_LEDGER, type Ledger } from '../alerts/ledger';
import { isProvisional } from '../messages/signals';
import type { ThreadIdentity } from '../messages/views';
import type { Observation } from '../model/observation';
import type { TurnSummary } from '../model/summary';
import { EMPTY_THREAD, type Thread } from '../model/thread';
import { siteById } from '../providers/registry';

/** Whose threads these are. It comes from a message's sender, never from its body. */
export interface Scope {
  provider: string;
  origin: string;
  incognito: boolean;
}

export interface Carrier {
  tabId: number;
  document: string;
  /** The last batch from that document to touch this thread, so that a batch sent again is not applied again. */
  sequence: number;
}

export interface ThreadRecord extends Scope {
  key: string;
  /** The provider's id, or a provisional one. */
  threadId: string;
  path: string;
  title: string | null;
  temporary: boolean;
  facts: Thread;
  /** The latest observations, for "Why?" and the diagnostic report. */
  log: Observation[];
  /** The outlines of the last traffic that was not recognised. */
  shapes: string[];
  ledger: Ledger;
  carriedBy: Carrier[];
  /** The last turn that was counted against its site as a sign of drift. */
  driftTurn: string | null;
  observedAt: number;
  /** Listed, or has something due. Only these are loaded on waking. A number, since IndexedDB cannot index a boolean. */
  live: 0 | 1;
}

/** A turn that a newer one has replaced. */
export interface PastTurn extends TurnSummary {
  key: string;
  turnId: string;
  origin: string;
}

export function threadKey({ provider, origin, incognito }: Scope, threadId: string): string {
  return `${provider} ${origin} ${threadId}${incognito ? ' incognito' : ''}`;
}

export function blankRecord({ provider, origin, incognito }: Scope, threadId: string, path: string): ThreadRecord {
  const scope = { provider, origin, incognito };
  return {
    ...scope,
    key: threadKey(scope, threadId),
    threadId,
    path,
    title: null,
    temporary: false,
    facts: EMPTY_THREAD,
    log: [],
    shapes: [],
    ledger: EMPTY_LEDGER,
    carriedBy: [],
    driftTurn: null,
    observedAt: 0,
    live: 1,
  };
}

const MAX_LOG_LENGTH = 60;

/** A run of like reports of work is kept as its first and its last. */
export function logged(log: Observation[], observation: Observation): Observation[] {
  const isLike = (other: Observation | undefined): boolean =>
    (other?.kind === 'progress' || other?.kind === 'busy') &&
    other.source === observation.source &&
    other.ids[0] === observation.ids[0];
  const [beforeLast, last] = log.slice(-2);
  const extendsRun = last?.kind === observation.kind && isLike(last) && isLike(beforeLast);
  return [...(extendsRun ? log.slice(0, -1) : log), observation].slice(-MAX_LOG_LENGTH);
}

export function identityOf(
  record: Pick<ThreadRecord, 'key' | 'provider' | 'origin' | 'threadId' | 'path' | 'title'>,
): ThreadIdentity {
  const { key, provider, origin, title } = record;
  const site = siteById(provider);
  const threadId = isProvisional(record.threadId) ? null : record.threadId;
  const url = origin + record.path;
  return {
    key,
    provider,
    providerName: (threadId && site?.productName?.(threadId)) || (site?.name ?? provider),
    site: origin,
    threadId,
    title,
    url,
    account: site?.account?.(new URL(url)) ?? null,
  };
}
