/**
 * What passes over the native port between the companion and the background.
 *
 *   companion: hello · background: start · then, again and again, companion: update… commit · background: ack
 *
 * The background applies the updates before a `commit` in one transaction, with its `inStepAt`, and then acknowledges.
 * Whatever dies before that, the next `start` carries the old time, and the agents' files are read again from there.
 */
import type { EvidenceSignal, Signal } from './signals';

export const HOST_NAME = 'turnwatch.companion';
export const FIREFOX_EXTENSION_ID = '{6f0c2a53-8d1e-4b7a-9c35-7e41d2b8a90f}';

export function isChromiumId(id: string): boolean {
  return /^[a-p]{32}$/.test(id);
}

/** The two sides are updated apart. Raise this when one could no longer understand the other. */
export const PROTOCOL_VERSION = 1;

/** A browser closes the port at a message of over 1 MB, which this many signals cannot reach. */
export const MAX_SIGNALS_IN_UPDATE = 50;

export const AGENT_STATUSES = ['watched', 'not_found', 'needs_setup', 'bad_settings'] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

export interface AgentInfo {
  id: string;
  name: string;
  status: AgentStatus;
}

export interface SessionRef {
  provider: string;
  thread: string;
}

export function sessionKey({ provider, thread }: SessionRef): string {
  return `${provider} ${thread}`;
}

export type AgentSignal = EvidenceSignal | Extract<Signal, { kind: 'describe' }>;

export interface SessionUpdate extends SessionRef {
  /** Its process is running. */
  live: boolean;
  signals: AgentSignal[];
}

/** A session whose pane is in front of the user. */
export interface FrontSession extends SessionRef {
  /** When the user last typed there or brought it forward; 0 if that is not known. */
  thereAt: number;
}

/** How to get back to a session by hand. It is shown and never stored. */
export interface Directions {
  folder: string | null;
  command: string | null;
  /** The session is still running, in a terminal that could not be brought forward. */
  live: boolean;
}

export type HostMessage =
  /** Sent first, and again when the agents' set-up changes. */
  | { type: 'hello'; protocol: number; agents: AgentInfo[] }
  | ({ type: 'update' } & SessionUpdate)
  | { type: 'commit'; sequence: number; inStepAt: number; front: FrontSession[] }
  | { type: 'pong'; request: number }
  | { type: 'focused'; request: number; succeeded: boolean }
  | ({ type: 'directions'; request: number } & Directions);

export interface Cursor {
  /** This profile's first connection. Turns that ended earlier are history. */
  connectedAt: number;
  /** The `inStepAt` of the last commit that this profile stored. */
  since: number;
}

export type ExtensionMessage =
  /** `openSessions` have a turn that was last heard of as unfinished. Each gets an update, even if its files are gone. */
  | ({ type: 'start'; titles: boolean; openSessions: SessionRef[] } & Cursor)
  | { type: 'ack'; sequence: number }
  /** The sessions that have attention, for which it matters whether their pane is in front. */
  | { type: 'attend'; sessions: SessionRef[] }
  | { type: 'ping'; request: number }
  | { type: 'focus' | 'directions'; request: number; session: SessionRef };

/** The first link of the chain that does not hold, or `connected`. */
export type LinkState =
  | 'off'
  | 'no_permission'
  | 'needs_restart'
  | 'connecting'
  | 'not_registered'
  | 'forbidden'
  | 'exited'
  | 'incompatible'
  | 'connected';

export interface CompanionStatus {
  link: LinkState;
  /** Empty unless connected. */
  agents: (AgentInfo & { liveSessions: number })[];
}
