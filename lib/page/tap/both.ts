/** Lets two listeners follow the same traffic, each for as long as it wants to. The first is always called first. */
import { safely } from '../safely';
import type { RequestListener, SocketListener, TrafficListener } from './types';

export function both(first: TrafficListener, second: TrafficListener): TrafficListener {
  return {
    channel: second.channel,
    request(...request) {
      const [one, other] = [first.request(...request), safely(() => second.request(...request))];
      return one && other ? bothRequests([one, other]) : (one ?? other);
    },
    socket(url) {
      const [one, other] = [first.socket(url), safely(() => second.socket(url))];
      return one && other ? bothSockets(one, other) : (one ?? other);
    },
  };
}

function bothRequests(all: RequestListener[]): RequestListener {
  let listeners = all;
  const keepWanting = (step: (listener: RequestListener) => boolean): boolean => {
    listeners = listeners.filter((listener) => safely(() => step(listener)));
    return listeners.length > 0;
  };
  return {
    body(body) {
      for (const listener of listeners) safely(() => listener.body(body));
    },
    response: (head) => keepWanting((listener) => listener.response(head)),
    chunk: (chunk) => keepWanting((listener) => listener.chunk(chunk)),
    closed(how) {
      for (const listener of listeners) safely(() => listener.closed(how));
    },
  };
}

/** `first` gets every frame. `second` is asked as each is delivered, since a Blob's turn may come later. */
function bothSockets(first: SocketListener, second: SocketListener): SocketListener {
  const pass = (direction: 'sent' | 'received', data: Uint8Array | string): void => {
    first[direction](data);
    if (second.wantsFrame?.(direction, data.length) !== false) second[direction](data);
  };
  return {
    sent: (data) => pass('sent', data),
    received: (data) => pass('received', data),
    closed(how) {
      first.closed(how);
      second.closed(how);
    },
  };
}
