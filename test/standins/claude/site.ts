/** A stand-in for claude.ai's chat, on either of its transports. */
import { randomUUID } from 'node:crypto';
import { shellAsset } from '../chat/shell';
import { type ChatOptions, StandInChat } from '../chat/site';
import type { StandIn, StandInRequest, StandInResponse } from '../server';
import { decode, unframe } from './client/protobuf.js';
import { RpcTurn, Timeline } from './rpc-turn';
import { askBlock, SseTurn, sendJson } from './sse-turn';
import type { ClaudeTurn, TurnRecord } from './turn';
import { completionStatus, history } from './wire/sse';

export type Transport = 'sse' | 'rpc';

interface Chat {
  id: string;
  title: string;
  turns: TurnRecord[];
  current?: ClaudeTurn;
  timeline: Timeline;
}

const SHELL = { name: 'Claude', accent: '#b4502b', client: new URL('./client/', import.meta.url) };
const CHAT_API = /\/chat_conversations\/([\w-]+)\/?(\w*)$/;
const TITLE_LENGTH = 40;

export class ClaudeStandIn extends StandInChat<ClaudeTurn> implements StandIn {
  readonly hosts = ['claude.ai'];
  readonly url = 'https://claude.ai/new';
  private readonly chats = new Map<string, Chat>();

  constructor(private readonly transport: Transport = 'sse') {
    super();
  }

  preload(messages: number) {
    const chat = this.chat(randomUUID());
    chat.title = 'A long chat';
    chat.turns = Array.from({ length: Math.ceil(messages / 2) }, (_, index) => ({
      promptId: randomUUID(),
      replyId: randomUUID(),
      sentText: `Question ${index + 1}`,
      reply: `Answer ${index + 1}`,
      stopReason: 'end_turn',
    }));
    return `https://claude.ai/chat/${chat.id}`;
  }

  async respond(request: StandInRequest, response: StandInResponse) {
    const path = request.url.pathname;
    const [, chatId, endpoint = ''] = CHAT_API.exec(path) ?? [];
    if (chatId) return this.serveClassic(this.chat(chatId), endpoint, request, response);
    if (path.endsWith('/PerformAction')) return this.perform(request, response);
    if (path.endsWith('/StreamTimeline')) {
      const chat = this.chat(decode(unframe(request.body).frames[0]?.payload).text(1));
      return chat.timeline.subscribe(response, chat.title, chat.turns);
    }
    const options: ChatOptions & { transport: Transport } = { ...this.options, transport: this.transport };
    const { contentType, body } = await shellAsset(SHELL, options, path);
    response.writeHead(200, { 'content-type': contentType }).end(body);
  }

  private async serveClassic(chat: Chat, endpoint: string, { url, body }: StandInRequest, response: StandInResponse) {
    const { current } = chat;
    if (endpoint === 'completion') {
      const { prompt, turn_message_uuids: ids } = JSON.parse(body.toString());
      const send = { threadId: chat.id, prompt, promptId: ids.human_message_uuid, replyId: ids.assistant_message_uuid };
      return this.start(chat, new SseTurn(send, response));
    }
    if (endpoint === 'completion_status') {
      if (url.searchParams.get('poll') === 'true' && current instanceof SseTurn) await current.untilOver();
      return sendJson(response, completionStatus(current?.over === false));
    }
    if (endpoint === 'stop_response') current?.stop();
    if (endpoint === 'tool_approval') this.resume(chat);
    const stored = () => chat.turns.map((turn) => ({ ...turn, blocks: turn.openAsk && [askBlock(turn.openAsk)] }));
    sendJson(response, endpoint ? {} : history(chat.id, chat.title, stored()));
  }

  private perform({ body }: StandInRequest, response: StandInResponse) {
    const action = decode(new Uint8Array(body));
    const chat = this.chat(action.message(1).text(2));
    if (action.has(2)) {
      const sent = action.message(2);
      const send = { threadId: chat.id, promptId: sent.text(1), replyId: sent.text(2), prompt: sent.text(3) };
      return this.start(chat, new RpcTurn(send, response, chat));
    }
    if (action.has(3)) chat.current?.stop();
    if (action.has(4)) this.resume(chat);
    response.writeHead(200, { 'content-type': 'application/proto' }).end();
  }

  private start(chat: Chat, turn: ClaudeTurn) {
    if (chat.current) chat.current.openAsk = undefined;
    chat.title ||= turn.prompt.slice(0, TITLE_LENGTH);
    chat.turns.push(turn);
    chat.current = turn;
    this.begin(turn);
  }

  private resume({ current }: Chat) {
    if (!current?.openAsk) return;
    current.resume();
    this.begin(current);
  }

  private chat(id: string) {
    const chat = this.chats.get(id) ?? { id, title: '', turns: [], timeline: new Timeline() };
    this.chats.set(id, chat);
    return chat;
  }
}
