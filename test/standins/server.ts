/** One loopback HTTP/2 server behind every real host name, so that the shipped manifest is what gets tested. */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import type { AddressInfo, Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { generate } from 'selfsigned';
import { type WebSocket, WebSocketServer } from 'ws';

export interface StandInRequest {
  method: string;
  url: URL;
  headers: Http2ServerRequest['headers'];
  body: Buffer;
}

export type StandInResponse = Http2ServerResponse;

/** A site, or several that share their state. */
export interface StandIn {
  /** Host names, such as `example.com`. `*` takes every host that no other stand-in has. */
  hosts: string[];
  /** The response may stay open after this returns. Its `close` event tells that the page went away. */
  respond(request: StandInRequest, response: StandInResponse): void | Promise<void>;
  /** Without this, sockets are refused. */
  connect?(socket: WebSocket, url: URL): void;
}

export interface StandInServer {
  port: number;
  /** Serves a stand-in, in place of any earlier one on its hosts, until the returned function is called. */
  mount(standIn: StandIn): () => void;
  unmountAll(): void;
  close(): Promise<void>;
}

const BLANK_PAGE = '<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,"><body>';

export function sendHtml(response: StandInResponse, html: string = BLANK_PAGE): void {
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(html);
}

/** Breaks a response as a network error would. A clean stream close would look like its end. */
export function reset(response: StandInResponse): void {
  response.destroy(new Error('reset by the stand-in'));
}

/** A host with no stand-in serves blank pages, which is all that a tab needs to take the front. */
const FALLBACK: StandIn = { hosts: [], respond: (_, response) => sendHtml(response) };

async function answer(standIn: StandIn, url: URL, request: Http2ServerRequest, response: StandInResponse) {
  const body = await buffer(request).catch(() => null);
  if (body) await standIn.respond({ method: request.method, url, headers: request.headers, body }, response);
}

export async function startServer(): Promise<StandInServer> {
  const pems = await generate([{ name: 'commonName', value: 'stand-in' }], { keyType: 'ec', algorithm: 'sha256' });
  const mounted: StandIn[] = [];
  const serving = (host: string) => mounted.findLast((standIn) => standIn.hosts.includes(host));
  const standInFor = (url: URL) => serving(url.hostname) ?? serving('*') ?? FALLBACK;

  // Browsers open sockets over HTTP/1.1.
  const server = createSecureServer({ key: pems.private, cert: pems.cert, allowHTTP1: true }, (request, response) => {
    const url = new URL(`https://${request.headers[':authority'] ?? request.headers.host}${request.url}`);
    void answer(standInFor(url), url, request, response);
  });

  const sockets = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request: IncomingMessage, connection: Socket, head: Buffer) => {
    const url = new URL(`wss://${request.headers.host}${request.url}`);
    const standIn = standInFor(url);
    if (!standIn.connect) return void connection.destroy();
    sockets.handleUpgrade(request, connection, head, (socket) => standIn.connect?.(socket, url));
  });

  const connections = new Set<Socket>();
  server.on('connection', (connection: Socket) => {
    connections.add(connection.setNoDelay(true).once('close', () => connections.delete(connection)));
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    mount(standIn) {
      mounted.push(standIn);
      return () => {
        if (mounted.includes(standIn)) mounted.splice(mounted.indexOf(standIn), 1);
      };
    },
    unmountAll: () => void mounted.splice(0),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const connection of connections) connection.destroy();
      await closed;
    },
  };
}
