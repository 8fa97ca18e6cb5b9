import type { Closure } from '../../providers/types';
import { responseHead } from './head';
import { listen } from './listen';
import { afterConstructor, afterMethod, quietly, wrapMethod } from './patch';
import { type Report, startReport } from './report';
import type { TrafficListener } from './types';

const HEAD = responseHead(200, (name) => (name.toLowerCase() === 'content-type' ? 'text/event-stream' : null));

/** Each connection of an EventSource is told as a GET whose body is its events, written out again. */
export function tapEventSource(traffic: TrafficListener): void {
  const watches = new WeakMap<EventTarget, SourceWatch>();
  let learningNames = false;

  /** Only the page's own listeners tell the names of events. Pages with no wanted source are spared this wrapper. */
  function learnNames(): void {
    if (learningNames) return;
    learningNames = true;
    wrapMethod<EventTarget, void>(EventTarget.prototype, 'addEventListener', (native, target, args) => {
      // Ours goes first, as the page's may close the source.
      const watch = watches.get(target);
      if (watch) quietly(() => watch.follow(String(args[0])));
      return Reflect.apply(native, target, args);
    });
  }

  afterConstructor<EventSource>('EventSource', (source) => {
    const connect = (): Report | undefined => startReport(traffic, 'GET', source.url, () => null);
    const report = connect();
    if (!report) return;
    watches.set(source, new SourceWatch(source, report, connect));
    learnNames();
  });
  afterMethod<EventSource, void>(EventSource.prototype, 'close', (source) => watches.get(source)?.close('aborted'));
}

class SourceWatch {
  private readonly names = new Set<string>();
  private connected = false;
  private lastId = '';

  constructor(
    private readonly source: EventSource,
    private report: Report | undefined,
    private readonly connect: () => Report | undefined,
  ) {
    for (const name of ['open', 'message', 'error']) this.follow(name);
  }

  follow(name: string): void {
    if (this.names.has(name)) return;
    this.names.add(name);
    listen(this.source, name, (event) => this.take(event));
  }

  close(how: Closure): void {
    this.report?.closed(how);
    this.report = undefined;
    this.connected = false;
  }

  private take(event: Event): void {
    // A server may name its own events `open` and `error`.
    if (event instanceof MessageEvent) this.report?.chunk(this.written(event));
    else if (event.type === 'open') this.open();
    // The browser does not say whether an open connection was closed or broke.
    else if (event.type === 'error') this.close(this.connected ? 'ended' : 'failed');
  }

  private open(): void {
    this.connected = true;
    this.report ??= this.connect();
    this.report?.response(HEAD);
  }

  private written({ type, data, lastEventId }: MessageEvent<string>): string {
    const name = type === 'message' ? '' : `event: ${type}\n`;
    const id = lastEventId === this.lastId ? '' : `id: ${lastEventId}\n`;
    this.lastId = lastEventId;
    return `${name}${id}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
  }
}
