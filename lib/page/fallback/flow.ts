/** One request or socket that followed a send: its sizes and times, and its first events, which may be a protocol's. */
import type { OutlineEntry } from '../../messages/signals';
import { PROTOCOLS } from '../../providers/generic/protocols';
import type { Closure, Protocol, ProtocolReader, ResponseHead } from '../../providers/types';
import { anyEvents, parseEvent } from '../../wire/any-events';
import { parseJson } from '../../wire/json';
import { LimitError } from '../../wire/limits';
import type { Sink } from '../../wire/sink';
import { toText } from '../../wire/text';
import { addKeys, outlineHost, outlineKeys, outlinePath, outlineType } from './outline';
import { FrameTicks, isSameSize, MAX_KEEP_ALIVE_SIZE, MIN_GAP_MS } from './ticks';

/** A protocol shows itself in its first events. Past these, only sizes and times are looked at. */
const SNIFF = { events: 64, bytes: 1024 * 1024 };
/** A body of no stream's type is a stream if it comes in this many pieces over this long. */
const STREAM = { chunks: 3, spanMs: 250, frameGapMs: 3000 };
const STREAM_TYPE = /stream|ndjson|jsonl|connect\+|grpc/;
/** A GET of one of these loads a history or a page, however slowly. `x-component` is React's. */
const DOCUMENT_TYPE = /^application\/json$|html|x-component/;

/** These stand in for the method of a socket, and of a response that was open before the send and is treated as one. */
export const SOCKET = 'WS';
export const CHANNEL = 'STREAM';

export function isStreamType(contentType = ''): boolean {
  return STREAM_TYPE.test(contentType) && contentType !== 'application/octet-stream';
}

/** Starts to read a call of a model. Undefined when the call is no part of the turn. */
type OnProtocol = (protocol: Protocol) => ProtocolReader | undefined;

export class Flow {
  readonly startedAt = Date.now();
  /** It would have happened without the send, unless it turns out to be a stream. */
  isBackground = false;
  /** It is one of a series of requests to its address, so its staying open says nothing. */
  isPoll = false;
  /** It opens again a stream that was open before the send, so like a socket it does not close with the reply. */
  isReconnect = false;
  /** Nothing has streamed in the turn, so one large frame may be the whole reply. */
  mayBringReply = false;
  /** The size of the last response from its address. */
  previousBytes: number | undefined;
  /** A poll in the background still counts if its answer's size changes by more than this. */
  toleratedChange = Number.POSITIVE_INFINITY;
  receivedBytes = 0;
  head: ResponseHead | undefined;
  closure: Closure | undefined;
  /** When it last received anything, or closed. */
  activeAt = this.startedAt;
  sentBytes = 0;
  /** The request's JSON. */
  request: unknown;
  /** The first event of a JSON response: an error, or a reply that was not streamed. Taken by whoever reads it. */
  whole: unknown;
  isOverLimit = false;
  /** One of its events was a standard protocol's. */
  hasProtocol = false;
  /** Its call of a model has ended, so it may close in any way. */
  hasResult = false;
  readonly #onProtocol: OnProtocol;
  readonly #requestKeys = new Set<string>();
  readonly #keys = new Set<string>();
  #parser: Sink | undefined = anyEvents((event) => this.#takeEvent(event));
  #reader: ProtocolReader | undefined;
  #events = 0;
  #chunks = 0;
  #recentFrames = 0;
  #hasSocketStreamed = false;
  #lastLargeSize = 0;
  #firstChunkAt = 0;
  #lastPieceAt = 0;
  #isSpread = false;
  readonly #keepAlives = new FrameTicks();
  #isKeepingAlive = false;
  #hasHadRun = false;

  constructor(
    readonly method: string,
    readonly url: URL,
    onProtocol: OnProtocol,
  ) {
    this.#onProtocol = onProtocol;
  }

  get endpoint(): string {
    return endpointOf(this.method, this.url);
  }

  get isSocket(): boolean {
    return this.method === SOCKET || this.method === CHANNEL;
  }

  /** It may have carried the prompt. */
  get isWrite(): boolean {
    return this.isSocket ? this.sentBytes > 0 : this.method !== 'GET' && this.method !== 'HEAD';
  }

  get hasErrorStatus(): boolean {
    return (this.head?.status ?? 0) >= 400;
  }

  /** It arrives as a reply does. */
  get isStream(): boolean {
    if (this.isSocket) return this.#recentFrames >= STREAM.chunks;
    if (this.hasErrorStatus || this.#isDocument) return false;
    return this.#isSpread || (isStreamType(this.head?.contentType) && this.#chunks > 0);
  }

  /** Unlike `isStream`, this holds for a socket also after the turn went quiet. */
  get hasStreamed(): boolean {
    return this.isStream || this.#hasSocketStreamed;
  }

  /** From its start to its last piece. Zero unless it came piece by piece. */
  get streamedMs(): number {
    return this.isStream && this.#isSpread ? this.activeAt - this.startedAt : 0;
  }

  /** Its last piece was no keep-alive, and no poll's answer of the same size as before. */
  get hasNews(): boolean {
    if (this.isSocket || this.isStream) return !this.#isKeepingAlive;
    return this.previousBytes === undefined || this.change > 0;
  }

  /** By how much its whole answer differs in size from the last from its address. */
  get change(): number {
    return this.closure === 'ended' ? Math.abs(this.receivedBytes - (this.previousBytes ?? this.receivedBytes)) : 0;
  }

  get #isDocument(): boolean {
    return !this.isSocket && !this.isWrite && DOCUMENT_TYPE.test(this.head?.contentType ?? '');
  }

  /** It was answered with one JSON value, which has not been read yet. */
  get hasWholeReply(): boolean {
    return this.closure === 'ended' && !this.hasErrorStatus && this.whole !== undefined;
  }

  get isWholeProtocol(): boolean {
    return PROTOCOLS.some((protocol) => protocol.recognises(this.whole));
  }

  get counts(): boolean {
    if (!this.isBackground || this.change > this.toleratedChange) return true;
    if (!this.isStream || this.isSocket) return this.isStream;
    // A subscription begins with a small greeting, and a reconnect with a snapshot.
    return this.#hasHadRun || (!this.isReconnect && (this.isWrite || this.#lastLargeSize > 0));
  }

  takeRequest(body: Uint8Array | string | null): void {
    this.sentBytes += body?.length ?? 0;
    this.activeAt = Date.now();
    this.request = parseJson(toText(body ?? ''));
    addKeys(this.#requestKeys, this.request);
  }

  takeChunk(chunk: Uint8Array | string): void {
    this.#hasHadRun ||= this.#chunks + 1 >= STREAM.chunks && Date.now() - this.activeAt < MIN_GAP_MS;
    if (chunk.length > MAX_KEEP_ALIVE_SIZE) this.#lastLargeSize = chunk.length;
    this.#isKeepingAlive = this.#keepAlives.isTick(chunk.length, true);
    if (!this.#isKeepingAlive || !this.isReconnect) this.#count(chunk.length);
    this.#read(() => this.#parser?.push(chunk));
  }

  takeFrame(frame: Uint8Array | string): void {
    const isLone = Date.now() - this.#lastPieceAt > STREAM.frameGapMs;
    const isLarge = frame.length > MAX_KEEP_ALIVE_SIZE;
    // Small keep-alives do not get this far. A large one may as well be a job's status, so it still holds the turn open.
    this.#isKeepingAlive = isLone && isLarge && isSameSize(frame.length, this.#lastLargeSize);
    if (isLarge) this.#lastLargeSize = isLone ? frame.length : 0;
    if (!this.counts && isLone) this.#recentFrames = 0;
    const goesOn = isLarge && !this.#isKeepingAlive && (this.#hasSocketStreamed || this.mayBringReply);
    this.#recentFrames += goesOn ? STREAM.chunks : 1;
    this.#hasSocketStreamed ||= this.isStream;
    this.#count(frame.length);
    if (typeof frame === 'string') this.#read(() => this.#takeEvent(parseEvent(frame)));
  }

  /** The turn went quiet. A small frame may be a late keep-alive, so a socket needs a large one, or several, to count again. */
  rest(mayBringReply: boolean): void {
    this.mayBringReply = mayBringReply;
    this.isBackground ||= this.closure === undefined;
    this.#recentFrames = 0;
  }

  /** A socket carries one call after another. */
  endCall(): void {
    this.hasResult = !this.isSocket;
    if (!this.isSocket) return;
    this.#reader = undefined;
    this.#events = 0;
  }

  close(how: Closure): void {
    if (how === 'ended' && !this.isSocket) {
      this.#read(() => {
        this.#parser?.end();
        this.#reader?.ended?.();
      });
    }
    this.closure = how;
    this.#isKeepingAlive = false;
    this.activeAt = Date.now();
    this.stopReading();
  }

  /** Reads a response that was one JSON value, if it is a protocol's. */
  readWhole(): void {
    const { whole } = this;
    this.whole = undefined;
    if (whole === undefined) return;
    this.#readEvent(whole);
    this.#reader?.ended?.();
  }

  outline(sentAt: number, names: string[]): OutlineEntry {
    return {
      method: /^[A-Z]{2,7}$/.test(this.method) ? this.method : '*',
      host: outlineHost(this.url),
      path: outlinePath(this.url, names),
      status: this.head?.status,
      type: outlineType(this.head?.contentType),
      sentBytes: this.sentBytes,
      receivedBytes: this.receivedBytes,
      chunks: this.#chunks,
      startMs: Math.max(0, this.startedAt - sentAt),
      endMs: this.closure && Math.max(0, this.activeAt - sentAt),
      closed: this.closure,
      requestKeys: outlineKeys(this.#requestKeys, names),
      keys: outlineKeys(this.#keys, names),
    };
  }

  #count(size: number): void {
    this.activeAt = Date.now();
    this.receivedBytes += size;
    this.#chunks += 1;
    this.#lastPieceAt = this.activeAt;
    this.#firstChunkAt ||= this.activeAt;
    this.#isSpread ||= this.#chunks >= STREAM.chunks && this.activeAt - this.#firstChunkAt >= STREAM.spanMs;
  }

  #read(step: () => void): void {
    if (!this.#parser) return;
    try {
      step();
      const hasSniffedEnough = this.#events >= SNIFF.events || (!this.isSocket && this.receivedBytes > SNIFF.bytes);
      if (hasSniffedEnough && !this.#reader) this.stopReading();
    } catch (error) {
      this.isOverLimit = error instanceof LimitError;
      this.stopReading();
    }
  }

  stopReading(): void {
    this.#parser = undefined;
    this.#reader = undefined;
  }

  #takeEvent(event: unknown): void {
    this.#events += 1;
    if (this.#events <= SNIFF.events) addKeys(this.#keys, event);
    // A title is often made by such a call, so it must not end the turn before the rest of the traffic is known.
    if (this.#events === 1 && (this.hasErrorStatus || this.head?.contentType === 'application/json')) {
      this.whole = event;
      return;
    }
    if (this.hasErrorStatus) return;
    const { whole } = this;
    this.whole = undefined;
    // A history may list earlier replies in a protocol's own form.
    if (this.#isDocument) return;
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

export function endpointOf(method: string, { origin, pathname }: URL): string {
  return `${method} ${origin}${pathname}`;
}
