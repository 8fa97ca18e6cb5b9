import type { AskReason } from '../../../model/vocabulary';
import type { Outcome } from '../../types';

export interface Reply {
  id: string;
  promptId: string | undefined;
  /** The model call is over. The turn may go on. */
  finished: boolean;
  /** Absent when the reply alone does not say, as after a call for tools. */
  outcome: Outcome | undefined;
  /** Finished with no finish reason and no error: a shell command, or a retry that was stopped. */
  noOutcome: boolean;
}

export interface Work {
  messageId: string | undefined;
  partId: string | undefined;
  /** A `delta` continues its part's activity. A `result` may be a late edit of an old message. */
  activity: 'delta' | 'step' | 'reasoning' | 'tool' | 'result';
}

export interface Ask {
  id: string;
  reason: AskReason;
  tool: string | undefined;
  messageId: string | undefined;
}

/** What an event says about one session, without any of its text. */
export type SessionEvent =
  | { kind: 'prompt'; id: string }
  | { kind: 'busy' }
  | { kind: 'retry'; limited: boolean; resetAt: number | undefined }
  | ({ kind: 'reply' } & Reply)
  | ({ kind: 'work' } & Work)
  | ({ kind: 'ask' } & Ask)
  | { kind: 'answer'; id: string; refused: boolean }
  | { kind: 'error'; outcome: Outcome }
  | { kind: 'idle' }
  | { kind: 'deleted' };

export type EventOf<Kind extends SessionEvent['kind']> = Extract<SessionEvent, { kind: Kind }>;
