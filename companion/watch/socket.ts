/** A WebSocket over a Unix socket, which is opened again after it closes. */
import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import WebSocket from 'ws';
import type { Socket, SocketClient } from '../../lib/providers/shared/agent/system';
import { parseJson } from '../../lib/wire/json';
import { orUndefined } from './stat';

const RETRY_MS = 2000;
const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export class ReconnectingSocket<Client extends SocketClient> implements Socket<Client> {
  client: Client;
  state: Socket<Client>['state'] = 'connecting';
  readonly #path: string;
  readonly #createClient: () => Client;
  readonly #onChange: () => void;
  #socket: WebSocket | undefined;
  #retry: NodeJS.Timeout | undefined;

  constructor(path: string, createClient: () => Client, onChange: () => void) {
    this.#path = path;
    this.#createClient = createClient;
    this.#onChange = onChange;
    this.client = createClient();
    this.#connect();
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#socket?.removeAllListeners('close').terminate();
  }

  #connect(): void {
    // A socket's path may be only about 100 bytes long, so a longer one is a link to a short one.
    const path = orUndefined(() => realpathSync(this.#path)) ?? this.#path;
    const options = { createConnection: () => connect(path), perMessageDeflate: false, maxPayload: MAX_MESSAGE_BYTES };
    const socket = new WebSocket('ws://localhost/', options);
    this.#socket = socket
      .on('open', () => {
        this.state = 'open';
        this.client = this.#createClient();
        this.client.opened((message) => socket.send(JSON.stringify(message)));
      })
      .on('message', (data) => {
        this.client.received(parseJson(String(data)));
        this.#onChange();
      })
      // `close` follows.
      .on('error', () => {})
      .on('close', () => {
        this.#retry = setTimeout(() => this.#connect(), RETRY_MS);
        if (this.state === 'closed') return;
        this.state = 'closed';
        this.#onChange();
      });
  }
}
