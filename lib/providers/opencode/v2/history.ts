import { dig, listAt, numberAt, textAt } from '../../shared/json';
import { STOPPED } from '../../shared/outcome';
import type { Outcome } from '../../types';
import type { Job, Retry } from './events';
import { parseJob, parseOutcome, parseRetry, reportedJobId } from './parse';

/** What a page of messages says about the work since the newest prompt. */
export interface History {
  /** Those of the prompt and of its replies. */
  ids: unknown[];
  /** How the last execution ended, if it has. */
  outcome: Outcome | undefined;
  endedAt: number | undefined;
  retry: Retry | undefined;
  unreportedJobs: Job[];
}

const OF_TURN = new Set<unknown>(['user', 'assistant', 'synthetic', 'idle']);

/** `messages` are newest first. */
export function parseHistory(messages: unknown[]): History {
  const promptAt = messages.findIndex((message) => dig(message, 'type') === 'user');
  const turn = messages
    .slice(0, promptAt < 0 ? undefined : promptAt + 1)
    .filter((each) => OF_TURN.has(dig(each, 'type')));
  const [last] = turn;
  const reported = new Set(turn.map((message) => reportedJobId(dig(message, 'metadata'))));
  const jobs = turn
    .flatMap((message) => listAt(message, 'content'))
    .flatMap((part) => parseJob(dig(part, 'state', 'metadata')) ?? []);
  const retry = dig(last, 'retry');
  return {
    ids: turn.filter((message) => dig(message, 'type') !== 'idle').map((message) => dig(message, 'id')),
    // A denial leaves no `idle` entry.
    outcome: dig(last, 'error', 'type') === 'aborted' ? STOPPED : parseOutcome(last),
    endedAt: numberAt(last, 'time', 'completed') ?? numberAt(last, 'time', 'created'),
    retry: retry ? parseRetry(retry, textAt(last, 'id'), Date.now()) : undefined,
    unreportedJobs: jobs.filter(({ id }) => !reported.has(id)),
  };
}
