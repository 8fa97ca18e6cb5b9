import { type Limit, LimitError } from './limits';
import type { Sink } from './sink';

/** Drops a framer, and with it all that it buffered, as soon as it passes a limit: it could only resume mid-value. */
export function latch(framer: Sink): Sink {
  let state: Sink | Limit = framer;

  function feed(chunk?: Uint8Array | string): void {
    if (typeof state === 'string') throw new LimitError(state);
    try {
      if (chunk === undefined) state.end();
      else state.push(chunk);
    } catch (error) {
      // The error itself is not kept, as its stack trace refers to the framer.
      if (error instanceof LimitError) state = error.limit;
      throw error;
    }
  }

  return { push: feed, end: () => feed() };
}
