/** Tells the model a story. Observations come a second apart, from second 1; a number is that many milliseconds more. */
import { describe, expect, it } from 'vitest';
import { conclude } from '../../lib/model/conclude';
import { reduce } from '../../lib/model/reduce';
import { EMPTY_THREAD } from '../../lib/model/thread';
import { DEFAULT_SETTINGS } from '../../lib/settings/settings';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const CLOCKS = { ...DEFAULT_SETTINGS, gaps: [] };

const evidence =
  (kind, defaults = {}) =>
  (details = {}) => ({ kind, source: 'wire', ids: [], carrier: 'tab', ...defaults, ...details });

export const send = (id = 'one', details = {}) => evidence('send', { phase: 'streaming', ids: [id] })(details);
export const busy = evidence('busy');
export const progress = evidence('progress', { phase: 'streaming' });
export const handOff = evidence('hand_off', { id: 'job', phase: 'thinking' });
export const ask = evidence('ask', { reason: 'permission' });
export const answer = evidence('answer');
export const listed = (open, details = {}) => evidence('asks_listed', { open })(details);
export const complete = evidence('complete');
export const fail = evidence('fail', { reason: 'provider' });
export const stop = evidence('stop');
export const idle = evidence('idle');
export const quiet = evidence('quiet', { source: 'heuristic' });
export const broke = (cause, details = {}) => evidence('break', { cause })(details);
export const markerOn = evidence('marker_on', { source: 'page', prompted: false });
export const markerOff = evidence('marker_off', { source: 'page', ended: false });

export const RECORD = { source: 'record' };
export const PAGE = { source: 'page' };
export const TAB = { source: 'lifecycle' };
export const UNREAD = { source: 'heuristic' };
export const BEGUN = [send(), progress()];
export const DONE = [...BEGUN, complete()];
export const GRACE = 10 * SECOND;

/** A step with `sleep` or `offline` is a gap of that length; an outage of `Infinity` is still going on. */
export function tell(...steps) {
  let thread = EMPTY_THREAD;
  let now = 0;
  const gaps = [];
  for (const step of steps.flat(3)) {
    const length = step.sleep ?? step.offline;
    if (typeof step === 'number') now += step;
    else if (length === Number.POSITIVE_INFINITY) gaps.push({ kind: 'offline', startedAt: now, endedAt: null });
    else if (length) {
      gaps.push({ kind: step.sleep ? 'sleep' : 'offline', startedAt: now, endedAt: now + length });
      now += length;
    } else {
      now += SECOND;
      thread = reduce(thread, { at: now, ...step });
    }
  }
  const conclusion = conclude(thread, now, { ...CLOCKS, gaps });
  const says = [conclusion.state, conclusion.reason].filter(Boolean).join(': ');
  return { ...conclusion, says, thread, turn: thread.turn, now };
}

/** Each case is its steps, then what the model says ("state: reason") or the parts of `tell`'s result to expect. */
export function stories(subject, cases) {
  describe(subject, () => {
    for (const [name, steps] of Object.entries(cases)) {
      const expected = steps.at(-1);
      it(name, () =>
        expect(tell(steps.slice(0, -1))).toMatchObject(typeof expected === 'string' ? { says: expected } : expected),
      );
    }
  });
}

/** Each case is some steps, then an observation that must leave the facts exactly as they were. */
export function ignored(subject, cases) {
  describe(`${subject} that change nothing`, () => {
    for (const [name, steps] of Object.entries(cases)) {
      it(name, () => expect(tell(steps).thread).toEqual(tell(steps.slice(0, -1)).thread));
    }
  });
}
