import { noteOf } from '../../alerts/ledger';
import type { Explanation, TimelineEntry } from '../../messages/views';
import { conclude, confidenceOf } from '../../model/conclude';
import type { ThreadRecord } from '../record';
import type { World } from '../world';

function timelineOf({ log, facts }: ThreadRecord): TimelineEntry[] {
  const ofTurn = log.filter(({ at }) => at >= (facts.turn?.startedAt ?? 0));
  const isRoutine = (kind: string | undefined): boolean => kind === 'progress' || kind === 'busy';
  return ofTurn
    .filter(({ kind }, index) => !isRoutine(kind) || ofTurn[index + 1]?.kind !== kind)
    .map((observation) => ({
      kind: observation.kind,
      source: observation.source,
      confidence: confidenceOf(observation),
      reason: 'reason' in observation ? observation.reason : null,
      at: observation.at,
    }));
}

function nextChange(world: World, { facts }: ThreadRecord): Explanation['next'] {
  const present = conclude(facts, world.now, world.clocks);
  for (let at = present.deadline; at !== null; ) {
    const { state, reason, deadline } = conclude(facts, at, world.clocks);
    if (state !== present.state || reason !== present.reason) return { state, reason, at };
    at = deadline;
  }
  return null;
}

export function explain(world: World, record: ThreadRecord): Explanation {
  const { event, stallAfterMs } = conclude(record.facts, world.now, world.clocks);
  const verdict = noteOf(record.ledger, event)?.verdict;
  return {
    timeline: timelineOf(record),
    phase: record.facts.turn?.seenRunning ? record.facts.turn.phase : null,
    stallAfterMs,
    next: nextChange(world, record),
    notifiedAt: verdict?.withheld === null ? verdict.at : null,
    withheld: world.threads.standings.get(record.key)?.withheld ?? null,
  };
}
