/** What the background tells extension pages. Times are epoch ms, and absent values are null. */
import type { BreakCause, EvidenceKind } from '../model/observation';
import type {
  Attention,
  Confidence,
  Detail,
  Phase,
  ProviderKind,
  Reason,
  Source,
  State,
  WithheldReason,
} from '../model/vocabulary';
import type { PushFailure } from '../settings/push';
import type { PublicSettings } from '../settings/settings';
import type { CompanionStatus, LinkState } from './companion';
import type { Level } from './signals';

export interface ProviderInfo {
  id: string;
  name: string;
  kind: ProviderKind;
  mark: { text: string; color: string };
  /** Empty for a self-hosted product. */
  hosts: string[];
}

export interface ThreadIdentity {
  /** Names the thread in other messages. */
  key: string;
  provider: string;
  /** The provider's name, or that of its product where one site has several. */
  providerName: string;
  /** The origin; empty for a terminal agent. */
  site: string;
  /** Null while the thread is provisional, and for a tab that has no thread. */
  threadId: string | null;
  /** The name that the user gave it, or else `originalTitle`. */
  title: string | null;
  /** The title that the site or the agent gave it. */
  originalTitle: string | null;
  project: string | null;
  /** Null for a terminal agent. */
  url: string | null;
  account: string | null;
}

export const ROW_ACTIONS = ['seen', 'dismissed', 'unread', 'snooze', 'unsnooze', 'mute', 'unmute', 'rename'] as const;
export type RowAction = (typeof ROW_ACTIONS)[number];

/** The last action that can be taken back. */
export interface Undoable {
  action: RowAction;
  /** How many threads it changed, and the title if only one. */
  count: number;
  title: string | null;
  until: number;
}

export interface Row extends ThreadIdentity {
  tabIds: number[];
  state: State;
  reason: Reason | null;
  detail: Detail | null;
  /** The name of the tool that asks. */
  askingTool: string | null;
  /** It waits on an ask, and no tab is there to hear the answer. */
  unwatched: boolean;
  confidence: Confidence;
  attention: Attention;
  source: Source;
  turnId: string | null;
  observedAt: number | null;
  /** The time of the semantic event behind the state. */
  activityAt: number | null;
  /** When the state began; for `running`, when the turn did. */
  since: number | null;
  /** When a usage limit resets. */
  resetAt: number | null;
  muted: boolean;
  snoozedUntil: number | null;
  incognito: boolean;
  /** The user waits to be told once, when this thread and others are all done. */
  batched: boolean;
  /** What can be done to it, beside opening it. */
  actions: RowAction[];
  /** Stands for a provider tab of which nothing is known yet. It can only be opened. */
  placeholder: boolean;
  /** The tab is older than the install, so its traffic is not fully seen until it is reloaded. */
  needsReload: boolean;
}

export interface AddedSite {
  origin: string;
  provider: string;
  /** False once the user has revoked the host's permission. */
  granted: boolean;
}

/** The level that a site has fallen to, or that its turns keep ending with no result. */
export type DriftSymptom = 'protocol_only' | 'markers_only' | 'activity_only' | 'unsupported' | 'no_result';

/** Something wrong with the watching itself, which the user should know. */
export type Notice =
  | { kind: 'drift'; provider: string; site: string; symptom: DriftSymptom }
  /** `origins` are the match patterns to request again. */
  | { kind: 'permission'; provider: string; site: string; origins: string[] }
  /** The site has too many threads at once, and a new one was refused. */
  | { kind: 'thread_limit'; provider: string; site: string }
  | { kind: 'companion'; link: LinkState }
  | { kind: 'agent_format'; provider: string }
  | { kind: 'storage'; problem: 'failing' | 'unreadable' | 'newer_version' };

export interface Snapshot {
  /** By attention, then running, then recency. */
  threads: Row[];
  providers: ProviderInfo[];
  sites: AddedSite[];
  /** How each site's last turn was read, by origin. */
  levels?: Record<string, Level>;
  notices: Notice[];
  companion?: CompanionStatus;
  settings: PublicSettings;
  undo: Undoable | null;
  /** When titles or all data were last erased. What a view fetched before then is void. */
  erasedAt: number | null;
  /** The last push that failed, until one succeeds. */
  pushFailure: PushFailure | null;
}

export interface TimelineEntry {
  kind: EvidenceKind;
  source: Source;
  confidence: Confidence;
  /** Of an ask or a failure. */
  reason: Reason | null;
  /** Of a break. */
  cause: BreakCause | null;
  at: number;
}

/** The answer to "Why?". */
export interface Explanation {
  /** The current turn's evidence, oldest first, with runs of progress as one entry. */
  timeline: TimelineEntry[];
  phase: Phase | null;
  /** The silence that gives, or gave, `stalled`. */
  stallAfterMs: number | null;
  /** What the state becomes if nothing more is seen, and when. */
  next: { state: State; reason: Reason | null; at: number } | null;
  notifiedAt: number | null;
  /** Its alert is not decided yet, or the browser has not taken it. */
  alertPending: boolean;
  /** How the last attempt at its push went. */
  pushed: { at: number; ok: boolean } | null;
  withheld: WithheldReason | null;
}

export interface HistoryEntry extends ThreadIdentity {
  turnId: string;
  /** How the turn ended, before any expiry. */
  state: State;
  reason: Reason | null;
  startedAt: number;
  /** Time at work, without the time spent waiting for the user. */
  ranMs: number;
  waitedMs: number;
}
