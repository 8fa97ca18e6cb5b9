import type { Closure } from '../../providers/types';
import { listen } from '../events';
import { safely } from '../safely';
import { afterConstructor, afterMethod, wrapMethod } from './patch';
import { payloadOf, sizeOf } from './payload';
import { Sequence } from './sequence';
import type { SocketListener, TrafficListener } from './types';

export function tapWebSocket(traffic: TrafficListener): void {
  const sockets = WebSocket.prototype;
  /** Undefined for a socket that nobody wants. */
  const watches = new WeakMap<WebSocket, SocketWatch | undefined>();

  /** A socket that is older than the tap is found when it next sends. */
  function watchOf(socket: WebSocket): SocketWatch | undefined {
    if (!watches.has(socket)) {
      const listener = traffic.socket(new URL(socket.url));
      watches.set(socket, listener && new SocketWatch(socket, listener));
    }
    return watches.get(socket);
  }

  afterConstructor('WebSocket', watchOf);
  afterMethod<WebSocket, void>(sockets, 'send', (socket, [data]) => {
    if (socket.readyState === socket.OPEN) watchOf(socket)?.frame('sent', data);
  });
  wrapMethod<WebSocket, void>(sockets, 'close', (native, socket, args) => {
    const wasLive = safely(() => socket.readyState <= socket.OPEN);
    Reflect.apply(native, socket, args);
    if (wasLive) watches.get(socket)?.close('aborted');
  });
}

class SocketWatch {
  readonly #sequence = new Sequence();
  #open = true;
  readonly #listener: SocketListener;

  constructor(socket: WebSocket, listener: SocketListener) {
    this.#listener = listener;
    listen<MessageEvent>(socket, 'message', ({ data }) => this.frame('received', data));
    listen<CloseEvent>(socket, 'close', ({ wasClean }) => this.close(wasClean ? 'ended' : 'failed'));
  }

  frame(direction: 'sent' | 'received', frame: unknown): void {
    if (!this.#open || this.#listener.wantsFrame?.(direction, sizeOf(frame)) === false) return;
    this.#sequence.add(payloadOf(frame), (data) => {
      if (data !== null) this.#listener[direction](data);
    });
  }

  close(how: Closure): void {
    if (this.#open) this.#sequence.add(null, () => this.#listener.closed(how));
    this.#open = false;
  }
}
