import { LimitError } from './limits';
import type { Sink } from './sink';

/**
 * Drops a framer, and with it all that it buffered, as soon as it passes a limit. It could only resume in the middle of
 * a value, so every later call throws too.
 */
export function latch(framer: Sink): Sink {
  let state: Sink | { what: string; most: number } = framer;

  function feed(chunk?: Uint8Array | string): void {
    if ('most' in state) throw new LimitError(state.what, state.most);
    try {
      if (chunk === undefined) state.end();
      else state.push(chunk);
    } catch (error) {
      // The error itself is not kept, as its stack trace refers to the framer.
      if (error instanceof LimitError) state = { what: error.what, most: error.most };
      throw error;
    }
  }

  return { push: feed, end: () => feed() };
}
