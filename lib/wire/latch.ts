import { LimitError } from './limits';
import type { Sink } from './sink';

/**
 * Drops a framer, and with it all that it buffered, as soon as it passes a limit. It could only resume in the middle of
 * a value, so every later call throws too.
 */
export function latch(framer: Sink): Sink {
  let state: Sink | { what: string; max: number } = framer;

  function feed(chunk?: Uint8Array | string): void {
    if ('max' in state) throw new LimitError(state.what, state.max);
    try {
      if (chunk === undefined) state.end();
      else state.push(chunk);
    } catch (error) {
      // The error itself is not kept, as its stack trace refers to the framer.
      if (error instanceof LimitError) state = { what: error.what, max: error.max };
      throw error;
    }
  }

  return { push: feed, end: () => feed() };
}
