import { parseJson } from '../../wire/json';
import { BoundedMap } from '../shared/bounded';
import { dig, isObject, type JsonObject, textAt } from '../shared/json';
import { failed, STOPPED } from '../shared/outcome';
import { type Patch, patchResolver } from '../shared/patches';
import type { Connection, TurnHandle } from '../types';
import { failureInStream } from './errors';
import type { LiveTurn } from './live-turn';
import { chatgpt } from './site';
import type { Entry } from './transcript';
import type { Turns } from './turns';

const PATCH_FORMAT = { firstOp: 'add', listOp: 'patch' };
const MAX_SLOTS = 256;

const BOOKKEEPING = new Set([
  'resume_conversation_token',
  'message_marker',
  'input_message',
  'server_ste_metadata',
  'url_moderation',
  'beacon_ui_response',
  'ads',
  'heartbeat',
  'streaming_parent_patch',
  'user_signal_metadata',
]);

/** Reads a turn's events from a response body, or from a socket topic, which may outlive its socket. */
export class TurnStream {
  readonly #turns: Turns;
  #connection: Connection;
  #turn: TurnHandle;
  readonly #slots = new BoundedMap<unknown, Entry>(MAX_SLOTS);
  readonly #resolve = patchResolver(PATCH_FORMAT, (patch) => this.#apply(patch));
  #slot: unknown = 0;
  #hasSnapshots = false;

  constructor(
    turns: Turns,
    readonly live: LiveTurn,
    connection: Connection,
  ) {
    this.#turns = turns;
    this.#connection = connection;
    this.#turn = this.live.handle.via(connection);
  }

  /** True until the stream has reported its end or closed. */
  get isOpen(): boolean {
    return this.live.streams.has(this);
  }

  open(): void {
    this.live.streams.add(this);
  }

  close(): void {
    this.live.streams.delete(this);
  }

  moveTo(connection: Connection): void {
    this.#connection = connection;
    this.#turn = this.live.handle.via(connection);
  }

  /**
   * The page aborted the stream. On a new chat's provisional address, Stop sends no request and only aborts.
   */
  aborted(): void {
    const isStop =
      this.isOpen &&
      !this.live.outcome &&
      this.live.send?.newChat === true &&
      (this.#turn.threadId === null || chatgpt.locate(this.#turns.page.url()).provisional === true);
    if (isStop) this.live.finish(this.#turn, STOPPED);
  }

  /** Takes the `data` of one server-sent event. */
  read(data: string): void {
    if (data.trim() === '[DONE]') {
      // Only the oldest format has no end event of its own.
      if (this.#hasSnapshots && this.isOpen) this.#streamEnded();
      return;
    }
    const event = parseJson(data);
    if (isObject(event)) this.#dispatch(event);
    else if (event !== 'v1' && data.trim() !== 'v1') this.#connection.unrecognised(event);
  }

  #dispatch(event: JsonObject): void {
    if (this.#readEnvelope(event)) return;
    if (typeof event.type === 'string') this.#readTyped(event.type, event);
    else if (isObject(event.message)) {
      this.#hasSnapshots = true;
      this.live.put(this.#turn, event.message);
    } else {
      this.#slot = event.c ?? this.#slot;
      if (!this.#resolve(event)) this.#connection.unrecognised(event);
    }
  }

  /** Any event, and any added message, may name the conversation or carry an error. True for an error. */
  #readEnvelope(envelope: JsonObject): boolean {
    const conversationId = textAt(envelope, 'conversation_id');
    if (conversationId && this.live.send && conversationId !== this.#turn.threadId) {
      this.#turn.identify(conversationId);
      this.#turns.track(conversationId, this.live);
    }
    if (envelope.error) this.live.finish(this.#turn, failureInStream(envelope));
    return Boolean(envelope.error);
  }

  #readTyped(type: string, event: JsonObject): void {
    const { live } = this;
    const turn = this.#turn;
    switch (type) {
      case 'message_stream_complete':
        this.#streamEnded();
        break;
      case 'main_stream_complete':
        if (!event.alternate_response_expected && live.status.kind === 'completed') this.#streamEnded();
        break;
      case 'stream_handoff':
        this.#handOff(textAt(event, 'turn_exchange_id'));
        break;
      case 'conversation_async_status':
        live.asyncStatusChanged(turn, event.async_status);
        break;
      case 'moderation':
        if (isBlocked(event)) live.finish(turn, failed('policy'));
        break;
      case 'safety_review_update':
        if (event.active && !live.outcome && turn.ids.length > 0) turn.busy('thinking');
        break;
      case 'title_generation':
        turn.describe({ title: textAt(event, 'title') });
        break;
      case 'conversation_detail_metadata':
        live.noteLimits(turn, event);
        break;
      default:
        if (!BOOKKEEPING.has(type)) this.#connection.unrecognised(event);
    }
  }

  #streamEnded(): void {
    this.close();
    this.live.streamEnded(this.#turn);
  }

  #handOff(exchangeId: string | undefined): void {
    // A topic that replays the turn repeats the event that led to it.
    if (this.#connection.url.protocol.startsWith('ws')) return;
    this.close();
    this.#turn.alias(exchangeId);
    if (this.live.send) this.#turn.handOff('topic', 'thinking');
    else if (exchangeId) this.#turn.busy('thinking');
    this.#turn.release();
  }

  #apply(patch: Patch): void {
    const { path, value } = patch;
    if (path === '' && isObject(value)) {
      if (isObject(value.message)) this.#slots.set(this.#slot, this.live.put(this.#turn, value.message));
      this.#readEnvelope(value);
    } else if (path === '/error') this.#readEnvelope({ error: value });
    else if (path.startsWith('/message')) this.#edit(patch);
    // A stream that is joined mid-message has no path to inherit.
    else if (path === '' && typeof value === 'string') this.#edit({ path: '/message/content/', op: 'append', value });
  }

  #edit(patch: Patch): void {
    this.live.patch(this.#turn, this.#slots.get(this.#slot) ?? this.live.transcript.current(), patch);
  }
}

function isBlocked(event: JsonObject): boolean {
  return ['blocked', 'should_disable_conversation'].some((flag) => dig(event, 'moderation_response', flag) === true);
}
