import type { Closure, ResponseHead } from '../../providers/types';
import { setTimer } from './natives';
import { quietly } from './patch';
import type { Payload } from './payload';
import { Sequence } from './sequence';
import type { RequestListener, TrafficListener } from './types';

/** How long a response is held back from the listener for a request body that is still being read. */
const BODY_PATIENCE_MS = 2000;

/** Undefined when nobody wants the request, in which case its body is not looked at. */
export function startReport(
  traffic: TrafficListener,
  method: string,
  url: string,
  body: () => Payload,
): Report | undefined {
  const listener = traffic.request(method.toUpperCase(), new URL(url, document.baseURI));
  return listener && new Report(listener, quietly(body) ?? null);
}

/** One request, told in order: its body first, `closed` once at most, and nothing after the listener has had enough. */
export class Report {
  private readonly sequence = new Sequence();
  private listening = true;
  private open = true;

  constructor(
    private readonly listener: RequestListener,
    body: Payload,
  ) {
    this.sequence.add(body instanceof Promise ? inTime(body) : body, (data) => listener.body(data));
  }

  get wanted(): boolean {
    return this.open && this.listening;
  }

  response(head: ResponseHead): void {
    this.tell(null, () => this.listener.response(head));
  }

  chunk(chunk: Payload): void {
    // The page may refill or transfer its buffer before a waiting report is made.
    const kept = !this.sequence.idle && chunk instanceof Uint8Array ? chunk.slice() : chunk;
    this.tell(kept, (data) => !data?.length || this.listener.chunk(data));
  }

  closed(how: Closure): void {
    this.tell(null, () => {
      this.listener.closed(how);
      return false;
    });
    this.open = false;
  }

  private tell(payload: Payload, step: (data: Awaited<Payload>) => boolean): void {
    if (!this.wanted) return;
    this.sequence.add(payload, (data) => {
      if (this.listening) this.listening = quietly(() => step(data)) === true;
    });
  }
}

function inTime(body: Promise<Awaited<Payload>>): Payload {
  return new Promise((resolve) => {
    setTimer(() => resolve(null), BODY_PATIENCE_MS);
    body.then(resolve);
  });
}
