/** A turn as history tells it: how it ended, before any expiry, and where its time went. */

import { closeAsks } from './asks';
import type { Clocks } from './clocks';
import { type Conclusion, conclude } from './conclude';
import { endOf, type Turn } from './thread';
import type { Reason, State } from './vocabulary';

export interface TurnSummary {
  state: State;
  reason: Reason | null;
  startedAt: number;
  ranMs: number;
  waitedMs: number;
}

/** A newer turn answers the ask that this one waited on, and cuts short one that still ran. */
function endedAs({ state, reason }: Conclusion, replaced: boolean): Pick<TurnSummary, 'state' | 'reason'> {
  if (replaced && state === 'waiting_for_user') return { state: 'inactive', reason: 'answered' };
  return replaced && state === 'running' ? { state: 'unknown', reason: 'no_result' } : { state, reason };
}

/** `until` is when a newer turn replaced it, or now for the current one. Waiting ends when its ask is dismissed. */
export function summarise(
  stored: Turn,
  until: number,
  clocks: Clocks,
  replaced: boolean,
  dismissedAt: number | null = null,
): TurnSummary {
  const turn = closeAsks(stored, until, (ask) => ask.expiresAt !== null && ask.expiresAt <= until);
  const latest = conclude({ turn }, until, clocks);
  const expiredAt = latest.reason === 'expired' ? latest.since : null;
  const conclusion = expiredAt === null ? latest : conclude({ turn }, expiredAt - 1, clocks);
  const waitedUntil = Math.min(until, expiredAt ?? until, dismissedAt ?? until);
  const openWait = turn.askedAt === null ? 0 : waitedUntil - turn.askedAt;
  // A turn counts as running for as long as it was said to, so until its tab closed or its connection broke.
  const brokenAt = conclusion.state === 'stalled' ? 0 : (turn.break?.at ?? 0);
  const lastKnownAt =
    conclusion.state === 'running' ? until : Math.max(turn.activity.at, turn.answeredAt ?? 0, brokenAt);
  const workedUntil = turn.askedAt ?? endOf(turn, until)?.at ?? lastKnownAt;
  return {
    ...endedAs(conclusion, replaced && expiredAt === null),
    startedAt: turn.startedAt,
    ranMs: Math.max(0, workedUntil - turn.startedAt - turn.waitedMs),
    waitedMs: turn.waitedMs + Math.max(0, openWait),
  };
}
