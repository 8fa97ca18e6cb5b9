/** A turn as history tells it: how it ended, before any expiry, and where its time went. */
import type { Clocks } from './clocks';
import { conclude } from './conclude';
import { endOf, type Turn } from './thread';
import type { Reason, State } from './vocabulary';

export interface TurnSummary {
  state: State;
  reason: Reason | null;
  startedAt: number;
  ranMs: number;
  waitedMs: number;
}

/** `until` is when a newer turn replaced it, or now for the current one. */
export function summarise(turn: Turn, until: number, clocks: Clocks, replaced: boolean): TurnSummary {
  let conclusion = conclude({ turn }, until, clocks);
  if (conclusion.reason === 'expired') conclusion = conclude({ turn }, (conclusion.since ?? until) - 1, clocks);
  const isCutShort = replaced && conclusion.state === 'running';
  const openWait = turn.askedAt === null ? 0 : until - turn.askedAt;
  const lastKnownAt = conclusion.state === 'running' ? until : Math.max(turn.activity.at, turn.answeredAt ?? 0);
  const workedUntil = turn.askedAt ?? endOf(turn, until)?.at ?? lastKnownAt;
  return {
    state: isCutShort ? 'unknown' : conclusion.state,
    reason: isCutShort ? 'no_result' : conclusion.reason,
    startedAt: turn.startedAt,
    ranMs: Math.max(0, workedUntil - turn.startedAt - turn.waitedMs),
    waitedMs: turn.waitedMs + Math.max(0, openWait),
  };
}
