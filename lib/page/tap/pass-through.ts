import { Backlog, type ReadPiece } from './backlog';
import type { Branch } from './body';
import { cancel, NativeStream, read, readerOf, releaseLock } from './natives';
import { followReader } from './readers';

/**
 * A stand-in for a watched stream, for consumers that read inside the browser, out of our sight. It passes on errors
 * and cancellation. Unless it `readsAhead`, it reads only when it is read.
 */
export class PassThrough {
  readonly stream: ReadableStream<Uint8Array>;
  /** What the source failed with, which may be any value. */
  failure: { error: unknown } | undefined;
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #branch: Branch;

  constructor(branch: Branch, source: ReadableStream, { readsAhead = false } = {}) {
    this.#branch = branch;
    const reader = readerOf(source);
    this.#reader = reader;
    followReader(branch, reader);
    branch.passedThrough = true;
    branch.reading = true;
    const readPiece: ReadPiece = () =>
      read.call(reader).then((result) => {
        branch.take(result);
        return result.value;
      });
    const next = readsAhead ? new Backlog(readPiece, branch.body).read : readPiece;
    this.stream = new NativeStream<Uint8Array>(
      {
        start: (controller): void => {
          reader.closed.catch((error: unknown) => {
            this.failure = { error };
            controller.error(error);
          });
        },
        pull(controller): void {
          next()
            .then((piece) => (piece ? controller.enqueue(piece) : controller.close()))
            .catch((error: unknown) => controller.error(error));
        },
        cancel(reason: unknown): Promise<void> {
          branch.cancelled();
          return cancel.call(reader, reason);
        },
      },
      { highWaterMark: 0 },
    );
  }

  /** Unlocks the source, as a pipe does when it is over. */
  release(): void {
    this.#branch.releasedBy(this.#reader);
    releaseLock.call(this.#reader);
  }
}
