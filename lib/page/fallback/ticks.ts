/** Tells what recurs by itself, such as a keep-alive or a poll, from what a send set off. It knows only times. */
import { BoundedMap } from '../../providers/shared/bounded';

const MAX_TICKS = 64;
/** How long something that was seen once is expected to come again. */
const MAX_PERIOD_MS = 90_000;
/** With no period known, a repeat this soon is no tick. */
const MIN_GAP_MS = 1000;

export class Ticks<Key> {
  readonly #seen = new BoundedMap<Key, { at: number; period?: number }>(MAX_TICKS);

  /** Notes something that happened with no turn to cause it. */
  learn(key: Key, now: number): void {
    const last = this.#seen.get(key);
    this.#seen.set(key, { at: now, period: last && now - last.at });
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
      period === undefined ? [MIN_GAP_MS, MAX_PERIOD_MS] : [period / 2, 3 * period + MIN_GAP_MS];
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
/** A small frame with this much silence before it may be a keep-alive that had not come before the send. */
const LONE_AFTER_MS = 4000;

/** The keep-alives of one direction of a socket, known by their sizes. */
export class FrameTicks {
  readonly #ticks = new Ticks<number>();
  #lastAt = Date.now();

  /** Takes every frame. `inTurn`: a turn that the user sent is being followed. */
  isTick(size: number, inTurn: boolean): boolean {
    const now = Date.now();
    const isLone = now - this.#lastAt >= LONE_AFTER_MS && size <= MAX_KEEP_ALIVE_SIZE;
    this.#lastAt = now;
    if (inTurn && SIZE_OFFSETS.some((offset) => this.#ticks.isDue(size + offset, now))) return true;
    if (!inTurn || isLone) this.#ticks.learn(size, now);
    return !inTurn || (isLone && size <= MAX_PING_SIZE);
  }
}
