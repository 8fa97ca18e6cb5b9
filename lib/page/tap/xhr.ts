import type { Closure } from '../../providers/types';
import { listen } from '../events';
import { safely } from '../safely';
import { responseHead } from './head';
import { wrapMethod } from './patch';
import { type Payload, payloadOf } from './payload';
import { watchXhrPulse } from './pulses';
import { type TappedRequest, tapRequest } from './tapped-request';
import type { TrafficListener } from './types';

export function tapXhr(traffic: TrafficListener): void {
  const requests = XMLHttpRequest.prototype;
  const opened = new WeakMap<XMLHttpRequest, { method: string; url: string }>();
  const watches = new WeakMap<XMLHttpRequest, XhrWatch>();

  function start(xhr: XMLHttpRequest, body: unknown): XhrWatch | undefined {
    const target = opened.get(xhr);
    if (!target || xhr.readyState !== xhr.OPENED) return undefined;
    opened.delete(xhr);
    const sendsBody = !/^(GET|HEAD)$/i.test(target.method);
    const tapped = tapRequest(traffic, target.method, target.url, () => (sendsBody ? payloadOf(body) : null));
    const watch = tapped && new XhrWatch(xhr, tapped);
    if (watch) watches.set(xhr, watch);
    watchXhrPulse(traffic, xhr, tapped);
    return watch;
  }

  // Both wipe the response, perhaps from a handler of the page's that runs before ours.
  wrapMethod<XMLHttpRequest, void>(requests, 'open', (native, xhr, args) => {
    safely(() => watches.get(xhr)?.drop());
    // Noted first, as the page may send from the event that `open` fires.
    safely(() => opened.set(xhr, { method: String(args[0]), url: String(args[1]) }));
    return Reflect.apply(native, xhr, args);
  });
  wrapMethod<XMLHttpRequest, void>(requests, 'abort', (native, xhr, args) => {
    safely(() => watches.get(xhr)?.drop());
    return Reflect.apply(native, xhr, args);
  });

  wrapMethod<XMLHttpRequest, void>(requests, 'send', (native, xhr, args) => {
    const watch = safely(() => start(xhr, args[0]));
    try {
      return Reflect.apply(native, xhr, args);
    } catch (error) {
      // A synchronous request fails by throwing, and fires no event.
      watch?.close('failed');
      throw error;
    }
  });
}

/** One send of an XHR, which the page may use again. */
class XhrWatch {
  readonly #unlisten: (() => void)[];
  #hasHead = false;
  #textRead = 0;
  readonly #xhr: XMLHttpRequest;
  readonly #tapped: TappedRequest;

  constructor(xhr: XMLHttpRequest, tapped: TappedRequest) {
    this.#xhr = xhr;
    this.#tapped = tapped;
    // A page that sends again from its handler is still given the last send's `error` or `abort`.
    const closeAs = (how: Closure) => (): void => {
      if (xhr.readyState === xhr.DONE) this.close(how);
    };
    this.#unlisten = [
      listen(xhr, 'readystatechange', () => this.#catchUp()),
      listen(xhr, 'progress', () => this.#catchUp()),
      listen(xhr, 'abort', closeAs('aborted')),
      listen(xhr, 'error', closeAs('failed')),
      listen(xhr, 'timeout', closeAs('failed')),
    ];
  }

  /** The page lets go of the request. If that is already done and did not end, it failed. */
  drop(): void {
    this.#catchUp();
    this.close(this.#xhr.readyState === this.#xhr.DONE ? 'failed' : 'aborted');
  }

  close(how: Closure): void {
    this.#tapped.closed(how);
    for (const unlisten of this.#unlisten) unlisten();
  }

  #catchUp(): void {
    const xhr = this.#xhr;
    const tapped = this.#tapped;
    if (!tapped.wanted || xhr.status === 0) return;
    if (!this.#hasHead) {
      this.#hasHead = true;
      tapped.response(responseHead(xhr.status, headersOf(xhr)));
    }
    const done = xhr.readyState === xhr.DONE;
    if (!tapped.wanted) return;
    if (xhr.responseType === '' || xhr.responseType === 'text') this.#readNewText();
    else if (done) tapped.chunk(wholeResponse(xhr));
    if (done) this.close('ended');
  }

  #readNewText(): void {
    const text = this.#xhr.responseText;
    if (text.length <= this.#textRead) return;
    // A bare slice would keep this whole copy of the growing text alive for as long as the listener holds it.
    const added = structuredClone(text.slice(this.#textRead));
    this.#textRead = text.length;
    this.#tapped.chunk(added);
  }
}

/** A copy, which outlasts the XHR's reuse. Asking for a hidden header by name would also log an error in the page. */
function headersOf(xhr: XMLHttpRequest): (name: string) => string | null {
  const lines = xhr.getAllResponseHeaders().split('\r\n');
  return (name) => {
    const prefix = `${name.toLowerCase()}: `;
    return lines.find((line) => line.startsWith(prefix))?.slice(prefix.length) ?? null;
  };
}

/** The browser keeps no source of parsed JSON or of a document, so they are written out again. */
function wholeResponse({ response, responseType }: XMLHttpRequest): Payload {
  if (response === null) return null;
  if (responseType === 'json') return JSON.stringify(response);
  if (responseType === 'document') return new XMLSerializer().serializeToString(response);
  return payloadOf(response);
}
