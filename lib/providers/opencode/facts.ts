import type { AskReason, FailureReason } from '../../model/vocabulary';

/** How a model call, or a whole run, came out. */
export type Outcome = 'completed' | 'stopped' | FailureReason;

export interface Reply {
  id: string;
  promptId: string | undefined;
  /** The model call is over. The run may well go on. */
  settled: boolean;
  /** Absent when the reply alone does not say, as after a call for tools. */
  outcome: Outcome | undefined;
  /** Settled with no finish reason and no error: a shell command, or a retry that was stopped. */
  blank: boolean;
}

export interface Work {
  messageId: string | undefined;
  partId: string | undefined;
  /** A `delta` is of the same nature as its part. A `result` may be a late edit of an old message. */
  nature: 'delta' | 'step' | 'reasoning' | 'tool' | 'result';
}

export interface Ask {
  id: string;
  reason: AskReason;
  messageId: string | undefined;
}

/** What an event says about one session, without any of its text. */
export type Fact =
  | { kind: 'prompt'; id: string }
  | { kind: 'busy' }
  | { kind: 'retry'; limited: boolean; resetAt: number | undefined }
  | ({ kind: 'reply' } & Reply)
  | ({ kind: 'work' } & Work)
  | ({ kind: 'ask' } & Ask)
  | { kind: 'answer'; id: string; refused: boolean }
  | { kind: 'error'; outcome: Exclude<Outcome, 'completed'> }
  | { kind: 'idle' }
  | { kind: 'deleted' };

export type FactOf<Kind extends Fact['kind']> = Extract<Fact, { kind: Kind }>;
