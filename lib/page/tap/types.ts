import type { Closure, ResponseHead } from '../../providers/types';

/** Receives a page's traffic from the tap. No method here throws. */
export interface TrafficListener {
  /** Undefined when nobody wants the request, which must then be left untouched. */
  request(method: string, url: URL, via?: 'eventsource'): RequestListener | undefined;
  socket(url: URL): SocketListener | undefined;
  /** For a response that nobody wants: gives the function to call as each piece of it arrives. */
  channel?(url: URL, contentType: string): (() => void) | undefined;
}

export interface RequestListener {
  /** Called once, before all else: at once where the body is at hand. Null: none, or unreadable. */
  body(body: Uint8Array | string | null): void;
  /** False when the response's body is not wanted. Nothing follows a false, not even `closed`. */
  response(head: ResponseHead): boolean;
  /** False when no more is wanted. The bytes are the page's own: copy what must be kept. */
  chunk(chunk: Uint8Array | string): boolean;
  closed(how: Closure): void;
  /** Set by `response` if the body is wanted only as a whole. It then stands in for the chunks when the page calls `json()`. */
  parsed?(value: unknown): void;
}

export interface SocketListener {
  /** Asked first for each frame. False spares the copy of a frame whose content is not wanted. */
  wantsFrame?(direction: 'sent' | 'received', size: number): boolean;
  sent(data: Uint8Array | string): void;
  received(data: Uint8Array | string): void;
  closed(how: Closure): void;
}
