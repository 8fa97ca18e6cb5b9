/** An OpenAI-compatible model that tests play by hand: each call waits until the test answers it. */
import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { SECRET } from '../../support/scenario';
import { listenOnLoopback } from './program';

/** The title that the model gives every chat. */
export const TITLE = 'A scripted chat';

export const MODELS = ['first-model', 'second-model'];

const TITLE_REQUEST = /title generator|generate a .*title|you name conversations/i;

export type Tool = [name: string, input: object];

interface Message {
  role: string;
  content?: unknown;
}

export class ModelCall {
  readonly #response: ServerResponse;

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  say(content = 'Some words.'): this {
    return this.#chunk({ content: `${content} ${SECRET} ` });
  }

  think(): this {
    return this.#chunk({ reasoning_content: SECRET });
  }

  /** A whole answer, or the rest of one. */
  finish(content = 'Done.'): void {
    this.say(content).end('stop');
  }

  giveTitle(): void {
    this.#chunk({ content: TITLE }).end('stop');
  }

  /** Answers a call that asked for no stream, with this value as its text. */
  answerWith(value: object): void {
    const message = { role: 'assistant', content: JSON.stringify(value) };
    sendJson(this.#response, { choices: [{ index: 0, message, finish_reason: 'stop' }] });
  }

  useTools(...tools: Tool[]): void {
    this.callTools(...tools).end('tool_calls');
  }

  callTools(...tools: Tool[]): this {
    const calls = tools.map(([name, input], index) => ({
      index,
      id: `call_${randomUUID()}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
    return this.#chunk({ tool_calls: calls });
  }

  refuse(status: number, headers: Record<string, string> = {}, message = SECRET): void {
    this.#response.writeHead(status, { 'content-type': 'application/json', ...headers });
    this.#response.end(JSON.stringify({ error: { code: status, message } }));
  }

  failMidway(): void {
    this.#send({ error: { code: 500, message: SECRET, type: 'server_error' } });
    this.#response.end();
  }

  /** Closes the stream cleanly, with no finish. */
  cut(): void {
    this.#response.end();
  }

  reset(): void {
    this.#response.destroy();
  }

  end(reason: string): void {
    this.#chunk({}, reason);
    this.#response.end('data: [DONE]\n\n');
  }

  #chunk(delta: object, reason: string | null = null): this {
    const choices = [{ index: 0, delta, finish_reason: reason }];
    this.#send({ id: 'chatcmpl-scripted', object: 'chat.completion.chunk', model: 'scripted', choices });
    return this;
  }

  #send(event: object): void {
    if (!this.#response.headersSent) this.#response.writeHead(200, { 'content-type': 'text/event-stream' });
    this.#response.write(`data: ${JSON.stringify(event)}\n\n`);
  }
}

interface WaitingCall {
  prompt: string;
  call: ModelCall;
}

export class ScriptedModel {
  origin = '';
  /** How many titles it has been asked for. */
  titles = 0;
  #waiting: WaitingCall[] = [];
  readonly #server = createServer((incoming, response) => {
    this.#serve(incoming, response).catch(() => response.destroy());
  });

  /** With `upstream`, it stands in front of that server, and takes over only its chat completions. */
  readonly #upstream: string | undefined;

  constructor(upstream?: string) {
    this.#upstream = upstream;
  }

  async start(): Promise<this> {
    this.origin = await listenOnLoopback(this.#server);
    return this;
  }

  /** Waits for the next call whose newest prompt contains these words. */
  async called(words: string): Promise<ModelCall> {
    const find = () => this.#waiting.find(({ prompt }) => prompt.includes(words));
    await expect.poll(find, { message: `a model call for "${words}"`, intervals: [50], timeout: 60_000 }).toBeDefined();
    const found = find() as WaitingCall;
    this.#waiting = this.#waiting.filter((other) => other !== found);
    return found.call;
  }

  hangUp(): void {
    this.#waiting = [];
    this.#server.closeAllConnections();
  }

  close(): void {
    this.hangUp();
    this.#server.close();
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    if (incoming.url?.endsWith('/chat/completions')) this.#take(JSON.parse(String(body)), response);
    else if (this.#upstream) forward(this.#upstream, incoming, body, response);
    else if (incoming.url === '/v1/models') sendJson(response, { data: MODELS.map((id) => ({ id })) });
    else response.writeHead(404).end();
  }

  #take({ messages, stream }: { messages: Message[]; stream?: boolean }, response: ServerResponse): void {
    const call = new ModelCall(response);
    if (stream && TITLE_REQUEST.test(JSON.stringify(messages[0]))) {
      this.titles++;
      call.giveTitle();
      return;
    }
    const prompt = JSON.stringify(messages.findLast(({ role }) => role === 'user')?.content);
    this.#waiting.push({ prompt, call });
  }
}

function sendJson(response: ServerResponse, body: object): void {
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function forward(origin: string, { url, method, headers }: IncomingMessage, body: Buffer, to: ServerResponse): void {
  request(origin + url, { method, headers }, (answer) => {
    answer.on('error', () => to.destroy()).pipe(to.writeHead(answer.statusCode ?? 502, answer.headers));
  })
    .on('error', () => to.destroy())
    .end(body);
}
