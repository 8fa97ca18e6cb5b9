import type { AskReason } from '../../../model/vocabulary';
import type { Outcome } from '../../types';

/** Work that a tool left running. It reports back through the session's inbox. */
export interface Job {
  kind: 'sub_agent' | 'shell';
  /** The sub-agent's session id, or the shell's id. */
  id: string;
}

export interface Work {
  /** `update` is any other sign of life. It changes no activity, and may come after the execution's end. */
  type: 'step' | 'text' | 'reasoning' | 'compaction' | 'tool_started' | 'tool_ended' | 'update';
  replyId: string | undefined;
  callId: string | undefined;
  job: Job | undefined;
}

export interface Retry {
  replyId: string | undefined;
  /** Set when the wait is for a usage limit, in epoch ms. */
  resetAt: number | undefined;
}

export interface Ask {
  id: string;
  reason: AskReason;
  tool: string | undefined;
}

export interface End {
  /** Absent when it was interrupted, and not by a Stop. */
  outcome: Outcome | undefined;
  /** Another execution takes its place. */
  isSuperseded?: boolean;
}

/** What an event says about one session, without any of its text. */
export type SessionEvent =
  | { kind: 'started' }
  | ({ kind: 'ended' } & End)
  | ({ kind: 'work' } & Work)
  | ({ kind: 'retry' } & Retry)
  | ({ kind: 'ask' } & Ask)
  | { kind: 'answer'; id: string; refused: boolean }
  /** An inbox item: a prompt, or the report of a job. */
  | { kind: 'enqueued'; itemId: string; isPrompt: boolean; jobId: string | undefined }
  | { kind: 'dequeued'; itemId: string }
  /** The user's own `!command`, which runs outside any execution. */
  | { kind: 'command_started' }
  | { kind: 'command_ended' };
