/** The steps of a Build run. Its stream has no finish reason, and may close and be opened again before the run is over. */
import { dig, listAt, numberAt } from '../shared/json';
import type { Exchange, TurnHandle } from '../types';
import type { MessageReader } from './messages';

const STATE = { done: 1, recovering: 3 };

export function buildReader(exchange: Exchange, turn: TurnHandle, onBuilt: () => void): MessageReader {
  let checkpointed = false;
  let endsOnReply = false;

  function readStep(step: unknown): void {
    const number = numberAt(step, 11);
    if (number === undefined) {
      exchange.unrecognised(step);
      return;
    }
    const done = dig(step, 12) === STATE.done;
    checkpointed ||= dig(step, 8, 0) === 'model';
    const callsTool = Boolean(dig(step, 9));
    const isRetrying = dig(step, 12) === STATE.recovering;
    turn.progress(isRetrying ? 'retrying' : callsTool ? 'using_tools' : 'thinking', number * 2 + Number(done));
    endsOnReply = done && !callsTool && listAt(step, 0).some(isReply);
    if (dig(step, 5) && !isRetrying) {
      const overQuota = dig(step, 5, 1, 3) || dig(step, 5, 1, 4);
      turn.fail(overQuota ? 'rate_limit' : 'provider');
    }
  }

  return {
    message: (message) => listAt(message, 2).forEach(readStep),
    closed() {
      if (checkpointed || endsOnReply) onBuilt();
    },
  };
}

/** The model's text, as opposed to its thoughts. */
function isReply(content: unknown): boolean {
  return dig(content, 1) === 'model' && listAt(content, 0).some((part) => dig(part, 1) && !dig(part, 12));
}
