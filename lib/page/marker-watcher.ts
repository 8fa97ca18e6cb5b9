/**
 * Turns readings of one thread's page into evidence. A reading counts only once it has stayed the same for a while, and
 * an end marker only if it is not the one that the previous turn left behind.
 */
import type { Evidence } from '../model/observation';
import type { Reading } from '../providers/types';

/** Long enough to outlast a re-render. */
const SETTLE_MS = 400;

/** Buttons appear before the answer is over, and errors after it. */
const END_SETTLE_MS = 3000;

function sameReading(a: Reading, b: Reading): boolean {
  return (
    a.running === b.running &&
    a.ended === b.ended &&
    a.stopped === b.stopped &&
    a.failure === b.failure &&
    a.ask === b.ask
  );
}

function isOver({ ended, failure, stopped }: Reading): boolean {
  return ended || Boolean(failure) || stopped === true;
}

export class MarkerWatcher {
  #latest: { reading: Reading; since: number; atLoad: boolean; withHistory: boolean } | null = null;
  /** `closing`: the running marker went, and an end marker may yet come. */
  #stage: 'idle' | 'running' | 'closing' = 'idle';
  /** The newest reply, if it was already over before the current turn began: its markers are not this turn's. */
  #leftover: { turn: Reading['turn'] } | null = null;
  #isActive = false;
  #asked: Reading['ask'] = null;
  #hasFailed = false;
  readonly #report: (evidence: Evidence) => void;
  readonly #trustedFrom: number;

  /** Readings before `trustedFrom` may still be of the thread that was shown before. */
  constructor(report: (evidence: Evidence) => void, trustedFrom: number) {
    this.#report = report;
    this.#trustedFrom = trustedFrom;
  }

  get isRunning(): boolean {
    return this.#stage === 'running';
  }

  /** The wire has begun a turn on this thread, so that a failure drawn from now on counts. */
  noteTurn(): void {
    if (this.#stage !== 'running') this.#beginTurn();
  }

  /** The thread is no longer shown. That answers no ask. */
  leave(): void {
    if (this.#stage === 'running') this.#report({ kind: 'break', cause: 'left' });
  }

  /**
   * `isLoading`: the page may still be drawing the thread's history.
   * Returns how soon to look again even if nothing changes, or null when there is no need.
   */
  look(reading: Reading, now: number, prompted: boolean, isLoading = false): number | null {
    if (now < this.#trustedFrom) return this.#trustedFrom - now;
    const wasIdle = this.#stage !== 'running' && !this.#latest?.reading.running;
    if (reading.running && wasIdle && this.#stage === 'idle') this.#beginTurn();
    const before = this.#latest;
    const atLoad = isLoading || !before;
    // A slow page draws its history after any time limit, and a leftover running marker with it.
    const withHistory = atLoad || (before.reading.turn === null && reading.turn !== null);
    this.#latest =
      before && sameReading(before.reading, reading)
        ? { ...before, reading }
        : { reading, since: now, atLoad, withHistory };
    const { since } = this.#latest;
    if (this.#leftover && (reading.turn !== this.#leftover.turn || !isOver(reading))) this.#leftover = null;
    if (now - since < SETTLE_MS) return SETTLE_MS - (now - since);

    if (reading.running && this.#stage !== 'running') {
      this.#stage = 'running';
      this.#report({ kind: 'marker_on', prompted, ...(this.#latest.withHistory && { atLoad: true }) });
    }
    this.#reportAsk(reading, this.#latest.atLoad && !prompted);
    this.#reportFailure(reading);
    if (reading.running || reading.ask || this.#stage === 'idle') return null;
    if (now - since < END_SETTLE_MS) return END_SETTLE_MS - (now - since);
    this.#reportEnd(reading);
    return null;
  }

  #beginTurn(): void {
    const before = this.#latest?.reading;
    this.#leftover = before && isOver(before) ? { turn: before.turn } : null;
    this.#isActive = true;
    this.#hasFailed = false;
  }

  #reportAsk({ ask = null }: Reading, atLoad: boolean): void {
    if (ask === this.#asked) return;
    if (this.#asked) this.#report({ kind: 'answer' });
    if (ask) this.#report({ kind: 'ask', reason: ask, atLoad });
    this.#asked = ask;
  }

  #reportFailure({ failure }: Reading): void {
    if (!failure || !this.#isActive || this.#hasFailed || this.#leftover) return;
    this.#hasFailed = true;
    this.#report({ kind: 'fail', reason: failure });
  }

  #reportEnd(reading: Reading): void {
    const isOwn = this.#leftover === null;
    if (isOwn && reading.stopped) this.#report({ kind: 'stop' });
    const ended = isOwn && reading.ended && !reading.failure && !reading.stopped;
    if (ended || this.#stage === 'running') this.#report({ kind: 'marker_off', ended });
    this.#stage = isOwn && isOver(reading) ? 'idle' : 'closing';
  }
}
