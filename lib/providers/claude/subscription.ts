/** For turns whose events come by a subscription, which is open while idle and closes and reopens in mid-turn. */
import type { Sink } from '../../wire/sink';
import { BoundedSet } from '../shared/bounded';
import { isSuccess } from '../shared/http';
import type { Closure, Connection, ResponseHead, ResponseReader, TurnHandle } from '../types';
import { RETRY_GRACE_MS } from './verdict';

const MAX_IDS = 8;

/** One turn across the connections that tell of it, each of which has a handle of its own. */
export class FollowedTurn {
  private readonly ids = new BoundedSet<string>(MAX_IDS);
  private readonly handles = new WeakMap<Connection, TurnHandle>();

  constructor(
    private readonly threadId: string,
    id?: string,
  ) {
    this.alias(id);
  }

  alias(id: string | undefined): void {
    if (id) this.ids.add(id);
  }

  on(connection: Connection): TurnHandle {
    const handle = this.handles.get(connection) ?? connection.turn(this.threadId);
    this.handles.set(connection, handle);
    handle.alias(...this.ids);
    return handle;
  }

  recordOn(connection: Connection): TurnHandle {
    return connection.record(this.threadId, ...this.ids);
  }
}

/** A thread's open subscriptions. Each holds its running turn, so one that is not replaced in time loses the turn. */
export class Subscriptions {
  private readonly open = new Set<Connection>();

  constructor(private readonly running: () => FollowedTurn | undefined) {}

  get any(): boolean {
    return this.open.size > 0;
  }

  /** Makes the subscriptions hold a turn that was sent by another request. */
  hold(): void {
    for (const stream of this.open) this.running()?.on(stream).busy();
  }

  opened(stream: Connection): void {
    if (this.open.has(stream)) return;
    this.open.add(stream);
    this.running()?.on(stream).busy();
  }

  closed(stream: Connection, how: Closure): void {
    const wasLast = this.open.delete(stream) && !this.any;
    if (wasLast && how === 'failed') this.running()?.on(stream).broke('network', { graceMs: RETRY_GRACE_MS });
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
}
