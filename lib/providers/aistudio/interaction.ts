/** The events of an interaction: Omni models stream one directly, and agents run one in the background. */
import type { Phase } from '../../model/vocabulary';
import { dig } from '../shared/json';
import type { Exchange, TurnHandle } from '../types';
import type { MessageReader } from './messages';

const STATE = { done: 3, failed: 4, cancelled: 5 };

export function interactionReader(exchange: Exchange, turn: TurnHandle, phase: Phase): MessageReader {
  let done = false;
  return {
    message(event) {
      const state = dig(event, 19, 0, 1);
      if (dig(event, 10)) turn.progress(phase);
      else if (state === STATE.done) done = true;
      // A Stop by the user has been reported before this, and outranks it.
      else if (state === STATE.failed || state === STATE.cancelled) turn.fail('provider');
      else exchange.unrecognised(event);
    },
    closed() {
      if (done) turn.complete();
    },
  };
}
