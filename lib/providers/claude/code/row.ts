/** Reads a row of the session list. */
import { dig, lookUp, textAt } from '../../shared/json';

/** `asking` is in mid-turn, and `ended_asking` after it. `idle` does not say how the turn ended. */
export type RowStatus = 'running' | 'asking' | 'ended_asking' | 'completed' | 'failed' | 'archived' | 'idle';

/** By `status_bucket`, or by a summary's `status_category`. */
const ENDS: Record<string, RowStatus> = {
  blocked: 'ended_asking',
  need_input: 'ended_asking',
  review_ready: 'completed',
  completed: 'completed',
  failed: 'failed',
};

/** Some routes spell `working` as `SESSION_STATUS_BUCKET_WORKING`, and so on. */
function wordAt(record: unknown, key: string): string | undefined {
  return textAt(record, key)
    ?.toLowerCase()
    .replace(/^(?:session_status_bucket|session_status|worker_status)_/, '');
}

/** The bucket says so, and not only a summary, which may be the previous turn's. */
export function isBlockedAfterTurn(row: unknown): boolean {
  return statusOf(row) === 'ended_asking' && wordAt(row, 'status_bucket') === 'blocked';
}

export function statusOf(row: unknown): RowStatus | undefined {
  const worker = wordAt(row, 'worker_status');
  const bucket = wordAt(row, 'status_bucket');
  // An archived session's bucket is `completed`, however it ended.
  if (wordAt(row, 'status') === 'archived') return 'archived';
  if (worker === 'requires_action') return 'asking';
  // The worker's status can be unspecified in mid-turn, and idle while background tasks run.
  if (worker === 'running' || bucket === 'working') return 'running';
  if (bucket === 'blocked' && worker !== 'idle') return 'asking';

  // The summary may still be the previous turn's, so the bucket comes first.
  const summary = dig(row, 'post_turn_summary') ?? dig(row, 'external_metadata', 'post_turn_summary');
  const summarised = worker === 'idle' ? (lookUp(ENDS, wordAt(summary, 'status_category')) ?? 'idle') : undefined;
  const status = lookUp(ENDS, bucket) ?? summarised;
  return status === 'completed' && textAt(summary, 'needs_action')?.trim() ? 'ended_asking' : status;
}
