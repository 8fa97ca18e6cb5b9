/** Tells a reply from keep-alives by the sizes and times of one flow's pieces. */
import { FrameTicks, isSameSize, MAX_KEEP_ALIVE_SIZE, MIN_GAP_MS } from './ticks';

/** A body of no stream's type is a stream if it comes in this many pieces over this long. */
const STREAM = { pieces: 3, spanMs: 250, frameGapMs: 3000 };

export class Pace {
  bytes = 0;
  pieces = 0;
  /** Its pieces came as a stream's do. */
  isSpread = false;
  /** The last piece was a keep-alive. */
  isKeepingAlive = false;
  /** Of a response: a piece after its first few followed closely on the one before. */
  hasHadRun = false;
  /** Of a socket: its frames have come as a reply's do, even if they no longer do. */
  haveFramesStreamed = false;
  readonly #keepAlives = new FrameTicks();
  #recentFrames = 0;
  #lastLargeSize = 0;
  #firstPieceAt = 0;
  #lastPieceAt = 0;

  get areFramesStreaming(): boolean {
    return this.#recentFrames >= STREAM.pieces;
  }

  get hasHadLargePiece(): boolean {
    return this.#lastLargeSize > 0;
  }

  /** False for a keep-alive on a reconnect, which is not counted. `activeAt` is the flow's last activity. */
  takeChunk(size: number, { activeAt, isReconnect }: { activeAt: number; isReconnect: boolean }): boolean {
    this.hasHadRun ||= this.pieces + 1 >= STREAM.pieces && Date.now() - activeAt < MIN_GAP_MS;
    if (size > MAX_KEEP_ALIVE_SIZE) this.#lastLargeSize = size;
    this.isKeepingAlive = this.#keepAlives.isTick(size, true);
    if (this.isKeepingAlive && isReconnect) return false;
    this.#count(size);
    return true;
  }

  /** `counts`: the socket is taken for the turn's. `mayBringReply`: one large frame may be the whole reply. */
  takeFrame(size: number, { counts, mayBringReply }: { counts: boolean; mayBringReply: boolean }): void {
    const isLone = Date.now() - this.#lastPieceAt > STREAM.frameGapMs;
    const isLarge = size > MAX_KEEP_ALIVE_SIZE;
    // Small keep-alives do not get this far. A large one may as well be a job's status, so it still holds the turn open.
    this.isKeepingAlive = isLone && isLarge && isSameSize(size, this.#lastLargeSize);
    if (isLarge) this.#lastLargeSize = isLone ? size : 0;
    if (!counts && isLone) this.#recentFrames = 0;
    const goesOn = isLarge && !this.isKeepingAlive && (this.haveFramesStreamed || mayBringReply);
    this.#recentFrames += goesOn ? STREAM.pieces : 1;
    this.haveFramesStreamed ||= this.areFramesStreaming;
    this.#count(size);
  }

  /** A small frame may be a late keep-alive, so from here on a socket needs a large one, or several, to stream again. */
  rest(): void {
    this.#recentFrames = 0;
  }

  #count(size: number): void {
    this.bytes += size;
    this.pieces += 1;
    this.#lastPieceAt = Date.now();
    this.#firstPieceAt ||= this.#lastPieceAt;
    this.isSpread ||= this.pieces >= STREAM.pieces && this.#lastPieceAt - this.#firstPieceAt >= STREAM.spanMs;
  }
}
