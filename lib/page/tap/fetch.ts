import { Branch, closureOf, WatchedBody } from './body';
import { responseHead } from './head';
import { quietly, wrapMethod } from './patch';
import { payloadOf, payloadOfRequest } from './payload';
import { tapPipes } from './pipes';
import { readAheadIfNeeded } from './read-ahead';
import { tapReaders } from './readers';
import { type Report, startReport } from './report';
import { tapResponses } from './responses';
import type { TrafficListener } from './types';

interface WantedFetch {
  report: Report;
  signal: AbortSignal | undefined;
}

/** The page gets the browser's own response and stream. What it then reads from them, the listener sees in passing. */
export function tapFetch(traffic: TrafficListener): void {
  tapResponses();
  tapReaders();
  tapPipes();
  wrapMethod<unknown, Promise<Response>>(globalThis, 'fetch', (native, self, args) => {
    const wanted = quietly(() => start(traffic, args[0], args[1] as RequestInit | undefined));
    const fetched = Reflect.apply(native, self, args);
    return wanted ? watchFetch(fetched, wanted) : fetched;
  });
}

function start(traffic: TrafficListener, input: unknown, init: RequestInit | undefined): WantedFetch | undefined {
  const request = input instanceof Request ? input : undefined;
  const report = startReport(traffic, init?.method ?? request?.method ?? 'GET', request?.url ?? String(input), () => {
    const body = init?.body ?? null;
    return body === null && request ? payloadOfRequest(request) : payloadOf(body);
  });
  if (!report) return undefined;
  const signal = init?.signal === undefined ? request?.signal : init.signal;
  return { report, signal: signal ?? undefined };
}

/** The page gets a new promise, so that a rejection which it ignores stays unhandled. */
function watchFetch(fetched: Promise<Response>, wanted: WantedFetch): Promise<Response> {
  return fetched.then(
    (response) => {
      quietly(() => watchResponse(response, wanted));
      return response;
    },
    (error: unknown) => {
      wanted.report.closed(closureOf(error, wanted.signal));
      throw error;
    },
  );
}

function watchResponse(response: Response, { report, signal }: WantedFetch): void {
  const head = responseHead(response.status, (name) => response.headers.get(name));
  report.response(head);
  if (!report.wanted) return;
  const stream = response.body;
  if (!stream) {
    report.closed('ended');
    return;
  }
  new Branch(new WatchedBody(report, signal), stream);
  readAheadIfNeeded(response, head);
}
