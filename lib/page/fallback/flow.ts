/** One request or socket that followed a send, and whether it counts as that send's. */
import type { OutlineEntry } from '../../messages/signals';
import type { Closure, ResponseHead } from '../../providers/types';
import { parseJson } from '../../wire/json';
import { toText } from '../../wire/text';
import { addKeys, outlineHost, outlineKeys, outlinePath, outlineType } from './outline';
import { Pace } from './pace';
import { type OnProtocol, Sniffer } from './sniffer';

const STREAM_TYPE = /stream|ndjson|jsonl|connect\+|grpc/;
/** A GET of one of these loads a history or a page, however slowly. `x-component` is React's. */
const DOCUMENT_TYPE = /^application\/json$|html|x-component/;

/** These stand in for the method of a socket, and of a response that was open before the send and is treated as one. */
export const SOCKET = 'WS';
export const CHANNEL = 'STREAM';

export function isStreamType(contentType = ''): boolean {
  return STREAM_TYPE.test(contentType) && contentType !== 'application/octet-stream';
}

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
  head: ResponseHead | undefined;
  closure: Closure | undefined;
  /** When it last received anything, or closed. */
  activeAt = this.startedAt;
  sentBytes = 0;
  /** The request's JSON. */
  request: unknown;
  /** Its call of a model has ended, so it may close in any way. */
  hasResult = false;
  readonly sniffer: Sniffer;
  readonly #pace = new Pace();
  readonly #requestKeys = new Set<string>();

  constructor(
    readonly method: string,
    readonly url: URL,
    onProtocol: OnProtocol,
  ) {
    this.sniffer = new Sniffer(this, onProtocol);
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

  get receivedBytes(): number {
    return this.#pace.bytes;
  }

  get hasErrorStatus(): boolean {
    return (this.head?.status ?? 0) >= 400;
  }

  /** It arrives as a reply does. */
  get isStream(): boolean {
    if (this.isSocket) return this.#pace.areFramesStreaming;
    if (this.hasErrorStatus || this.isDocument) return false;
    return this.#pace.isSpread || (isStreamType(this.head?.contentType) && this.#pace.pieces > 0);
  }

  /** Unlike `isStream`, this holds for a socket also after the turn went quiet. */
  get hasStreamed(): boolean {
    return this.isStream || this.#pace.haveFramesStreamed;
  }

  /** From its start to its last piece. Zero unless it came piece by piece. */
  get streamedMs(): number {
    return this.isStream && this.#pace.isSpread ? this.activeAt - this.startedAt : 0;
  }

  /** Its last piece was no keep-alive, and no poll's answer of the same size as before. */
  get hasNews(): boolean {
    if (this.isSocket || this.isStream) return this.closure !== undefined || !this.#pace.isKeepingAlive;
    return this.previousBytes === undefined || this.change > 0;
  }

  /** By how much its whole answer differs in size from the last from its address. */
  get change(): number {
    return this.closure === 'ended' ? Math.abs(this.receivedBytes - (this.previousBytes ?? this.receivedBytes)) : 0;
  }

  get isDocument(): boolean {
    return !this.isSocket && !this.isWrite && DOCUMENT_TYPE.test(this.head?.contentType ?? '');
  }

  /** It was answered with one JSON value, which has not been read yet. */
  get hasWholeReply(): boolean {
    return this.closure === 'ended' && !this.hasErrorStatus && this.sniffer.whole !== undefined;
  }

  get counts(): boolean {
    if (!this.isBackground || this.change > this.toleratedChange) return true;
    if (!this.isStream || this.isSocket) return this.isStream;
    // A subscription begins with a small greeting, and a reconnect with a snapshot.
    return this.#pace.hasHadRun || (!this.isReconnect && (this.isWrite || this.#pace.hasHadLargePiece));
  }

  takeRequest(body: Uint8Array | string | null): void {
    this.sentBytes += body?.length ?? 0;
    this.activeAt = Date.now();
    this.request = parseJson(toText(body ?? ''));
    addKeys(this.#requestKeys, this.request);
  }

  takeChunk(chunk: Uint8Array | string): void {
    if (this.#pace.takeChunk(chunk.length, this)) this.activeAt = Date.now();
    this.sniffer.takeChunk(chunk);
  }

  takeFrame(frame: Uint8Array | string): void {
    this.#pace.takeFrame(frame.length, this);
    this.activeAt = Date.now();
    if (typeof frame === 'string') this.sniffer.takeFrame(frame);
  }

  /** The turn went quiet. */
  rest(mayBringReply: boolean): void {
    this.mayBringReply = mayBringReply;
    this.isBackground ||= this.closure === undefined;
    this.#pace.rest();
  }

  /** A socket carries one call after another. */
  endCall(): void {
    this.hasResult = !this.isSocket;
    if (this.isSocket) this.sniffer.restart();
  }

  close(how: Closure): void {
    if (how === 'ended' && !this.isSocket) this.sniffer.takeEnd();
    this.closure = how;
    this.activeAt = Date.now();
    this.sniffer.stop();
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
      chunks: this.#pace.pieces,
      startMs: Math.max(0, this.startedAt - sentAt),
      endMs: this.closure && Math.max(0, this.activeAt - sentAt),
      closed: this.closure,
      requestKeys: outlineKeys(this.#requestKeys, names),
      keys: outlineKeys(this.sniffer.keys, names),
    };
  }
}

export function endpointOf(method: string, { origin, pathname }: URL): string {
  return `${method} ${origin}${pathname}`;
}
