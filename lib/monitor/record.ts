/** What is stored about one thread. `storage/schema.ts` checks the same shape on the way back in. */
import { EMPTY_LEDGER, type Ledger } from '../alerts/ledger';
import type { Level, OutlineEntry } from '../messages/signals';
import type { TurnSummary } from '../model/summary';
import { EMPTY_THREAD, isOpen, outlivesTab, type Thread } from '../model/thread';
import { earliest } from '../model/time';
import type { LogEntry } from './evidence-log';

/** The origin of a thread that lives outside the browser. Not null, which IndexedDB cannot index. */
export const NO_ORIGIN = '';

/** Whose threads these are. It comes from a message's sender, never from its body. */
export interface Scope {
  provider: string;
  origin: string;
  incognito: boolean;
}

/** A reporter that receives the thread's events. */
export interface Carrier {
  /** The reporter's id, under its stored name. */
  document: string;
  /** The last batch from that reporter to touch this thread, so that a batch sent again is not applied again. */
  sequence: number;
}

export interface ThreadRecord extends Scope {
  key: string;
  /** The provider's id, or a provisional one. */
  threadId: string;
  /** The keys that it had before, under which its earlier turns are stored. */
  formerKeys?: string[];
  path: string;
  /** A tab showed it at `path`, which is therefore better than one worked out from its id. */
  atAddress?: boolean;
  title: string | null;
  /** What the user calls it. It is shown in place of the title, and kept like one. */
  name?: string;
  project?: string;
  /** The tool behind the latest ask that named one. */
  askingTool?: { askId?: string; name: string };
  temporary: boolean;
  facts: Thread;
  /** The latest observations, for "Why?" and the diagnostic report. */
  log: LogEntry[];
  /** The outlines of the last traffic that was not recognised. */
  shapes: string[];
  /** How the last turn that the user sent was read, and below the adapter, the traffic that followed the send. */
  reading?: { level: Level; outline?: OutlineEntry[] };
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

/** Without any of the text that is kept only while titles are on. */
export function withoutText({ name, project, askingTool, ...record }: ThreadRecord): ThreadRecord {
  return { ...record, title: null };
}

export function hasText({ title, name, project, askingTool }: ThreadRecord): boolean {
  return (title ?? name ?? project ?? askingTool) !== undefined;
}

/** Its turn is unfinished, and known to go on at the provider with no tab. */
export function continuesWithoutTab({ facts: { turn } }: Pick<ThreadRecord, 'facts'>, now: number): boolean {
  return turn !== null && outlivesTab(turn) && (isOpen(turn, now) || turn.asks.length > 0);
}

/** When the user dismissed the ask that its turn still waits on. */
export function askDismissedAt({ facts, ledger }: ThreadRecord): number | null {
  const askedAt = facts.turn?.asks.at(-1)?.at ?? Number.POSITIVE_INFINITY;
  const times = ledger.notes.filter((entry) => entry.dismissed).map((entry) => entry.dismissedAt ?? entry.seenAt ?? 0);
  return earliest(...times.filter((time) => time >= askedAt));
}

export function isCarriedBy(record: ThreadRecord, reporter: string): boolean {
  return record.carriedBy.some((carrier) => carrier.document === reporter);
}

export function carriersExcept(record: ThreadRecord, reporter: string): Carrier[] {
  return record.carriedBy.filter((carrier) => carrier.document !== reporter);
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
