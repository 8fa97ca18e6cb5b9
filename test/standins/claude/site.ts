/** A stand-in for claude.ai's merged chat. The classic chat and Claude Code are played as scenarios. */
import { shellAsset } from '../chat/shell';
import { StandInChat } from '../chat/site';
import type { StandIn, StandInRequest, StandInResponse } from '../server';
import { decode, unframe } from './client/protobuf.js';
import { type Chat, ClaudeTurn } from './turn';
import * as wire from './wire/rpc';

const SHELL = { name: 'Claude', accent: '#b4502b', client: new URL('./client/', import.meta.url) };
const TITLE_LENGTH = 40;

export class ClaudeStandIn extends StandInChat<ClaudeTurn> implements StandIn {
  readonly hosts = ['claude.ai'];
  readonly url = 'https://claude.ai/new';
  private readonly chats = new Map<string, Chat>();

  async respond({ url, body }: StandInRequest, response: StandInResponse) {
    if (url.pathname.endsWith('/StreamTimeline')) return this.subscribe(body, response);
    if (url.pathname.endsWith('/PerformAction')) {
      response.writeHead(200, { 'content-type': 'application/proto' }).end();
      return this.perform(body);
    }
    const asset = await shellAsset(SHELL, this.options, url.pathname);
    response.writeHead(200, { 'content-type': asset.contentType }).end(asset.body);
  }

  private subscribe(body: Buffer, response: StandInResponse) {
    const { turns, streams } = this.chat(decode(unframe(body).frames[0]?.payload).text(1));
    if (turns.at(-1)?.isCut) return void response.writeHead(503).end();
    streams.add(response.writeHead(200, { 'content-type': 'application/connect+proto' }));
    response.once('close', () => streams.delete(response));
    const states = turns.map(({ state }) => state);
    response.write(
      wire.snapshot({
        ...(states.at(-1) ?? { chat: wire.chat('idle') }),
        messages: states.flatMap(({ messages }) => messages),
        blocks: states.flatMap(({ blocks }) => blocks),
      }),
    );
  }

  private perform(body: Buffer) {
    const action = decode(new Uint8Array(body));
    const chat = this.chat(action.message(1).text(2));
    if (action.has(2)) {
      const sent = action.message(2);
      chat.title ||= sent.text(3).slice(0, TITLE_LENGTH);
      chat.turns.push(new ClaudeTurn(chat, { promptId: sent.text(1), replyId: sent.text(2), prompt: sent.text(3) }));
    }
    const turn = chat.turns.at(-1);
    if (action.has(3)) turn?.stop();
    if (action.has(4)) turn?.resume(action.message(4).text(1));
    if (turn && (action.has(2) || action.has(4))) this.begin(turn);
  }

  private chat(id: string) {
    const chat = this.chats.get(id) ?? { id, title: '', turns: [], streams: new Set() };
    this.chats.set(id, chat);
    return chat;
  }
}
