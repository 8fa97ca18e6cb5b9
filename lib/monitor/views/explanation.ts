import { entryFor } from '../../alerts/ledger';
import type { Explanation, TimelineEntry } from '../../messages/views';
import { confidenceOf } from '../../model/conclude';
import type { Clock } from '../clock';
import type { ThreadRecord } from '../record';
import type { Assessment } from '../thread-table';

function timelineOf({ log, facts }: ThreadRecord): TimelineEntry[] {
  const ofTurn = log.filter(({ at, ignored }) => !ignored && at >= (facts.turn?.startedAt ?? 0));
  const isRoutine = (kind: string | undefined): boolean => kind === 'progress' || kind === 'busy';
  return ofTurn
    .filter(({ kind }, index) => !isRoutine(kind) || ofTurn[index + 1]?.kind !== kind)
    .map((observation) => ({
      kind: observation.kind,
      source: observation.source,
      confidence: confidenceOf(observation),
      reason: 'reason' in observation ? observation.reason : null,
      cause: 'cause' in observation ? observation.cause : null,
      at: observation.at,
    }));
}

function nextChange(record: ThreadRecord, clock: Clock): Explanation['next'] {
  const present = clock.conclude(record);
  for (let at = present.deadline; at !== null; ) {
    const { state, reason, deadline } = clock.conclude(record, at);
    if (state !== present.state || reason !== present.reason) return { state, reason, at };
    at = deadline;
  }
  return null;
}

export function explain(record: ThreadRecord, assessment: Assessment | undefined, clock: Clock): Explanation {
  const { event, stallAfterMs } = clock.conclude(record);
  const entry = entryFor(record.ledger, event);
  const verdict = entry?.verdict;
  const { notice } = record.ledger;
  return {
    timeline: timelineOf(record),
    phase: record.facts.turn?.seenRunning ? record.facts.turn.phase : null,
    stallAfterMs,
    next: nextChange(record, clock),
    notifiedAt: verdict?.withheld === null ? verdict.at : null,
    alertPending: entry !== undefined && (verdict === null || (notice?.event === event && notice.pending)),
    pushed: entry?.pushed ?? null,
    withheld: assessment?.withheld ?? null,
  };
}
