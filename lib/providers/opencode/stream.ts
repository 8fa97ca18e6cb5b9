/** The one endless response that carries every session on a server, to every tab. */
import { parseJson } from '../../wire/json';
import { sse } from '../../wire/sse';
import { BoundedSet } from '../shared/bounded';
import { isSuccess } from '../shared/http';
import type { Connection, ResponseReader } from '../types';
import { EventClock } from './event-clock';

const MAX_SEEN_EVENTS = 500;

/** Where an event came from. Every tab gets the same event under the same id. */
export interface Delivery {
  stream: Connection;
  eventId?: string;
  position?: number;
}

/** What differs between OpenCode's two protocols. */
export interface FrameReader {
  /** The event's id, and its time on the server's clock. */
  stampOf(frame: unknown): { eventId: string | undefined; stampMs: number | undefined };
  onFrame(frame: unknown, delivery: Delivery): void;
  onLost(stream: Connection, cause: 'network' | 'closed'): void;
}

/** One server's event stream, across reconnects. */
export class EventStream {
  /** Absent while disconnected, and in a tab whose stream is older than the tap. */
  current: Connection | undefined;
  readonly #seen = new BoundedSet<string>(MAX_SEEN_EVENTS);
  readonly #reader: FrameReader;

  constructor(reader: FrameReader) {
    this.#reader = reader;
  }

  read(stream: Connection): ResponseReader {
    const clock = new EventClock();
    return {
      response: (head) => {
        if (!isSuccess(head)) return undefined;
        this.current = stream;
        return sse(({ data }) => this.#onFrame(parseJson(data), stream, clock));
      },
      closed: (how) => {
        if (this.current !== stream) return;
        this.current = undefined;
        this.#reader.onLost(stream, how === 'failed' ? 'network' : 'closed');
      },
    };
  }

  #onFrame(frame: unknown, stream: Connection, clock: EventClock): void {
    const { eventId, stampMs } = this.#reader.stampOf(frame);
    if (eventId !== undefined) {
      if (this.#seen.has(eventId)) return;
      this.#seen.add(eventId);
    }
    const position = stampMs === undefined ? undefined : clock.positionOf(stampMs);
    this.#reader.onFrame(frame, { stream, eventId, position });
  }
}
