import type { Attention, Reason, State } from '../../model/vocabulary';
import type { PushDestination, PushProblem } from '../../settings/push';
import type { RaisedAlertKind } from '../ledger';
import type { Translate, Wording } from '../wording';

export interface BadgeCounts {
  /** How many threads need attention, and its most urgent level. */
  needAttention: number;
  highest: Attention;
  /** Those threads and the running ones, by state. */
  byState: Partial<Record<State, number>>;
}

export interface PushMessage extends Wording {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  kind: RaisedAlertKind | 'test';
  state: State;
  reason: Reason | null;
  provider: string;
  threadId: string | null;
  /** Null unless the user asked for titles. */
  threadTitle: string | null;
  url: string | null;
  profile: string | null;
  at: number;
}

/** `status` is null when no response came. `retryAt` is the time that the server named for another attempt. */
export type PushResult =
  { ok: true } | { ok: false; status: number | null; problem: PushProblem; retryable: boolean; retryAt: number | null };

export const PUSH_NOT_ALLOWED: PushResult = {
  ok: false,
  status: null,
  problem: 'permission',
  retryable: false,
  retryAt: null,
};

/** The ways to tell the user. */
export interface Channels {
  translate: Translate;
  notifications: {
    show(id: string, wording: Wording, options: { stayOnScreen: boolean }): Promise<void>;
    /** Changes one that is showing without announcing it again, where the browser can. */
    amend(id: string, wording: Wording): Promise<void>;
    cannotAmend?: boolean;
    clear(id: string): Promise<void>;
    listed(): Promise<string[]>;
  };
  playSound(kind: RaisedAlertKind, volume: number): Promise<void>;
  showBadge(counts: BadgeCounts): Promise<void>;
  push(message: PushMessage, destination: PushDestination): Promise<PushResult>;
  keepComputerAwake(awake: boolean): void;
}
