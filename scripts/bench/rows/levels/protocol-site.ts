import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { shellAsset } from '../../../../test/standins/chat/shell';
import type { StandInRequest, StandInResponse } from '../../../../test/standins/server';
import type { BenchSite, BenchTurn } from '../../support/chat';

const SHELL = { name: 'Chat', accent: '#56606e', client: new URL('./client/', import.meta.url) };

function chunk(delta: object, finishReason: string | null = null): string {
  const choices = [{ index: 0, delta, finish_reason: finishReason }];
  return `data: ${JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion.chunk', model: 'm', choices })}\n\n`;
}

/** The forwarder knows only this one address and this one end marker. */
const FORWARDER = { path: '/next-api/f/conversation', end: ': message_stream_complete\n\n' };

/** The ChatGPT stand-in's page, rewritten to speak OpenAI's chat completions and to draw no markers. */
export class ProtocolSite implements BenchSite {
  readonly hosts = ['chatgpt.com'];
  private readonly turns = new EventEmitter();

  preload(messages: number): string {
    return `https://chatgpt.com/c/${randomUUID()}?messages=${messages}`;
  }

  async nextTurn(): Promise<BenchTurn> {
    const [response] = (await once(this.turns, 'turn')) as [StandInResponse];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return {
      text: (content) => void response.write(chunk({ content })),
      finish: () => void response.end(`${chunk({}, 'stop')}data: [DONE]\n\n${FORWARDER.end}`),
    };
  }

  async respond({ url }: StandInRequest, response: StandInResponse): Promise<void> {
    if (url.pathname === FORWARDER.path) return void this.turns.emit('turn', response);
    const asset = await shellAsset(
      SHELL,
      { language: 'en', renamedSelectors: true, unrecognisedWire: true },
      url.pathname,
    );
    response.writeHead(200, { 'content-type': asset.contentType }).end(asset.body);
  }
}
