/**
 * Tells when a piece of an unwanted response arrives, without touching the response: a page that asks for the next piece
 * has had the last. A reply may come on a stream that was opened long before its send.
 */
import { listen } from '../events';
import { safely } from '../safely';
import { responseHead } from './head';
import { afterMethod, ignore } from './patch';
import type { TappedRequest } from './tapped-request';
import type { TrafficListener } from './types';

/** Keyed by a response, and by each stream, reader and iterator that is made from it. */
const pulses = new WeakMap<object, () => void>();

export function passPulse(from: object, to: object | null | undefined): void {
  const pulse = pulses.get(from);
  if (pulse && to) pulses.set(to, pulse);
}

export function noteRead(reader: object): void {
  const pulse = pulses.get(reader);
  if (pulse) safely(pulse);
}

export function tapPulses(): void {
  const streams = ReadableStream.prototype;
  afterMethod<ReadableStream, ReadableStream>(streams, 'pipeThrough', (source, _, piped) => passPulse(source, piped));
}

function channelOf(traffic: TrafficListener, url: string, header: (name: string) => string | null): () => void {
  return traffic.channel?.(new URL(url), responseHead(200, header).contentType) ?? ignore;
}

/** A response that is wanted pulses once it no longer is. */
export function watchPulse(traffic: TrafficListener, response: Response, tapped: TappedRequest | undefined): void {
  let onPiece: (() => void) | undefined;
  pulses.set(response, () => {
    if (tapped?.isLetGo === false) return;
    if (onPiece) onPiece();
    else onPiece = channelOf(traffic, response.url, (name) => response.headers.get(name));
  });
}

export function watchXhrPulse(traffic: TrafficListener, xhr: XMLHttpRequest, tapped: TappedRequest | undefined): void {
  let onPiece: (() => void) | undefined;
  const stopListening = [
    listen(xhr, 'progress', () => {
      if (tapped?.isLetGo === false || xhr.readyState === xhr.DONE) return;
      onPiece ??= channelOf(traffic, xhr.responseURL, (name) => xhr.getResponseHeader(name));
      onPiece();
    }),
    listen(xhr, 'loadend', () => {
      for (const stop of stopListening) stop();
    }),
  ];
}
