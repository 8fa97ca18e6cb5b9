import type { AskReason, FailureReason, Phase, Source } from './vocabulary';

/** How the last connection that carried a turn went away. */
export const BREAK_CAUSES = [
  'closed', // it ended, or the page dropped it, with no terminal event
  'network', // the browser reported a network error
  'left', // the user reloaded the page or left the chat
  'over_limit', // we stopped reading it
  'tab_closed',
  'tab_asleep',
  'tab_crashed',
] as const;
export type BreakCause = (typeof BREAK_CAUSES)[number];

/** One thing that was seen. None of these is a state. */
export type Evidence =
  /** A send, retry or continue. Its first id is unique to it. */
  | { kind: 'send'; phase: Phase }
  /** A status or replay that says a turn is open. It is no sign of new work. */
  | { kind: 'busy'; phase?: Phase }
  /** New work. One whose `position` is not past the furthest known is a replay. */
  | { kind: 'progress'; phase: Phase; position?: number }
  /** The turn goes on by another channel or as a background job. */
  | { kind: 'hand_off'; id: string; phase: Phase }
  | { kind: 'ask'; reason: AskReason; id?: string; closesOnWork?: boolean; expiresAt?: number; holdMs?: number }
  /** Closes one ask, or all of them when it has no id. */
  | { kind: 'answer'; id?: string }
  /** The whole set of open asks: any other is closed. */
  | { kind: 'asks_listed'; open: string[] }
  | { kind: 'complete'; holdMs?: number }
  /** With `graceMs` the page may still retry, and work within that time withdraws the failure. */
  | { kind: 'fail'; reason: FailureReason; resetAt?: number; graceMs?: number }
  | { kind: 'stop' }
  /** No turn is open, and nothing says how the last one ended. */
  | { kind: 'idle' }
  | { kind: 'break'; cause: BreakCause; graceMs?: number }
  /** A running marker appeared; `prompted` when the user had just typed or clicked. */
  | { kind: 'marker_on'; prompted: boolean }
  /** The running marker went; `ended` when a settled end marker took its place. */
  | { kind: 'marker_off'; ended: boolean };

export type EvidenceKind = Evidence['kind'];

export interface Provenance {
  source: Exclude<Source, 'heuristic'>;
  /** The turn's identity: any of the names it goes by. Empty means "the current turn". */
  ids: string[];
  /** When the tab saw it. */
  at: number;
  /** For a record: when it was requested. It says nothing of what happened after that. */
  requestedAt?: number;
  /** For a record: the provider's own time for it, which dates only history. */
  occurredAt?: number;
}

export type Observation = Evidence &
  Provenance & {
    /** The document that reported it, which thereby carries the turn. */
    carrier: string;
    /** `at` was unusable and is the time of receipt instead. */
    undated?: boolean;
  };

export type ObservationOf<Kind extends EvidenceKind> = Extract<Observation, { kind: Kind }>;
