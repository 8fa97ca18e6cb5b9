/**
 * A response's body is watched through the page's own reads. `clone()` and `tee()` split it into branches: the listener
 * gets each byte from whichever branch reads it first, and the body is aborted once the page has cancelled them all.
 */
import type { Closure } from '../../providers/types';
import { listen } from '../events';
import { clearTimer, setTimer } from './natives';
import { ignore } from './patch';
import type { TappedRequest } from './tapped-request';

/** A body that the page has left alone for this long counts as dropped. */
const ABANDONED_AFTER_MS = 10_000;

/** Keyed by a branch's stream, and by each reader and iterator of it. */
const branches = new WeakMap<object, Branch>();

/** Also once its body is no longer watched. */
export function knownBranch(handle: object | null): Branch | undefined {
  return handle ? branches.get(handle) : undefined;
}

export function watchedBranch(handle: object | null): Branch | undefined {
  const branch = knownBranch(handle);
  return branch?.body.tapped.wanted ? branch : undefined;
}

export function isAbortError(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'AbortError';
}

export function closureOf(error: unknown, signal: AbortSignal | undefined): Closure {
  // Another wrapper may have put its own signal in place of the page's.
  return signal?.aborted || isAbortError(error) ? 'aborted' : 'failed';
}

export class WatchedBody {
  /** The page's branches that are neither cancelled nor split. */
  readonly branches = new Set<Branch>();
  /** Set while the tap reads a branch of its own, which must never keep the connection open. */
  stopReadingAhead: (() => void) | undefined;
  #delivered = 0;
  #timer: ReturnType<typeof setTimer> | undefined;
  readonly #stopListening: () => void;

  constructor(
    readonly tapped: TappedRequest,
    readonly signal: AbortSignal | undefined,
  ) {
    // Reads that settled before the abort come first.
    const onAbort = (): void => queueMicrotask(() => this.close('aborted'));
    this.#stopListening = signal ? listen(signal, 'abort', onAbort) : ignore;
    if (signal?.aborted) onAbort();
    this.expectReader();
  }

  /** No byte has been read, and nothing but the page's one branch could read any. */
  get isUnread(): boolean {
    return this.#delivered === 0 && this.branches.size === 1 && !this.stopReadingAhead;
  }

  /** Takes bytes that start at `offset` in the body. */
  deliver(bytes: Uint8Array, offset: number): void {
    const known = this.#delivered - offset;
    if (known >= bytes.length) return;
    this.#delivered = offset + bytes.length;
    this.tapped.chunk(known > 0 ? bytes.subarray(known) : bytes);
    if (!this.tapped.wanted) this.#stopWatching();
  }

  closureOf(error: unknown): Closure {
    return closureOf(error, this.signal);
  }

  fail(error: unknown): void {
    this.close(this.closureOf(error));
  }

  close(how: Closure): void {
    this.tapped.closed(how);
    this.#stopWatching();
  }

  expectReader(): void {
    clearTimer(this.#timer);
    if (!this.tapped.wanted) return;
    this.#timer = setTimer(() => {
      if (this.stopReadingAhead) this.expectReader();
      else if (![...this.branches].some((branch) => branch.reading)) this.close('aborted');
    }, ABANDONED_AFTER_MS);
  }

  #stopWatching(): void {
    clearTimer(this.#timer);
    this.#stopListening();
    this.stopReadingAhead?.();
  }
}

type ReadResult = { done?: boolean; value?: ArrayBufferView };

export class Branch {
  /** The page may hold the stream itself, which a `clone()` would lock. */
  exposed = false;
  reading = false;
  /** Read through a `PassThrough`, which starts later than the browser's own reading would. */
  passedThrough = false;
  #offset: number;

  constructor(
    readonly body: WatchedBody,
    stream: ReadableStream,
    offset = 0,
  ) {
    this.#offset = offset;
    body.branches.add(this);
    this.readBy(stream);
  }

  readBy(handle: object): void {
    branches.set(handle, this);
  }

  /** The promise to give the page. It is a new one, so that a rejection which the page ignores stays unhandled. */
  watchRead<Result extends ReadResult>(read: Promise<Result>): Promise<Result> {
    this.reading = true;
    return read.then(this.take) as Promise<Result>;
  }

  ended(): void {
    if (this.body.branches.has(this)) this.body.close('ended');
  }

  releasedBy(handle: object): void {
    branches.delete(handle);
    this.reading = false;
    this.body.expectReader();
  }

  cancelled(): void {
    // Reads that settled before the cancel come first.
    queueMicrotask(() => {
      if (this.body.branches.size === 0) this.body.close('aborted');
    });
    this.body.branches.delete(this);
  }

  split(streams: (ReadableStream | null)[]): void {
    this.body.branches.delete(this);
    for (const stream of streams) if (stream) new Branch(this.body, stream, this.#offset);
  }

  readonly take = (result: ReadResult): ReadResult => {
    const { done, value } = result;
    if (value?.byteLength) {
      const bytes =
        value instanceof Uint8Array ? value : new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      this.body.deliver(bytes, this.#offset);
      this.#offset += bytes.length;
    }
    if (done) this.ended();
    return result;
  };
}
