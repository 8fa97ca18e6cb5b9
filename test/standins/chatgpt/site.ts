import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { shellAsset } from '../chat/shell';
import { StandInChat } from '../chat/site';
import type { StandIn, StandInRequest, StandInResponse } from '../server';
import { ChatGptTurn, type Conversation } from './turn';
import { historyBody, type Message, TurnWire } from './wire';

const SHELL = { name: 'ChatGPT', accent: '#0b7a5f', client: new URL('./client/', import.meta.url) };
/** The second base is the one that the real site does not have. */
const API_PATH = /^\/(?:backend-api|next-api)\/(.+)$/;
const TITLE_LENGTH = 48;

interface Send {
  conversation_id?: string;
  messages?: Message[];
}

function sendJson(response: StandInResponse, body: unknown, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** ChatGPT's newer client. Mount it on the stand-in server, and open `url`. */
export class ChatGptStandIn extends StandInChat<ChatGptTurn> implements StandIn {
  readonly hosts = ['chatgpt.com'];
  readonly url = 'https://chatgpt.com/';
  private readonly conversations = new Map<string, Conversation>();
  private readonly sockets = new Set<WebSocket>();

  /** Stores a finished thread of that many messages, and returns its address. */
  preload(messages: number) {
    const conversation = this.create('An earlier chat');
    for (let index = 0; index < messages; index += 2) {
      const wire = new TurnWire(conversation.id, randomUUID());
      conversation.messages.push(
        wire.prompt(`Question ${index / 2 + 1}`),
        wire.answer('An earlier answer. '.repeat(20)),
      );
    }
    return `${this.url}c/${conversation.id}`;
  }

  async respond({ url, body }: StandInRequest, response: StandInResponse) {
    const path = API_PATH.exec(url.pathname)?.[1];
    if (path) return this.answer(path, JSON.parse(body.toString() || '{}'), response);
    const asset = await shellAsset(SHELL, this.options, url.pathname);
    response.writeHead(200, { 'content-type': asset.contentType }).end(asset.body);
  }

  connect(socket: WebSocket) {
    this.sockets.add(socket);
    socket.once('close', () => this.sockets.delete(socket));
    socket.on('message', (frames) => {
      const [{ command }] = JSON.parse(frames.toString());
      if (command.type !== 'subscribe') return;
      for (const { turn } of this.conversations.values()) {
        if (turn?.wire.topic === command.topic_id) turn?.subscribe(socket);
      }
    });
  }

  private answer(path: string, body: Send, response: StandInResponse) {
    const [resource, id, detail] = path.split('/');
    const conversation = this.conversations.get(body.conversation_id ?? id ?? '');
    const turn = conversation?.turn?.over ? undefined : conversation?.turn;
    if (path === 'f/conversation') return this.start(conversation, body.messages?.[0], response);
    if (path === 'f/conversation/resume') {
      return turn ? turn.resume(response) : sendJson(response, { detail: { code: 'persisted_final_available' } }, 410);
    }
    if (detail === 'stream_status') return sendJson(response, { status: turn ? 'IS_STREAMING' : 'COMPLETE' });
    if (resource === 'conversations') {
      if (!conversation) return sendJson(response, { detail: { code: 'conversation_not_found' } }, 404);
      return sendJson(response, historyBody(conversation.title, conversation.messages));
    }
    if (path === 'stop_conversation') turn?.stop();
    // Drafts, read-aloud and the rest need no more than this.
    return sendJson(response, { status: 'ok' });
  }

  private create(title: string) {
    const conversation: Conversation = { id: randomUUID(), title: title.slice(0, TITLE_LENGTH), messages: [] };
    this.conversations.set(conversation.id, conversation);
    return conversation;
  }

  /** With no message it is a regenerate, which replaces the last reply. */
  private start(known: Conversation | undefined, sent: Message | undefined, response: StandInResponse) {
    const text = (message?: Message) => String(message?.content.parts?.[0] ?? '');
    const conversation = known ?? this.create(text(sent));
    const { messages } = conversation;
    if (sent) messages.push(sent);
    else messages.length = messages.findLastIndex(({ author }) => author.role === 'user') + 1;
    conversation.turn = new ChatGptTurn(conversation, text(messages.at(-1)), response, (frame) => {
      for (const socket of this.sockets) socket.send(JSON.stringify([frame]));
    });
    this.begin(conversation.turn);
  }
}
