import type { Branch } from './body';
import { cancel, NativeStream, read, readerOf, releaseLock } from './natives';
import { followReader } from './readers';

/**
 * A stand-in for a watched stream, for consumers that read inside the browser, out of our sight. It reads only when it
 * is read, so backpressure is kept, and it passes on errors and cancellation.
 */
export class PassThrough {
  readonly stream: ReadableStream<Uint8Array>;
  /** What the source failed with, which may be any value. */
  failure: { error: unknown } | undefined;
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #branch: Branch;

  constructor(branch: Branch, source: ReadableStream) {
    this.#branch = branch;
    const reader = readerOf(source);
    this.#reader = reader;
    followReader(branch, reader);
    branch.passedThrough = true;
    branch.reading = true;
    this.stream = new NativeStream<Uint8Array>(
      {
        start: (controller): void => {
          reader.closed.catch((error: unknown) => {
            this.failure = { error };
            controller.error(error);
          });
        },
        pull(controller): void {
          read
            .call(reader)
            .then((result) => {
              branch.take(result);
              if (result.done) controller.close();
              else controller.enqueue(result.value);
            })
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
