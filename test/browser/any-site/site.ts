import { readFile } from 'node:fs/promises';
import type { WebSocket } from 'ws';
import { WIRES } from '../../providers/generic/protocols/wire';
import { type StandIn, type StandInRequest, type StandInResponse, sendHtml } from '../../standins/server';
import { SECRET } from '../../support/scenario';

const { opening, endings, encode } = WIRES['openai-chat'];
const EVENT_STREAM = 'text/event-stream';

const ANSWERS: Record<string, [type: string, body: string]> = {
  reply: [EVENT_STREAM, encode({ token: SECRET, [SECRET]: true })],
  title: [EVENT_STREAM, [...opening, ...endings.stop].map(encode).join('')],
  speech: ['audio/mpeg', 'sound'],
};

/** The server of `page.html`. `/framed` has that page in a frame, and `/article` is a page that is no chat. */
export class UnknownChat implements StandIn {
  /** The names of the calls that the page has made. */
  readonly called = new Set<string>();

  constructor(readonly hosts: string[]) {}

  async respond({ url: { pathname } }: StandInRequest, response: StandInResponse): Promise<void> {
    const [, folder, name] = pathname.split('/');
    const read = (file) => readFile(new URL(file, import.meta.url), 'utf8');
    if (folder === 'app') {
      const [type, body] = ANSWERS[name] ?? ['application/json', '{"ok":true}'];
      this.called.add(name);
      response.writeHead(200, { 'content-type': type }).end(body);
    } else if (folder === 'page.js')
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(await read('page.js'));
    else if (folder === 'framed') sendHtml(response, '<iframe src="/" width="800" height="600"></iframe>');
    else if (folder === 'article') {
      const comments = '<form><input type="email"><textarea name="message"></textarea><button>Post</button></form>';
      sendHtml(response, `<input placeholder="Search messages"><button>Go</button><p>An article.</p>${comments}`);
    } else sendHtml(response, await read('page.html'));
  }

  connect(socket: WebSocket): void {
    socket.on('message', () => socket.send('pong'));
  }
}
