/** Runs a report's observations through today's model. */
import { conclude } from '../../lib/model/conclude';
import { applyObservation } from '../../lib/model/reduce';
import { EMPTY_THREAD } from '../../lib/model/thread';
import type { ReadReport } from './read';

export interface Moment {
  at: number;
  /** What was seen, or that only time passed. */
  cause: string;
  state: string;
  /** Why it changed nothing, and whether the report disagrees. */
  remark?: string;
}

export function stateOf({ state, reason }: { state: string; reason: string | null }): string {
  return reason ? `${state}: ${reason}` : state;
}

function causeOf(observation: ReadReport['observations'][number]): string {
  const detail = 'reason' in observation ? observation.reason : 'cause' in observation ? observation.cause : '';
  return `${observation.source} ${observation.kind} ${detail}`.trim();
}

function remarkOn(ignoredNow: string | null, ignoredThen: string | null = null): string | undefined {
  const verdict = (reason: string | null): string => (reason ? `ignored: ${reason}` : 'counted');
  if (ignoredNow !== ignoredThen) return `${verdict(ignoredNow)}; in the report, ${verdict(ignoredThen)}`;
  return ignoredNow ? verdict(ignoredNow) : undefined;
}

export function timelineOf({ observations, clocks, madeAt }: ReadReport): Moment[] {
  const moments: Moment[] = [];
  let thread = EMPTY_THREAD;
  let now = 0;
  const note = (cause: string, remark?: string): void => {
    const state = stateOf(conclude(thread, now, clocks));
    if (cause !== 'time' || state !== moments.at(-1)?.state) moments.push({ at: now, cause, state, remark });
  };
  const passTime = (until: number): void => {
    for (let at = conclude(thread, now, clocks).deadline; at !== null && at <= until; ) {
      now = at;
      note('time');
      at = conclude(thread, now, clocks).deadline;
    }
    now = Math.max(now, until);
  };
  for (const observation of observations) {
    passTime(observation.at);
    const { thread: next, ignored } = applyObservation(thread, observation);
    thread = next;
    note(causeOf(observation), remarkOn(ignored, observation.ignored));
  }
  passTime(madeAt);
  return moments;
}
