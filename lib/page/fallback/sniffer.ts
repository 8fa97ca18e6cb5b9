/** Looks for a standard protocol in one flow's first events, and hands the flow's events to that protocol's reader. */
import { PROTOCOLS } from '../../providers/generic/protocols';
import type { Protocol, ProtocolReader, ResponseHead } from '../../providers/types';
import { anyEvents, parseEvent } from '../../wire/any-events';
import { LimitError } from '../../wire/limits';
import type { Sink } from '../../wire/sink';
import { addKeys } from './outline';

/** A protocol shows itself in its first events. Past these, only sizes and times are looked at. */
const SNIFF = { events: 64, bytes: 1024 * 1024 };

/** Starts to read a call of a model. Undefined when the call is no part of the turn. */
export type OnProtocol = (protocol: Protocol) => ProtocolReader | undefined;

interface Sniffed {
  head: ResponseHead | undefined;
  hasErrorStatus: boolean;
  isDocument: boolean;
  isSocket: boolean;
  receivedBytes: number;
}

export class Sniffer {
  /** The first event of a JSON response, until it is read: an error, or a reply that was not streamed. */
  whole: unknown;
  isOverLimit = false;
  /** One of the events was a standard protocol's. */
  hasProtocol = false;
  /** The key names in the first events. */
  readonly keys = new Set<string>();
  readonly #flow: Sniffed;
  readonly #onProtocol: OnProtocol;
  #parser: Sink | undefined = anyEvents((event) => this.#takeEvent(event));
  #reader: ProtocolReader | undefined;
  #events = 0;

  constructor(flow: Sniffed, onProtocol: OnProtocol) {
    this.#flow = flow;
    this.#onProtocol = onProtocol;
  }

  get isWholeProtocol(): boolean {
    return PROTOCOLS.some((protocol) => protocol.recognises(this.whole));
  }

  takeChunk(chunk: Uint8Array | string): void {
    this.#read(() => this.#parser?.push(chunk));
  }

  takeFrame(frame: string): void {
    this.#read(() => this.#takeEvent(parseEvent(frame)));
  }

  takeEnd(): void {
    this.#read(() => {
      this.#parser?.end();
      this.#reader?.ended?.();
    });
  }

  /** Reads a response that was one JSON value, if it is a protocol's. */
  readWhole(): void {
    const { whole } = this;
    this.whole = undefined;
    if (whole === undefined) return;
    this.#readEvent(whole);
    this.#reader?.ended?.();
  }

  /** Looks for another call in the events that follow. */
  restart(): void {
    this.#reader = undefined;
    this.#events = 0;
  }

  stop(): void {
    this.#parser = undefined;
    this.#reader = undefined;
  }

  #read(step: () => void): void {
    if (!this.#parser) return;
    try {
      step();
      const { isSocket, receivedBytes } = this.#flow;
      const hasSniffedEnough = this.#events >= SNIFF.events || (!isSocket && receivedBytes > SNIFF.bytes);
      if (hasSniffedEnough && !this.#reader) this.stop();
    } catch (error) {
      this.isOverLimit = error instanceof LimitError;
      this.stop();
    }
  }

  #takeEvent(event: unknown): void {
    const flow = this.#flow;
    this.#events += 1;
    if (this.#events <= SNIFF.events) addKeys(this.keys, event);
    // A title is often made by such a call, so it must not end the turn before the rest of the traffic is known.
    if (this.#events === 1 && (flow.hasErrorStatus || flow.head?.contentType === 'application/json')) {
      this.whole = event;
      return;
    }
    if (flow.hasErrorStatus) return;
    const { whole } = this;
    this.whole = undefined;
    // A history may list earlier replies in a protocol's own form.
    if (flow.isDocument) return;
    if (whole !== undefined) this.#readEvent(whole);
    this.#readEvent(event);
  }

  #readEvent(event: unknown): void {
    if (!this.#reader) {
      const protocol = PROTOCOLS.find((candidate) => candidate.recognises(event));
      this.hasProtocol ||= protocol !== undefined;
      this.#reader = protocol && this.#onProtocol(protocol);
    }
    this.#reader?.event(event);
  }
}
