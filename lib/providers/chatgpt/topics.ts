import { sse } from '../../wire/sse';
import { BoundedMap, BoundedSet, MAX_LIVE_TURNS } from '../shared/bounded';
import { textAt } from '../shared/json';
import type { Connection, TurnHandle } from '../types';
import type { LiveTurn } from './live-turn';
import { TurnStream } from './stream';
import type { Turns } from './turns';

const TURN_TOPIC = /^conversation-turn-(.+)$/;
const MAX_ITEMS = 4096;
/** The page unsubscribes after 5 s with no first message, or 30 s of silence. An earlier unsubscribe is the user's. */
const FIRST_TIMEOUT_MS = 4500;
const IDLE_TIMEOUT_MS = 28_000;

interface Topic {
  stream: TurnStream;
  seenItems: BoundedSet<string>;
  socket: Connection;
  timesOutAt: number;
}

/** The socket topics that carry handed-off turns. Kept per page, since a topic may move to another socket. */
export class Topics {
  readonly #turns: Turns;
  readonly #topics = new BoundedMap<string, Topic>(MAX_LIVE_TURNS, {
    isLive: ({ stream }) => !stream.live.outcome,
    onOverflow: (topic) => handleOf(topic).broke('over_limit'),
  });

  constructor(turns: Turns) {
    this.#turns = turns;
  }

  subscribed(socket: Connection, topicId: string): void {
    const topic = this.#attach(socket, topicId, undefined);
    if (!topic) return;
    topic.timesOutAt = Date.now() + FIRST_TIMEOUT_MS;
    this.#reopen(topic);
  }

  unsubscribed(socket: Connection, topicId: string): void {
    const topic = this.#topics.get(topicId);
    if (topic?.socket !== socket) return;
    if (Date.now() < topic.timesOutAt) topic.stream.aborted();
    this.#detach(topic);
  }

  received(socket: Connection, topicId: string, item: unknown): void {
    const type = textAt(item, 'type');
    const topic =
      type === 'done' ? this.#topics.get(topicId) : this.#attach(socket, topicId, textAt(item, 'conversation_id'));
    if (!topic) return;
    topic.timesOutAt = Date.now() + IDLE_TIMEOUT_MS;
    if (type === 'stream-item') this.#read(topic, item);
    else if (type === 'done') this.#detach(topic);
    else if (type !== 'heartbeat') socket.unrecognised(item);
  }

  socketClosed(socket: Connection): void {
    for (const topic of this.#topics.values()) if (topic.socket === socket) topic.stream.close();
  }

  #read({ stream, seenItems }: Topic, item: unknown): void {
    const id = textAt(item, 'stream_item_id');
    if (id !== undefined && seenItems.has(id)) return;
    if (id !== undefined) seenItems.add(id);
    const events = sse((event) => stream.read(event.data));
    events.push(textAt(item, 'encoded_item') ?? '');
    events.end();
  }

  #attach(socket: Connection, topicId: string, conversationId: string | undefined): Topic | undefined {
    const known = this.#topics.get(topicId);
    if (known?.socket === socket) return known;
    const topic = known ?? this.#create(socket, topicId, conversationId);
    if (!topic) return undefined;
    if (known) {
      handleOf(topic).release();
      topic.socket = socket;
      topic.stream.moveTo(socket);
    }
    this.#reopen(topic);
    return topic;
  }

  #reopen(topic: Topic): void {
    const { live } = topic.stream;
    if (live.outcome) return;
    topic.stream.open();
    handleOf(topic).busy(live.transcript.size === 0 ? 'thinking' : undefined);
  }

  #create(socket: Connection, topicId: string, conversationId: string | undefined): Topic | undefined {
    const exchangeId = TURN_TOPIC.exec(topicId)?.[1] ?? topicId;
    const live = this.#turns.findByExchange(exchangeId) ?? (conversationId && this.#turnFor(conversationId));
    if (!live) return undefined;
    live.handle.alias(exchangeId);
    const stream = new TurnStream(this.#turns, live, socket);
    const topic = { stream, seenItems: new BoundedSet<string>(MAX_ITEMS), socket, timesOutAt: 0 };
    this.#topics.set(topicId, topic);
    return topic;
  }

  /** An unknown topic may belong to an old turn, so it never joins a turn that already has an id. */
  #turnFor(conversationId: string): LiveTurn {
    const turns = this.#turns;
    const hasId = turns.open(conversationId)?.handle.ids.length;
    return hasId ? turns.create(turns.page.turn(conversationId)) : turns.join(conversationId);
  }

  #detach(topic: Topic): void {
    const { stream } = topic;
    const wasOpen = stream.isOpen;
    stream.close();
    if (wasOpen && stream.live.isDisconnected) handleOf(topic).broke('closed');
    handleOf(topic).release();
    if (stream.live.outcome) topic.seenItems.clear();
  }
}

function handleOf({ stream, socket }: Topic): TurnHandle {
  return stream.live.handle.via(socket);
}
