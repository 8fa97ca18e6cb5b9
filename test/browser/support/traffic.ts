/** Both ends of a scenario's traffic. Each method returns once the page has taken in what was sent. */
import { EventEmitter, once } from 'node:events';
import type { WebSocket } from 'ws';
import { reset, type StandIn, type StandInRequest, type StandInResponse, sendHtml } from '../../standins/server';
import type { Body, Ending, HttpStep, MoreStep, SocketStep } from '../../support/scenario';
import { readScript } from './control-page';

declare function client(...call: unknown[]): unknown;

/** A tab under any driver. */
interface Page {
  evaluate(script: string | ((call: unknown[]) => unknown), call?: unknown[]): Promise<unknown>;
}

interface Exchange {
  id: number;
  name?: string;
  response: StandInResponse;
  /** An EventSource tells of events, not bytes. */
  eventText?: string;
  bytes: number;
}

interface Socket {
  id: number;
  server: WebSocket;
  frames: number;
}

const portable = (body?: Body) =>
  body instanceof Uint8Array ? { base64: Buffer.from(body).toString('base64') } : body;

function completeEvents(text: string): string[] {
  const blocks = text.replace(/\r\n?/g, '\n').split('\n\n').slice(0, -1);
  return blocks
    .filter((block) => /^data(:|$)/m.test(block))
    .map((block) => /^event: ?(.+)/m.exec(block)?.[1] ?? 'message');
}

function allowAnyOrigin({ headers }: StandInRequest, response: StandInResponse): void {
  response.setHeader('access-control-allow-origin', '*');
  response.setHeader('access-control-allow-methods', '*');
  response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '*');
  response.setHeader('access-control-expose-headers', '*');
}

function isBrowsersOwn({ headers }: StandInRequest): boolean {
  return headers['sec-fetch-dest'] === 'empty' && headers['sec-fetch-site'] === 'none';
}

export class Traffic implements StandIn {
  readonly hosts = ['*'];
  private readonly arrivals = new EventEmitter();
  private held: Exchange[] = [];
  private readonly sockets = new Map<string, Socket>();
  private lastId = 0;
  private page!: Page;

  respond(request: StandInRequest, response: StandInResponse): void {
    allowAnyOrigin(request, response);
    // The browser's own requests, such as autofill's about a new field, come from no site.
    if (request.method === 'OPTIONS' || isBrowsersOwn(request)) response.writeHead(204).end();
    else if (request.headers['sec-fetch-dest'] === 'empty') this.arrivals.emit('request', response);
    else sendHtml(response);
  }

  connect(socket: WebSocket): void {
    this.arrivals.emit('socket', socket);
  }

  /** Call this for each new document. */
  async attach(page: Page): Promise<void> {
    this.page = page;
    this.held = [];
    this.sockets.clear();
    await page.evaluate(await readScript('client.js'));
  }

  private async client(...call: unknown[]): Promise<void> {
    await this.page.evaluate((call) => client(...call), call);
  }

  private async start<Arrival>(event: string, request: { url: string; [detail: string]: unknown }) {
    const id = ++this.lastId;
    const arrived = once(this.arrivals, event, { signal: AbortSignal.timeout(15_000) }).catch(() => {
      throw new Error(`The page's ${event} for ${request.url} never reached the server`);
    });
    const [[arrival]] = await Promise.all([arrived, this.client('start', id, request)]);
    return [id, arrival as Arrival] as const;
  }

  async http({ http, response: reply, ending, name }: HttpStep): Promise<void> {
    const request = { ...http, via: http.via ?? 'fetch', body: portable(http.body) };
    const [id, response] = await this.start<StandInResponse>('request', request);
    const exchange: Exchange = { id, name, response, bytes: 0, eventText: http.via === 'eventsource' ? '' : undefined };
    if (reply) {
      // Without `nosniff`, the browser holds back the first kilobyte of some types.
      const headers = {
        'content-type': reply.contentType,
        'cache-control': 'no-store',
        'x-content-type-options': 'nosniff',
      };
      response.writeHead(reply.status ?? 200, { ...headers, ...reply.headers });
      // XHR tells of the response only with its first byte.
      if (reply.body.length > 0 || http.via !== 'xhr') await this.write(exchange, reply.body);
    }
    await this.endExchange(exchange, ending);
  }

  async more({ more, on, ending }: MoreStep): Promise<void> {
    const exchange = this.held.findLast(({ name }) => on === undefined || name === on);
    if (!exchange) throw new Error(`No response is held open${on ? ` as ${on}` : ''}`);
    if (more.length > 0) await this.write(exchange, more);
    await this.endExchange(exchange, ending);
  }

  private async write(exchange: Exchange, body: Body): Promise<void> {
    const bytes = Buffer.from(body);
    exchange.bytes += bytes.length;
    if (exchange.eventText !== undefined) exchange.eventText += bytes;
    const events = exchange.eventText === undefined ? undefined : completeEvents(exchange.eventText);
    if (events) await this.client('listen', exchange.id, [...new Set(events)]);
    if (bytes.length > 0) exchange.response.write(bytes);
    await this.client('taken', exchange.id, events?.length ?? exchange.bytes);
  }

  private async endExchange(exchange: Exchange, ending: Ending): Promise<void> {
    if (ending === 'hold') {
      if (!this.held.includes(exchange)) this.held.push(exchange);
      return;
    }
    this.held = this.held.filter((other) => other !== exchange);
    await this.end(exchange.id, ending, {
      close: () => exchange.response.end(),
      reset: () => reset(exchange.response),
    });
  }

  private async end(id: number, ending: Exclude<Ending, 'hold'>, server: Record<'close' | 'reset', () => void>) {
    if (ending === 'abort') await this.client('abort', id);
    else server[ending]();
    await this.client('over', id);
  }

  private async openSocket(url: string): Promise<Socket> {
    const [id, server] = await this.start<WebSocket>('socket', { via: 'socket', url });
    await this.client('taken', id, 0);
    return { id, server, frames: 0 };
  }

  async socket({ socket: { url, frames }, ending = 'hold' }: SocketStep): Promise<void> {
    const socket = this.sockets.get(url) ?? (await this.openSocket(url));
    this.sockets.set(url, socket);
    for (const { dir, data } of frames) {
      if (dir === 'in') {
        socket.server.send(data);
        socket.frames++;
      } else {
        await this.client('taken', socket.id, socket.frames);
        await this.client('send', socket.id, portable(data));
      }
    }
    await this.client('taken', socket.id, socket.frames);
    if (ending === 'hold') return;
    this.sockets.delete(url);
    await this.end(socket.id, ending, {
      close: () => socket.server.close(1000),
      reset: () => socket.server.terminate(),
    });
  }
}
