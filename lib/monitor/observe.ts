/** The one way in which a thread's facts change. */

import { merge } from '../model/merge';
import type { Observation } from '../model/observation';
import { reduce } from '../model/reduce';
import { summarise } from '../model/summary';
import type { Thread } from '../model/thread';
import { logged, type ThreadRecord, threadKey } from './record';
import type { World } from './world';

function withFacts(world: World, record: ThreadRecord, facts: Thread): ThreadRecord {
  const replaced = record.facts.turn;
  if (!replaced || !facts.turn || replaced.key === facts.turn.key) return { ...record, facts };
  if (replaced.seenRunning && !record.incognito && facts.past[0]?.key === replaced.key) {
    const summary = summarise(replaced, facts.turn.startedAt, world.clocks, true);
    world.threads.archive({ ...summary, key: record.key, turnId: replaced.key, origin: record.origin });
  }
  return { ...record, facts, shapes: [], ledger: { ...record.ledger, notes: [] } };
}

/** The same record comes back when the observation changed nothing. */
export function observe(world: World, record: ThreadRecord, observation: Observation): ThreadRecord {
  const facts = reduce(record.facts, observation);
  if (JSON.stringify(facts) === JSON.stringify(record.facts)) return record;
  return { ...withFacts(world, record, facts), log: logged(record.log, observation), observedAt: world.now };
}

/** Gives a provisional thread its real id, with no second row and no second alert. */
export function rename(world: World, provisional: ThreadRecord, threadId: string): void {
  const key = threadKey(provisional, threadId);
  const real = world.threads.get(key);
  world.threads.remove(provisional.key);
  if (!real) {
    world.threads.put({ ...provisional, key, threadId });
    return;
  }
  const merged = withFacts(world, real, merge(real.facts, provisional.facts));
  const isTheirTurn = merged.facts.turn?.key === real.facts.turn?.key;
  const { notes, notice } = isTheirTurn ? real.ledger : provisional.ledger;
  const otherCarriers = real.carriedBy.filter((a) => !provisional.carriedBy.some((b) => a.document === b.document));
  const temporary = real.temporary || provisional.temporary;
  world.threads.put({
    ...merged,
    temporary,
    title: temporary ? null : (real.title ?? provisional.title),
    log: [...real.log, ...provisional.log].sort((a, b) => a.at - b.at).reduce(logged, []),
    ledger: { ...real.ledger, notes, notice, muted: real.ledger.muted || provisional.ledger.muted },
    carriedBy: [...otherCarriers, ...provisional.carriedBy],
    observedAt: world.now,
  });
}
