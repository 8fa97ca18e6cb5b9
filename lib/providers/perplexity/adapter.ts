import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { isSuccess, readRecord } from '../shared/http';
import { dig, listAt, textAt, timeAt } from '../shared/json';
import { isStreamType, readSendResponse, statedFailure } from '../shared/send-response';
import type { Adapter, Exchange, Page, ResponseReader, Traffic } from '../types';
import { detailsOf, failureIn, outcomeOf, phaseOf, statusOf } from './entry';
import { markers } from './markers';
import { perplexity } from './site';
import { entryEvents } from './stream';

type Slugs = Map<string, string>;

function readAsk(exchange: Exchange, slugs: Slugs): ResponseReader {
  const params = dig(exchange.body.json(), 'params');
  const id = dig(params, 'frontend_uuid');
  const followsUp = dig(params, 'query_source') === 'followup' || Boolean(dig(params, 'last_backend_uuid'));
  const isNew = !followsUp && Boolean(dig(params, 'frontend_context_uuid'));
  const turn = isNew ? exchange.newChat(id) : exchange.turn(slugs.get(textAt(params, 'last_backend_uuid') ?? ''), id);
  if (dig(params, 'is_incognito') === true) turn.describe({ temporary: true });
  turn.send();
  return readSendResponse(turn, {
    isStream: isStreamType,
    stream: () => entryEvents(exchange, turn, { phase: phaseOf(params), resumed: false, slugs }),
    body: (entry, head) => (isSuccess(head) ? outcomeOf(entry) : statedFailure(failureIn(entry), head)),
  });
}

function readReconnect(exchange: Exchange, slugs: Slugs): ResponseReader {
  const [entryId = ''] = exchange.params;
  const turn = exchange.turn(slugs.get(entryId), entryId);
  return {
    response(head) {
      // The entry is gone, which is neither a failure nor a logout.
      if (head.status === 403) turn.idle();
      return isSuccess(head) ? entryEvents(exchange, turn, { phase: 'streaming', resumed: true, slugs }) : undefined;
    },
  };
}

function readStop(exchange: Exchange, slugs: Slugs): undefined {
  const entryId = textAt(exchange.body.json(), 'entry_uuid');
  exchange.turn(slugs.get(entryId ?? ''), entryId).stop();
}

function readThread(exchange: Exchange, page: Page): ResponseReader {
  return readRecord((thread) => {
    const entry = listAt(thread, 'entries').at(-1);
    const slug = textAt(entry, 'thread_url_slug') ?? exchange.params[0];
    const entryId = textAt(entry, 'backend_uuid');
    if (!slug || !entryId) return;
    const { title, path } = detailsOf(entry, exchange.params[0] ?? slug);
    page.describe(slug, { title: textAt(thread, 'thread_metadata', 'title') ?? title, path });
    const turn = exchange.record(slug, entryId, dig(entry, 'frontend_uuid'));
    turn.dated(timeAt(entry, 'entry_updated_datetime'));
    const outcome = outcomeOf(entry);
    if (outcome) turn.end(outcome);
    else if (statusOf(entry) === 'PENDING') turn.busy(phaseOf(entry));
    else if (statusOf(entry)) turn.idle();
  });
}

function traffic(page: Page): Traffic {
  const slugs: Slugs = new BoundedMap(MAX_LIVE_TURNS);
  return {
    routes: [
      { method: 'POST', path: /^\/rest\/sse\/perplexity_ask$/, read: (exchange) => readAsk(exchange, slugs) },
      { path: /^\/rest\/sse\/perplexity_ask\/reconnect\/([^/]+)$/, read: (exchange) => readReconnect(exchange, slugs) },
      { method: 'POST', path: /^\/rest\/sse\/perplexity_terminate$/, read: (exchange) => readStop(exchange, slugs) },
      { method: 'GET', path: /^\/rest\/thread\/([^/]+)$/, read: (exchange) => readThread(exchange, page) },
    ],
  };
}

export default { site: perplexity, traffic, markers } satisfies Adapter;
