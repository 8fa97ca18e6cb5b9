import { sse } from '../../wire/sse';
import { BoundedMap, BoundedSet } from '../shared/bounded';
import { textAt } from '../shared/json';
import type { Connection, TurnHandle } from '../types';
import type { LiveTurn } from './live-turn';
import { TurnStream } from './stream';
import type { Turns } from './turns';

const TURN_TOPIC = /^conversation-turn-(.+)$/;
const MAX_TOPICS = 16;
const MAX_ITEMS = 4096;
/** The page leaves a topic that says nothing for 5 s at first, or for 30 s later. Sooner than that, the user did. */
const FIRST_TIMEOUT_MS = 4500;
const IDLE_TIMEOUT_MS = 28_000;

interface Topic {
  stream: TurnStream;
  seenItems: BoundedSet<string>;
  socket: Connection;
  turn: TurnHandle;
  timesOutAt: number;
}

/** The socket topics that carry handed-off turns. They are the page's, since one may move to another socket. */
export class Topics {
  private readonly topics = new BoundedMap<string, Topic>(MAX_TOPICS);

  constructor(private readonly turns: Turns) {}

  subscribed(socket: Connection, topicId: string): void {
    const topic = this.attach(socket, topicId, undefined);
    if (!topic) return;
    topic.timesOutAt = Date.now() + FIRST_TIMEOUT_MS;
    this.reopen(topic);
  }

  unsubscribed(socket: Connection, topicId: string): void {
    const topic = this.topics.get(topicId);
    if (topic?.socket !== socket) return;
    if (Date.now() < topic.timesOutAt) topic.stream.dropped();
    this.detach(topic);
  }

  received(socket: Connection, topicId: string, item: unknown): void {
    const type = textAt(item, 'type');
    const topic =
      type === 'done' ? this.topics.get(topicId) : this.attach(socket, topicId, textAt(item, 'conversation_id'));
    if (!topic) return;
    topic.timesOutAt = Date.now() + IDLE_TIMEOUT_MS;
    if (type === 'stream-item') this.read(topic, item);
    else if (type === 'done') this.detach(topic);
    else if (type !== 'heartbeat') socket.unrecognised(item);
  }

  socketClosed(socket: Connection): void {
    for (const topic of this.topics.values()) if (topic.socket === socket) topic.stream.close();
  }

  private read({ stream, seenItems }: Topic, item: unknown): void {
    const id = textAt(item, 'stream_item_id');
    if (id !== undefined && seenItems.has(id)) return;
    if (id !== undefined) seenItems.add(id);
    const events = sse((event) => stream.read(event.data));
    events.push(textAt(item, 'encoded_item') ?? '');
    events.end();
  }

  private attach(socket: Connection, topicId: string, conversationId: string | undefined): Topic | undefined {
    const known = this.topics.get(topicId);
    if (known?.socket === socket) return known;
    const topic = known ?? this.create(socket, topicId, conversationId);
    if (!topic) return undefined;
    const { stream } = topic;
    if (known) {
      topic.turn.release();
      topic.socket = socket;
      topic.turn = stream.live.handleOn(socket, topic.turn.threadId ?? undefined);
      stream.moveTo(socket, topic.turn);
    }
    this.reopen(topic);
    return topic;
  }

  private reopen({ stream, turn }: Topic): void {
    if (stream.live.end) return;
    stream.open();
    turn.busy(stream.live.transcript.extent === 0 ? 'thinking' : undefined);
  }

  private create(socket: Connection, topicId: string, namedConversation: string | undefined): Topic | undefined {
    const exchangeId = TURN_TOPIC.exec(topicId)?.[1] ?? topicId;
    const [conversationId = namedConversation, named] = this.turns.named(exchangeId) ?? [];
    if (!conversationId) return undefined;
    const live = named ?? this.turnFor(conversationId);
    const turn = live.handleOn(socket, conversationId);
    live.alias(turn, exchangeId);
    const stream = new TurnStream(this.turns, live, socket, turn);
    const topic = { stream, seenItems: new BoundedSet<string>(MAX_ITEMS), socket, turn, timesOutAt: 0 };
    this.topics.set(topicId, topic);
    return topic;
  }

  /** A topic that no known turn names may be an old one's, so it never joins a turn that has a name of its own. */
  private turnFor(conversationId: string): LiveTurn {
    return this.turns.open(conversationId)?.ids.size ? this.turns.create() : this.turns.join(conversationId);
  }

  private detach({ stream, turn }: Topic): void {
    const wasOpen = stream.isOpen;
    stream.close();
    if (wasOpen && stream.live.isAdrift) turn.broke('closed');
    turn.release();
  }
}
