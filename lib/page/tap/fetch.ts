import { safely } from '../safely';
import { Branch, closureOf, WatchedBody } from './body';
import { responseHead } from './head';
import { wrapMethod } from './patch';
import { payloadOf, payloadOfRequest } from './payload';
import { tapPipes } from './pipes';
import { tapPulses, watchPulse } from './pulses';
import { readAheadIfNeeded } from './read-ahead';
import { tapReaders } from './readers';
import { tapResponses } from './responses';
import { removeOwnFrames } from './stack';
import { type TappedRequest, tapRequest } from './tapped-request';
import type { TrafficListener } from './types';

interface WantedFetch {
  tapped: TappedRequest;
  signal: AbortSignal | undefined;
}

/** The page gets the browser's own response and stream. What it then reads from them, the listener sees in passing. */
export function tapFetch(traffic: TrafficListener): void {
  tapResponses();
  tapReaders();
  tapPipes();
  tapPulses();
  wrapMethod<unknown, Promise<Response>>(globalThis, 'fetch', (native, self, args) => {
    const wanted = safely(() => start(traffic, args[0], args[1] as RequestInit | undefined));
    const fetched = Reflect.apply(native, self, args);
    return watchFetch(traffic, fetched, wanted);
  });
}

function start(traffic: TrafficListener, input: unknown, init: RequestInit | undefined): WantedFetch | undefined {
  const request = input instanceof Request ? input : undefined;
  const tapped = tapRequest(traffic, init?.method ?? request?.method ?? 'GET', request?.url ?? String(input), () => {
    const body = init?.body ?? null;
    return body === null && request ? payloadOfRequest(request) : payloadOf(body);
  });
  if (!tapped) return undefined;
  const signal = init?.signal === undefined ? request?.signal : init.signal;
  return { tapped, signal: signal ?? undefined };
}

/** The page gets a new promise, so that a rejection which it ignores stays unhandled. */
function watchFetch(
  traffic: TrafficListener,
  fetched: Promise<Response>,
  wanted: WantedFetch | undefined,
): Promise<Response> {
  return fetched.then(
    (response) => {
      if (wanted) safely(() => watchResponse(response, wanted));
      safely(() => watchPulse(traffic, response, wanted?.tapped));
      return response;
    },
    (error: unknown) => {
      safely(() => removeOwnFrames(error));
      wanted?.tapped.closed(closureOf(error, wanted.signal));
      throw error;
    },
  );
}

function watchResponse(response: Response, { tapped, signal }: WantedFetch): void {
  const head = responseHead(response.status, (name) => response.headers.get(name));
  tapped.response(head);
  if (!tapped.wanted) return;
  const stream = response.body;
  if (!stream) {
    tapped.closed('ended');
    return;
  }
  new Branch(new WatchedBody(tapped, signal), stream);
  readAheadIfNeeded(response, head);
}
