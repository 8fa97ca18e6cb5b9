import type { Closure, ResponseHead } from '../../providers/types';

/** What the tap tells about a page's traffic. No method here throws. */
export interface TrafficListener {
  /** Undefined when nobody wants the request, which must then be left untouched. */
  request(method: string, url: URL): RequestListener | undefined;
  socket(url: URL): SocketListener | undefined;
}

export interface RequestListener {
  /** Called exactly once, at once where the body is at hand. Later calls wait for it. Null: none, or unreadable. */
  body(body: Uint8Array | string | null): void;
  /** False when the response's body is not wanted; `closed` need not follow. */
  response(head: ResponseHead): boolean;
  /** False when no more is wanted. */
  chunk(chunk: Uint8Array | string): boolean;
  closed(how: Closure): void;
}

export interface SocketListener {
  sent(data: Uint8Array | string): void;
  received(data: Uint8Array | string): void;
  closed(how: Closure): void;
}
