import type { AskReason, FailureReason, Phase, Source, WorkDetail } from './vocabulary';

/** How the last connection that carried a turn went away. */
export const BREAK_CAUSES = [
  'closed', // it ended, or the page dropped it, with no terminal event
  'network', // the browser reported a network error
  'left', // the user reloaded the page or left the chat
  'over_limit', // we stopped reading it
  'tab_closed',
  'tab_asleep',
  'tab_crashed',
  'unsupported', // nothing followed its send, or its records are not understood
  'process_exit', // the agent's process is gone
  'quit', // the user quit the agent
] as const;
export type BreakCause = (typeof BREAK_CAUSES)[number];

/** One thing that was seen. None of these is a state. */
export type Evidence =
  /** A send, retry or continue. Its first id is unique to it. */
  | { kind: 'send'; phase: Phase }
  /** A status or replay that says a turn is open. It is no sign of new work. */
  | { kind: 'busy'; phase?: Phase; detail?: WorkDetail }
  /** New work. One whose `position` is not past the furthest known is a replay. From `heuristic`: bytes flowed. */
  | { kind: 'progress'; phase: Phase; position?: number; detail?: WorkDetail }
  /** The turn goes on by another channel or as a background job. */
  | { kind: 'hand_off'; id: string; phase: Phase }
  /** `atLoad: false` makes an ask news even on a turn that was never seen running: it came after the page had loaded. */
  | {
      kind: 'ask';
      reason: AskReason;
      id?: string;
      closesOnWork?: boolean;
      expiresAt?: number;
      holdMs?: number;
      atLoad?: boolean;
    }
  /** Closes one ask, or all of them when it has no id. */
  | { kind: 'answer'; id?: string }
  /** The whole set of open asks: any other is closed. */
  | { kind: 'asks_listed'; open: string[] }
  | { kind: 'complete'; holdMs?: number; truncated?: boolean }
  /** With `graceMs` the page may still retry, and work within that time withdraws the failure. */
  | { kind: 'fail'; reason: FailureReason; resetAt?: number; graceMs?: number }
  | { kind: 'stop' }
  /** No turn is open, and nothing says how the last one ended. */
  | { kind: 'idle' }
  | { kind: 'break'; cause: BreakCause; graceMs?: number }
  /** Traffic that could not be read has stopped arriving. */
  | { kind: 'quiet' }
  /** A running marker appeared: `prompted` when the user had just typed or clicked, `atLoad` as the page loaded. */
  | { kind: 'marker_on'; prompted: boolean; atLoad?: boolean }
  /** The running marker went; `ended` when a settled end marker took its place. */
  | { kind: 'marker_off'; ended: boolean };

export type EvidenceKind = Evidence['kind'];

export interface Provenance {
  source: Source;
  /** The turn's identity: any of the names it goes by. Empty means "the current turn". */
  ids: string[];
  /** When the tab saw it. */
  at: number;
  /** For a record: when it was requested. It says nothing of what happened after that. */
  requestedAt?: number;
  /** For a record: the provider's own time for it, which dates only history. */
  occurredAt?: number;
  /** The turn is a server's own work, which goes on when its tab closes. */
  outlivesTab?: boolean;
  /** From a list or an account-wide stream, which names no turn. It counts only for a turn that no tab carries. */
  ifUnwatched?: boolean;
  /** With `ifUnwatched`: it counts only if this is the turn's last hand-off. */
  afterHandOff?: string;
}

export type Observation = Evidence &
  Provenance & {
    /** The document that reported it, which thereby carries the turn. */
    carrier: string;
    /** `at` was unusable and is the time of receipt instead. */
    undated?: boolean;
  };

export type ObservationOf<Kind extends EvidenceKind> = Extract<Observation, { kind: Kind }>;
