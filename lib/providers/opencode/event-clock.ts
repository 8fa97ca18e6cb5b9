/** Events may be stamped slightly out of order. A longer step back means that the server's clock was changed. */
const MAX_DISORDER_MS = 1000;

/**
 * Gives each event of a stream a position: when it happened, in microseconds of this computer's clock. An event that a
 * lagging tab reads late keeps its place, and the positions go on growing if the server's clock is set back.
 */
export class EventClock {
  /** The least delay seen between an event's stamp and its arrival. */
  #offsetMs = Number.POSITIVE_INFINITY;
  #lastStampMs = 0;
  #lastPosition = 0;

  positionOf(stampMs: number): number {
    if (stampMs < this.#lastStampMs - MAX_DISORDER_MS) this.#offsetMs = Number.POSITIVE_INFINITY;
    this.#lastStampMs = stampMs;
    this.#offsetMs = Math.min(this.#offsetMs, Date.now() - stampMs);
    this.#lastPosition = Math.max(this.#lastPosition + 1, Math.round((stampMs + this.#offsetMs) * 1000));
    return this.#lastPosition;
  }
}
