/** The durations that conclusions depend on, and how sleep and outages bend them. */
import type { Phase } from './vocabulary';

export interface Durations {
  stallAfterMs: Record<Phase, number>;
  expireAfterMs: Record<'completed' | 'stalled' | 'blocked' | 'waiting_for_user', number>;
  graceMs: { reconnect: number; offline: number };
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

export const DEFAULT_DURATIONS: Durations = {
  stallAfterMs: { streaming: 2 * MINUTE, thinking: 15 * MINUTE, background: HOUR },
  expireAfterMs: { completed: 12 * HOUR, stalled: 2 * HOUR, blocked: 12 * HOUR, waiting_for_user: 24 * HOUR },
  graceMs: { reconnect: 10 * SECOND, offline: MINUTE },
};

/** A time in which nothing could be seen. `closed` is the browser's. `endedAt` is null while an outage lasts. */
export interface Gap {
  kind: 'sleep' | 'offline' | 'closed';
  startedAt: number;
  endedAt: number | null;
}

export interface Clocks extends Durations {
  /** Oldest first. */
  gaps: Gap[];
}

/** A connection that breaks this close to a gap broke because of it. */
const GAP_MARGIN_MS = 10_000;

/** When a silence that began at `from` reaches `threshold`. The end of a gap starts it afresh. */
export function silenceEnds(from: number, threshold: number, gaps: Gap[]): number {
  let end = from + threshold;
  for (const { startedAt, endedAt } of gaps) {
    if (endedAt !== null && startedAt < end) end = Math.max(end, endedAt + threshold);
  }
  return end;
}

/** When `duration` has passed since `from`, not counting sleep or time with the browser closed. */
export function awakeFor(from: number, duration: number, gaps: Gap[]): number {
  let end = from + duration;
  let countedUntil = from;
  for (const { kind, startedAt, endedAt } of gaps) {
    if (kind === 'offline' || endedAt === null || startedAt >= end) continue;
    end += Math.max(0, endedAt - Math.max(startedAt, countedUntil));
    countedUntil = Math.max(countedUntil, endedAt);
  }
  return end;
}

/** When the computer was back after the gaps around `at`: null if there were none, and Infinity while one lasts. */
export function backOnlineAfter(at: number, gaps: Gap[]): number | null {
  let back: number | null = null;
  for (const { kind, startedAt, endedAt } of gaps) {
    if (kind === 'closed') continue;
    const end = endedAt ?? Number.POSITIVE_INFINITY;
    const edge = Math.max(at, back ?? at);
    if (startedAt - GAP_MARGIN_MS <= edge && at <= end + GAP_MARGIN_MS) back = Math.max(edge, end);
  }
  return back;
}

export function offlineSince(gaps: Gap[]): number | null {
  return gaps.find((gap) => gap.endedAt === null)?.startedAt ?? null;
}

/** For a clock that was set back: moves each number under a key named `at` or `…At`, bar the provider's `resetAt`. */
export function shiftTimes<Value>(value: Value, by: number): Value {
  if (Array.isArray(value)) return value.map((item) => shiftTimes(item, by)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const shifted = Object.entries(value).map(([key, item]) => {
    const isTime = typeof item === 'number' && (key === 'at' || key.endsWith('At')) && key !== 'resetAt';
    return [key, isTime ? item + by : shiftTimes(item, by)];
  });
  return Object.fromEntries(shifted);
}
