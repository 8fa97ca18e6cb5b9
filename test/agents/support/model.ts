/**
 * A model that tests play by hand, so that no test depends on timing: each call waits until the test answers it.
 * It is also the agents' proxy, and passes nothing on.
 */
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { dig, listAt, textAt } from '../../../lib/providers/shared/json';
import { parseJson } from '../../../lib/wire/json';
import { listenOnLoopback } from '../../real/support/program';
import { SECRET } from '../../support/scenario';
import { DIALECTS, type Dialect, type Stream, type ToolCall } from './dialects';

/** Each prompt names a job, by which its calls are known. */
const JOB = /job-\d+/g;
/** A call for a summary is answered at once, as is one that offers no tools, such as for a title. */
const SUMMARY_REQUEST = /detailed summary/;

export class ModelCall {
  /** The agent has hung up, or the reply has ended. */
  isClosed = false;
  readonly #response: ServerResponse;
  readonly #stream: Stream;

  constructor(response: ServerResponse, dialect: Dialect) {
    this.#response = response.on('close', () => {
      this.isClosed = true;
    });
    this.#stream = dialect.stream();
  }

  /** Begins a reply that never ends. */
  say(words: string): void {
    this.#send(this.#stream.text(words));
  }

  finish(words = `Done with ${SECRET}.`): void {
    this.#send([...this.#stream.text(words), ...this.#stream.finish(words)]);
    this.#response.end();
  }

  useTool(tool: ToolCall): void {
    this.#send(this.#stream.call(tool));
    this.#response.end();
  }

  #send(events: object[]): void {
    const start = this.#response.headersSent ? [] : this.#stream.start;
    if (!this.#response.headersSent) this.#response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of [...start, ...events]) {
      const name = textAt(event, 'type');
      this.#response.write(`${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
  }
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '0' }).end(JSON.stringify(body));
}

export class ScriptedModel {
  origin = '';
  #jobs = 0;
  readonly #waiting: { job: string | undefined; call: ModelCall }[] = [];
  readonly #refusals = new Map<string | undefined, { status: number; count: number }>();
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy());
  });

  async start(): Promise<this> {
    this.origin = await listenOnLoopback(this.#server);
    return this;
  }

  close(): void {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  newJob(): string {
    this.#jobs += 1;
    return `job-${this.#jobs}`;
  }

  /** Answers every call for the job with this status. */
  refuse(job: string, status: number): void {
    this.#refusals.set(job, { status, count: 0 });
  }

  wasCalled(job: string): boolean {
    return this.#waiting.some((waiting) => waiting.job === job) || Boolean(this.#refusals.get(job)?.count);
  }

  /** Waits for the job's next call. */
  async called(job: string): Promise<ModelCall> {
    const find = () => this.#waiting.findIndex((waiting) => waiting.job === job);
    await expect.poll(find, { message: `a model call for ${job}`, intervals: [50] }).not.toBe(-1);
    return this.#waiting.splice(find(), 1)[0].call;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = parseJson(await text(request));
    const [path] = request.url.split('?');
    const dialect = DIALECTS.find((each) => each.path.test(path));
    if (!dialect) return sendJson(response, 404, {});
    const isStreamed = dig(body, 'stream') === true || path.includes(':stream');
    const prompts = dialect.prompts(body).filter(Boolean).map(String);
    const job = prompts.join('\n').match(JOB)?.at(-1);
    const isSideCall = listAt(body, 'tools').length === 0 || SUMMARY_REQUEST.test(prompts.at(-1) ?? '');
    const refusal = isSideCall ? undefined : this.#refusals.get(job);
    if (refusal) {
      refusal.count += 1;
      return sendJson(response, refusal.status, { error: { code: refusal.status, type: 'error', message: SECRET } });
    }
    if (!isStreamed) return sendJson(response, 200, dialect.whole('A scripted title'));
    const call = new ModelCall(response, dialect);
    if (isSideCall) call.finish('A scripted title');
    else this.#waiting.push({ job, call });
  }
}
