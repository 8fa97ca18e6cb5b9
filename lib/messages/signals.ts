/** What passes between a page, its relay and the background. This file is injected, so it holds no validator. */
import type { Evidence, Provenance } from '../model/observation';
import type { State } from '../model/vocabulary';

/** What a tab shows. */
export interface View {
  /** The thread at its address, or else the one last sent from this new-chat page. */
  thread: string | null;
  /** Its address, with no query but what names the thread. */
  path: string;
  /** `idle`: the markers show a composer and no turn. `unrecognised`: the page has had time to draw, and none is there. */
  markers: 'idle' | 'unread' | 'unrecognised';
  /** The tap came after the page's own scripts, and may miss its traffic. */
  late: boolean;
}

export type EvidenceSignal = Evidence & Provenance & { thread: string; shapes?: string[] };

/** How a turn that the user sent was read, best first. */
export const LEVELS = ['adapter', 'protocol', 'markers', 'activity', 'unsupported'] as const;
export type Level = (typeof LEVELS)[number];

/** One request or socket that followed a send, with no text or value: enough to start an adapter from. */
export interface OutlineEntry {
  /** `WS` for a socket. */
  method: string;
  host: string;
  /** Anything that may be an id is `*`. */
  path: string;
  status?: number;
  type?: string;
  sentBytes: number;
  receivedBytes: number;
  chunks: number;
  /** Counted from the send. */
  startMs: number;
  endMs?: number;
  closed?: 'ended' | 'aborted' | 'failed';
  requestKeys: string[];
  keys: string[];
}

/** Ids and enums. The only text is in `describe`: a title, a project and a tool's name. */
export type Signal =
  | EvidenceSignal
  | {
      kind: 'describe';
      thread: string;
      path?: string;
      /** The page showed the thread at `path`, which is therefore better than one worked out from its id. */
      atAddress?: boolean;
      title?: string;
      project?: string;
      askingTool?: { askId?: string; name: string };
      temporary?: boolean;
    }
  /** A provisional thread, or one named by its address, has got another id. */
  | { kind: 'rename'; thread: string; to: string }
  | { kind: 'view'; view: View };

/** How a turn that the user sent was read. Below the adapter it comes at the turn's end, with its outline. */
export interface LevelSignal {
  kind: 'level';
  thread: string;
  level: Level;
  outline?: OutlineEntry[];
}

export type PageSignal = Signal | LevelSignal;

export const ADDRESS_ID_PREFIX = '@';

/** A generic site's thread that no protocol has named. The same address in another tab is another thread. */
export function isAddressId(thread: string): boolean {
  return thread.startsWith(ADDRESS_ID_PREFIX);
}

const PROVISIONAL_PREFIX = '~';

export function provisionalId(unique: string): string {
  return PROVISIONAL_PREFIX + unique;
}

export function isProvisional(thread: string): boolean {
  return thread.startsWith(PROVISIONAL_PREFIX);
}

/**
 * `CustomEvent`s on the document, each with a JSON string. A page script outlives an update of the extension,
 * so a newer relay must go on understanding these.
 */
export const PAGE_EVENTS = {
  /** From the page script: a `PageBatch`. */
  signals: 'turnwatch:signals',
  /** From a relay that has started: the page script repeats what it shows, and an older relay hands over. */
  relayStarted: 'turnwatch:relay',
  /** From the relay: the id of the provider at this origin, or null. Any other page script goes quiet. */
  provider: 'turnwatch:provider',
  /** From a page script that has started: cancelled by one that is already there. */
  pageStarted: 'turnwatch:page',
} as const;

export interface PageBatch {
  provider: string;
  signals: PageSignal[];
}

/** What the relay itself knows. It is sent with every batch. */
export interface TabStatus {
  /** The user's last input in this tab. */
  inputAt: number | null;
  online: boolean;
}

export interface RelayMessage extends TabStatus {
  type: 'relay';
  /** Names the document. */
  document: string;
  /** Grows with each batch, which is sent again under the same number until it is acknowledged. */
  sequence: number;
  signals: unknown[];
  /** The page is unloading, or it flooded the relay and signals were dropped. */
  trouble?: 'left' | 'over_limit';
}

/** The acknowledgement of a batch; also sent to the tab whenever it changes. */
export interface TabConfig {
  type: 'orders';
  /** Null: this origin is not watched. */
  provider: string | null;
  titles: boolean;
  /** A turn is running here, so the tab must not freeze. */
  stayAwake: boolean;
  /** What it shows is unseen, so the next input is to be reported. */
  reportInput: boolean;
  mark: { on: 'icon' | 'title'; state: State } | null;
}
