/** The server for the tap's cases. Its pages have a strict CSP with Trusted Types. */
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { reset, type StandIn, type StandInRequest, type StandInResponse } from '../../standins/server';
import { ENDLESS_BYTES, FIRST, JSON_TEXT, PATH, REST, WHOLE, XML_TEXT } from './replies.js';

const CSP = "default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'";
const STREAM = { 'content-type': 'Text/Event-Stream; charset=utf-8', 'x-extra': 'kept' };
const JSON_TYPE = { 'content-type': 'application/json' };

function* endlessLine() {
  const piece = Buffer.alloc(1_000_000, 'x');
  for (let sent = 0; sent < ENDLESS_BYTES; sent += piece.length) yield piece;
}

const REPLIES: Record<string, (response: StandInResponse, request: StandInRequest) => unknown> = {
  whole: (response) => response.writeHead(200, STREAM).end(WHOLE),
  held: (response) => response.writeHead(200, STREAM).write(FIRST),
  heldError: (response) => response.writeHead(503, STREAM).write(FIRST),
  retry: (response) => response.writeHead(200, STREAM).end(`retry: 1\n${FIRST}`),
  endless: (response) => Readable.from(endlessLine()).pipe(response.writeHead(200, STREAM), { end: false }),
  silent: () => {},
  broken: reset,
  empty: (response) => response.writeHead(204).end(),
  json: (response) => response.writeHead(200, JSON_TYPE).end(JSON_TEXT),
  sized: (response) =>
    response.writeHead(200, { ...JSON_TYPE, 'content-length': Buffer.byteLength(JSON_TEXT) }).end(JSON_TEXT),
  error: (response) => response.writeHead(429, JSON_TYPE).end(JSON_TEXT),
  largeError: (response) => response.writeHead(500, JSON_TYPE).end('x'.repeat(3_000_000)),
  xml: (response) => response.writeHead(200, { 'content-type': 'text/xml' }).end(XML_TEXT),
  form: (response) => response.writeHead(200, { 'content-type': 'application/x-www-form-urlencoded' }).end('a=1'),
  gzip: (response) => response.writeHead(200, { ...STREAM, 'content-encoding': 'gzip' }).end(gzipSync(WHOLE)),
  redirect: (response) => response.writeHead(307, { location: `${PATH}?reply=whole` }).end(),
  echo: (response, { body }) =>
    response.writeHead(200, STREAM).end(body.toString().replace(/-+\w*FormBoundary\w+/gi, '')),
};

/** `scripts` are served by name, and `/?a&b` loads a and b in that order. */
export function tapSite(hosts: string[], scripts: Record<string, string>): StandIn {
  const exchanges = new Map<string | null, { response: StandInResponse; closed: Promise<unknown> }>();

  async function control({ searchParams }: URL): Promise<void> {
    const exchange = exchanges.get(searchParams.get('case'));
    if (!exchange) throw new Error(`No request has come for ${searchParams}`);
    if (searchParams.has('finish')) exchange.response.end(REST);
    if (searchParams.has('reset')) reset(exchange.response);
    await exchange.closed;
  }

  return {
    hosts,
    async respond(request, response) {
      const { pathname, searchParams } = request.url;
      response.setHeader('cache-control', 'no-store');
      response.setHeader('x-content-type-options', 'nosniff');
      if (pathname === '/') {
        const tags = [...searchParams.keys()].map((name) => `<script src="/${name}"></script>`);
        response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': CSP });
        response.end(`<!doctype html>${tags.join('')}`);
      } else if (pathname === '/control') {
        await control(request.url);
        response.writeHead(204).end();
      } else if (searchParams.has('reply')) {
        exchanges.set(searchParams.get('case'), { response, closed: once(response, 'close').catch(() => {}) });
        REPLIES[searchParams.get('reply') ?? '']?.(response, request);
      } else {
        response.writeHead(200, { 'content-type': 'text/javascript' }).end(scripts[pathname.slice(1)] ?? '');
      }
    },
    connect(socket) {
      socket.on('message', (data, isBinary) => {
        if (String(data) === 'close') socket.close(1000);
        else if (String(data) === 'break') socket.terminate();
        else socket.send(data, { binary: isBinary });
      });
    },
  };
}
