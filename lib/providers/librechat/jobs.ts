import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { readRecord } from '../shared/http';
import { dig } from '../shared/json';
import type { Connection, Exchange, ResponseReader, TurnHandle } from '../types';
import { actionIn, outcomeOf, promptIdIn, reportAction } from './state';

/** What the page's polls say of the server's jobs. For a chat that is not on screen, they are the only evidence. */
export class Jobs {
  /** The open send or stream of each conversation. It takes precedence over the polls. */
  readonly streams = new BoundedMap<string, Connection>(MAX_LIVE_TURNS);
  /** Ties the stream that follows a send to it. The prompt's id cannot, as a regenerated reply has the same. */
  readonly sends = new BoundedMap<string, TurnHandle>(MAX_LIVE_TURNS);
  #listed = new Set<string>();

  /** False if another request has taken the conversation over meanwhile. */
  release(threadId: string, connection: Connection): boolean {
    return this.streams.get(threadId) === connection && this.streams.delete(threadId);
  }

  readStatus(exchange: Exchange): ResponseReader {
    const [threadId = ''] = exchange.params;
    return readRecord((body) => {
      const turn = exchange.record(threadId, promptIdIn(body));
      // An outcome may be that of the job before, while a send is under way.
      const isFollowed = this.streams.has(threadId);
      const outcome = outcomeOf(dig(body, 'status'));
      if (outcome && !isFollowed) turn.end(outcome);
      else if (dig(body, 'active') === true || actionIn(body)) {
        turn.busy();
        reportAction(turn, actionIn(body));
      } else if (dig(body, 'active') === false && !isFollowed) turn.idle();
    });
  }

  readActive(exchange: Exchange): ResponseReader {
    return readRecord((body) => {
      const ids = dig(body, 'activeJobIds');
      if (Array.isArray(ids)) this.#onListed(exchange, new Set(ids.filter((id) => typeof id === 'string')));
    });
  }

  #onListed(exchange: Exchange, listed: Set<string>): void {
    for (const threadId of new Set([...this.#listed, ...listed])) {
      if (this.streams.has(threadId)) continue;
      const turn = exchange.record(threadId);
      // Its progress cannot be seen from here, so its silence means little.
      if (listed.has(threadId)) turn.busy('background');
      else {
        turn.asksListed([]);
        turn.idle();
      }
    }
    this.#listed = listed;
  }
}
