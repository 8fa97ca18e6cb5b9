import { joined } from '../../wire/bytes';
import type { WatchedBody } from './body';
import { ignore } from './patch';

export const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;

/** Gives a body's next piece, or undefined at its end. */
export type ReadPiece = () => Promise<Uint8Array | undefined>;

/**
 * Reads a body as it arrives, and holds what the page has not asked for yet. A page that waits for a timer between events
 * reads one a second in a hidden tab, and later one a minute, so at its pace an ask would be seen minutes late.
 */
export class Backlog {
  readonly #readPiece: ReadPiece;
  readonly #body: WatchedBody;
  #pieces: Uint8Array[] = [];
  #bytes = 0;
  #isEnded = false;
  #reading: Promise<void> | undefined;

  constructor(readPiece: ReadPiece, body: WatchedBody) {
    this.#readPiece = readPiece;
    this.#body = body;
  }

  /** Gives all that is held as one piece, as the browser does for a page that has fallen behind. */
  readonly read: ReadPiece = async () => {
    // An abort no longer fails a body that we have read to its end, but it must still fail the page's reading.
    if (this.#pieces.length > 0) this.#body.signal?.throwIfAborted();
    else if (!this.#isEnded) await this.#readOne();
    const held = this.#pieces.length > 1 ? joined(this.#pieces, this.#bytes) : this.#pieces[0];
    this.#pieces = [];
    this.#bytes = 0;
    this.#readAhead();
    return held;
  };

  #readAhead(): void {
    if (!this.#isEnded && this.#bytes < MAX_BACKLOG_BYTES && this.#body.tapped.wanted) this.#readOne().catch(ignore);
  }

  #readOne(): Promise<void> {
    this.#reading ??= this.#readPiece().then((piece) => {
      this.#reading = undefined;
      this.#isEnded = piece === undefined;
      if (piece) this.#pieces.push(piece);
      this.#bytes += piece?.length ?? 0;
      this.#readAhead();
    });
    return this.#reading;
  }
}
