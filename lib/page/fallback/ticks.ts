/** Tells what recurs by itself, such as a keep-alive or a poll, from what a send set off. It knows only times. */
import { BoundedMap } from '../../providers/shared/bounded';

const MAX_TICKS = 64;
/** How long something that was seen once is expected to come again. */
const MAX_PERIOD_MS = 90_000;
/** With no period known, a repeat this soon is no tick. */
export const MIN_GAP_MS = 1000;
/** A hidden tab runs its timers on whole seconds, so a ping every 1.5 s comes after 1 s and 2 s in turn. */
const HIDDEN_TIMER_STEP_MS = 1000;
/** How far from its time a timer may run. */
const JITTER_MS = 100;

interface Sighting {
  at: number;
  /** The time since the one before. */
  period?: number;
}

function isSamePace(gap: number, earlierGap: number, minPeriod: number): boolean {
  const tolerance = Math.max(gap / 4, HIDDEN_TIMER_STEP_MS + JITTER_MS);
  return Math.min(gap, earlierGap) >= minPeriod - JITTER_MS && Math.abs(gap - earlierGap) <= tolerance;
}

export class Ticks<Key> {
  readonly #seen = new BoundedMap<Key, Sighting>(MAX_TICKS);
  readonly #inTurn = new BoundedMap<Key, Sighting>(MAX_TICKS);

  /** Notes something that happened with no turn to cause it. */
  learn(key: Key, now: number): void {
    const last = this.#seen.get(key);
    this.#seen.set(key, { at: now, period: last && now - last.at });
  }

  /** Notes something that happened in a turn. The third in a row at one pace is a tick, and is learned. */
  isSteady(key: Key, now: number, minPeriod: number): boolean {
    const last = this.#inTurn.get(key);
    const period = last && now - last.at;
    this.#inTurn.set(key, { at: now, period });
    if (!period || !last.period || !isSamePace(period, last.period, minPeriod)) return false;
    this.#seen.set(key, { at: now, period });
    return true;
  }

  hasPeriod(key: Key): boolean {
    return this.#seen.get(key)?.period !== undefined;
  }

  /** True, and noted, when it comes about when it was due. One that comes early was caused by something else. */
  isDue(key: Key, now: number): boolean {
    const last = this.#seen.get(key);
    if (!last) return false;
    const { at, period } = last;
    const [earliest, latest] =
      period === undefined ? [MIN_GAP_MS, MAX_PERIOD_MS] : [period / 2 - JITTER_MS, 3 * period + MIN_GAP_MS];
    if (now - at < earliest || now - at > latest) return false;
    this.#seen.set(key, { at: now, period: period ?? now - at });
    return true;
  }
}

/** A counter or a time in a keep-alive changes its length by this much. */
const SIZE_OFFSETS = [0, 1, -1, 2, -2];
/** Socket.IO's ping and pong. No part of a reply is this small but a bare token, which comes among others. */
const MAX_PING_SIZE = 1;
export const MAX_KEEP_ALIVE_SIZE = 64;
/** A keep-alive that is first seen within a turn must be this slow, unless it is as short as a bare `ping`. */
const SLOW_MS = 4000;
const MAX_BARE_SIZE = 16;

export function isSameSize(one: number, other: number): boolean {
  return SIZE_OFFSETS.includes(one - other);
}

/** The keep-alives of one direction of a socket, known by their sizes. */
export class FrameTicks {
  readonly #ticks = new Ticks<number>();
  #lastAt = Date.now();

  /** Takes every frame. `inTurn`: a turn that the user sent is being followed. */
  isTick(size: number, inTurn: boolean): boolean {
    const now = Date.now();
    const isLone = now - this.#lastAt >= SLOW_MS;
    this.#lastAt = now;
    if (!inTurn) {
      this.#ticks.learn(size, now);
      return true;
    }
    if (SIZE_OFFSETS.some((offset) => this.#ticks.isDue(size + offset, now))) return true;
    if (isLone && size <= MAX_PING_SIZE) return true;
    // Size 0 is a piece whose size is not known, and a slow reply's pieces would all look alike.
    const minPeriod = size > 0 && size <= MAX_BARE_SIZE ? MIN_GAP_MS : SLOW_MS;
    return size <= MAX_KEEP_ALIVE_SIZE && this.#ticks.isSteady(size, now, minPeriod);
  }
}
