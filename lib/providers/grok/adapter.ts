import type { Adapter, Exchange, Page, Traffic } from '../types';
import { markers } from './markers';
import { readDetails, readInflight, readReconnect, readSend } from './rest';
import { grok } from './site';
import { readChatSocket } from './socket';

function rest(pattern: string): RegExp {
  return new RegExp(`^/rest/app-chat/${pattern.replace(':id', '([^/]+)')}$`);
}

function readStop(exchange: Exchange): undefined {
  exchange.turn(exchange.params[0]).stop();
}

function traffic(page: Page): Traffic {
  return {
    sockets: [{ path: /^\/ws\/mgw\/?$/, read: readChatSocket }],
    routes: [
      { method: 'POST', path: rest('conversations/new'), read: (call) => readSend(call, call.newChat()) },
      {
        method: 'POST',
        path: rest('conversations/:id/responses'),
        read: (call) => readSend(call, call.turn(call.params[0])),
      },
      { path: rest('conversations/:id/stop-inflight-responses'), read: readStop },
      { path: rest('conversations/reconnect-response-v2/:id'), read: readReconnect },
      { method: 'GET', path: rest('conversations/:id/response-node'), read: readInflight },
      { method: 'GET', path: rest('conversations_v2/:id'), read: (call) => readDetails(call, page) },
    ],
  };
}

export default { site: grok, traffic, markers } satisfies Adapter;
