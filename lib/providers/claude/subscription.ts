/** For turns whose events come by a subscription, which is open while idle and closes and reopens in mid-turn. */
import type { Sink } from '../../wire/sink';
import { isSuccess } from '../shared/http';
import type { Closure, Connection, ResponseHead, ResponseReader, TurnHandle } from '../types';
import { RETRY_GRACE_MS } from './outcomes';

/** The open subscriptions of a thread or project. Each holds its running turns, which are lost if none is left open. */
export class Subscriptions {
  readonly #running: () => TurnHandle[];
  readonly #open = new Set<Connection>();

  constructor(running: () => TurnHandle[]) {
    this.#running = running;
  }

  get any(): boolean {
    return this.#open.size > 0;
  }

  /** Makes the subscriptions hold a turn that was sent by another request. */
  hold(): void {
    for (const stream of this.#open) this.#holdWith(stream);
  }

  opened(stream: Connection): void {
    if (this.#open.has(stream)) return;
    this.#open.add(stream);
    this.#holdWith(stream);
  }

  closed(stream: Connection, how: Closure): void {
    const wasLast = this.#open.delete(stream) && !this.any;
    if (!wasLast || how !== 'failed') return;
    for (const turn of this.#running()) turn.via(stream).broke('network', { graceMs: RETRY_GRACE_MS });
  }

  read(stream: Connection, events: Sink): Required<ResponseReader> {
    return {
      response: (head: ResponseHead): Sink | undefined => {
        if (!isSuccess(head)) return undefined;
        this.opened(stream);
        return events;
      },
      closed: (how: Closure): void => this.closed(stream, how),
    };
  }

  #holdWith(stream: Connection): void {
    for (const turn of this.#running()) turn.via(stream).busy();
  }
}
