import { SIGNAL_BURST, SIGNALS_PER_SECOND } from '../../messages/limits';

/** A long text costs as many signals as it could hold, so that size is limited along with rate. */
const CHARACTERS_PER_SIGNAL = 500;

/** Limits the rate of a page's signals. */
export class TokenBucket {
  #left = SIGNAL_BURST;
  #filledAt = performance.now();

  /** False, and nothing is taken, when there is not that much left. */
  take(signals: number, characters: number): boolean {
    const now = performance.now();
    this.#left = Math.min(SIGNAL_BURST, this.#left + ((now - this.#filledAt) / 1000) * SIGNALS_PER_SECOND);
    this.#filledAt = now;
    const cost = Math.max(signals, characters / CHARACTERS_PER_SIGNAL);
    if (cost > this.#left) return false;
    this.#left -= cost;
    return true;
  }
}
