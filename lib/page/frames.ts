/**
 * A same-origin frame has no watcher or relay of its own. It taps its own traffic for the top page's watcher, which also
 * listens to its keys and clicks, so the background sees one document.
 */
import { PAGE_EVENTS } from '../messages/signals';
import { listen } from './events';
import { installTap } from './tap/install';
import type { RequestListener, SocketListener, TrafficListener } from './tap/types';

const JOIN_EVENT = 'turnwatch:frame';

interface Join {
  frame: Window;
  /** Called by each watcher in the top page. */
  accept(traffic: TrafficListener): void;
}

/** In the top page. */
export function receiveFrames(traffic: TrafficListener, onFrame: (frame: Window) => void): void {
  const joined = new WeakSet<Document>();
  listen<CustomEvent<Join>>(window, JOIN_EVENT, ({ detail: { frame, accept } }) => {
    if (joined.has(frame.document)) return;
    joined.add(frame.document);
    accept(forFrame(traffic, frame));
    onFrame(frame);
  });
}

/** In a frame. It throws in one whose top page has another origin. */
export function joinTopPage(top: Window): void {
  const join = (): void => {
    top.dispatchEvent(new CustomEvent<Join>(JOIN_EVENT, { detail: { frame: window, accept: installTap } }));
  };
  // In a tab that was open before the install, the frame's script may run before the top page's.
  const stopListening = listen(top.document, PAGE_EVENTS.pageStarted, () => setTimeout(join));
  listen<PageTransitionEvent>(window, 'pagehide', ({ persisted }) => persisted || stopListening());
  join();
}

/** A frame's bytes are no instances of this window's `Uint8Array`. */
function own<Data extends Uint8Array | string | null>(data: Data): Data {
  if (data === null || typeof data === 'string') return data;
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength) as Data;
}

/** A frame that is removed or navigated reports no close, so its connections are closed for it. */
function forFrame(traffic: TrafficListener, frame: Window): TrafficListener {
  const open = new Set<RequestListener | SocketListener>();
  listen(frame, 'pagehide', () => {
    for (const listener of open) listener.closed('aborted');
    open.clear();
  });
  return {
    channel: (url, contentType) => traffic.channel?.(new URL(url.href), contentType),
    request(method, url, via) {
      const listener = traffic.request(method, new URL(url.href), via);
      if (!listener) return undefined;
      open.add(listener);
      const whileWanted = (isWanted: boolean): boolean => {
        if (!isWanted) open.delete(listener);
        return isWanted;
      };
      return {
        body: (body) => listener.body(own(body)),
        response: (head) => open.has(listener) && whileWanted(listener.response(head)),
        chunk: (chunk) => open.has(listener) && whileWanted(listener.chunk(own(chunk))),
        closed: (how) => void (open.delete(listener) && listener.closed(how)),
      };
    },
    socket(url) {
      const listener = traffic.socket(new URL(url.href));
      if (!listener) return undefined;
      open.add(listener);
      return {
        wantsFrame: listener.wantsFrame,
        sent: (data) => listener.sent(own(data)),
        received: (data) => listener.received(own(data)),
        closed: (how) => void (open.delete(listener) && listener.closed(how)),
      };
    },
  };
}
