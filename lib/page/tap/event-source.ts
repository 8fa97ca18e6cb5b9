import type { Closure } from '../../providers/types';
import { listen } from '../events';
import { safely } from '../safely';
import { responseHead } from './head';
import { afterConstructor, afterMethod, wrapMethod } from './patch';
import { type TappedRequest, tapRequest } from './tapped-request';
import type { TrafficListener } from './types';

const HEAD = responseHead(200, (name) => (name.toLowerCase() === 'content-type' ? 'text/event-stream' : null));

/** Each connection of an EventSource is passed on as a GET whose body is its events, written out again. */
export function tapEventSource(traffic: TrafficListener): void {
  const watches = new WeakMap<EventTarget, SourceWatch>();
  let isWatchingListeners = false;

  /** Only the page's own listeners give the names of events. Pages with no wanted source are spared this wrapper. */
  function watchListeners(): void {
    if (isWatchingListeners) return;
    isWatchingListeners = true;
    wrapMethod<EventTarget, void>(EventTarget.prototype, 'addEventListener', (native, target, args) => {
      // Ours goes first, as the page's may close the source.
      const watch = watches.get(target);
      if (watch) safely(() => watch.follow(String(args[0])));
      return Reflect.apply(native, target, args);
    });
  }

  afterConstructor<EventSource>('EventSource', (source) => {
    const connect = (): TappedRequest | undefined => tapRequest(traffic, 'GET', source.url, () => null, 'eventsource');
    const tapped = connect();
    if (!tapped) return;
    watches.set(source, new SourceWatch(source, tapped, connect));
    watchListeners();
  });
  afterMethod<EventSource, void>(EventSource.prototype, 'close', (source) => watches.get(source)?.close('aborted'));
}

class SourceWatch {
  readonly #names = new Set<string>();
  #connected = false;
  #lastId = '';
  readonly #source: EventSource;
  #tapped: TappedRequest | undefined;
  readonly #connect: () => TappedRequest | undefined;

  constructor(source: EventSource, tapped: TappedRequest | undefined, connect: () => TappedRequest | undefined) {
    this.#source = source;
    this.#tapped = tapped;
    this.#connect = connect;
    for (const name of ['open', 'message', 'error']) this.follow(name);
  }

  follow(name: string): void {
    if (this.#names.has(name)) return;
    this.#names.add(name);
    listen(this.#source, name, (event) => this.#take(event));
  }

  close(how: Closure): void {
    this.#tapped?.closed(how);
    this.#tapped = undefined;
    this.#connected = false;
  }

  #take(event: Event): void {
    // A server may name its own events `open` and `error`.
    if (event instanceof MessageEvent) this.#tapped?.chunk(this.#serialise(event));
    else if (event.type === 'open') this.#open();
    // The browser does not say whether an open connection was closed or broke.
    else if (event.type === 'error') this.close(this.#connected ? 'ended' : 'failed');
  }

  #open(): void {
    this.#connected = true;
    this.#tapped ??= this.#connect();
    this.#tapped?.response(HEAD);
  }

  #serialise({ type, data, lastEventId }: MessageEvent<string>): string {
    const name = type === 'message' ? '' : `event: ${type}\n`;
    const id = lastEventId === this.#lastId ? '' : `id: ${lastEventId}\n`;
    this.#lastId = lastEventId;
    return `${name}${id}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
  }
}
