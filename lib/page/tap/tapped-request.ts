import type { Closure, ResponseHead } from '../../providers/types';
import { safely } from '../safely';
import { setTimer } from './natives';
import type { Payload } from './payload';
import { Sequence } from './sequence';
import type { RequestListener, TrafficListener } from './types';

/** How long a response is held back from the listener for a request body that is still being read. */
const BODY_TIMEOUT_MS = 2000;

/** Undefined when nobody wants the request, in which case its body is not looked at. */
export function tapRequest(
  traffic: TrafficListener,
  method: string,
  url: string,
  body: () => Payload,
  via?: 'eventsource',
): TappedRequest | undefined {
  const listener = traffic.request(method.toUpperCase(), new URL(url, document.baseURI), via);
  return listener && new TappedRequest(listener, safely(body) ?? null);
}

/** Passes one request to its listener in order: its body first, `closed` once at most, and nothing once it is unwanted. */
export class TappedRequest {
  readonly #sequence = new Sequence();
  #listening = true;
  #open = true;
  readonly #listener: RequestListener;

  constructor(listener: RequestListener, body: Payload) {
    this.#listener = listener;
    this.#sequence.add(body instanceof Promise ? withTimeout(body) : body, (data) => listener.body(data));
  }

  get wanted(): boolean {
    return this.#open && this.#listening;
  }

  /** It is still open, and its listener has had enough. */
  get isLetGo(): boolean {
    return this.#open && !this.#listening;
  }

  response(head: ResponseHead): void {
    this.#notify(null, () => this.#listener.response(head));
  }

  chunk(chunk: Payload): void {
    // The page may refill or transfer its buffer before a queued chunk is passed on.
    const kept = !this.#sequence.idle && chunk instanceof Uint8Array ? chunk.slice() : chunk;
    this.#notify(kept, (data) => !data?.length || this.#listener.chunk(data));
  }

  get takesParsed(): boolean {
    return this.wanted && this.#sequence.idle && this.#listener.parsed !== undefined;
  }

  parsed(value: unknown): void {
    if (this.wanted) safely(() => this.#listener.parsed?.(value));
  }

  closed(how: Closure): void {
    this.#notify(null, () => {
      this.#listener.closed(how);
      return false;
    });
    this.#open = false;
  }

  #notify(payload: Payload, step: (data: Awaited<Payload>) => boolean): void {
    if (!this.wanted) return;
    this.#sequence.add(payload, (data) => {
      if (this.#listening) this.#listening = safely(() => step(data)) === true;
    });
  }
}

function withTimeout(body: Promise<Awaited<Payload>>): Payload {
  return new Promise((resolve) => {
    setTimer(() => resolve(null), BODY_TIMEOUT_MS);
    body.then(resolve);
  });
}
