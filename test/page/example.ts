/** A small site for tests of the runtime. Its adapter knows only `/api/chat` and `/api/list`. */

import { mistral } from '../../lib/providers/mistral/site';
import { readRecord } from '../../lib/providers/shared/http';
import { readSendResponse } from '../../lib/providers/shared/send-response';
import type { Adapter } from '../../lib/providers/types';
import { parseJson } from '../../lib/wire/json';
import { sse } from '../../lib/wire/sse';
import type { Ending, Step } from '../support/scenario';
import { simulate } from '../support/simulate';
import { post, sseEvent, streamed } from '../support/story';

export const ORIGIN = `https://${mistral.hosts[0]}`;

/** An event is a call on the turn's handle: `['ask', 'permission', { id }]`. */
function play(turn, [call, ...values]) {
  turn[call](...values);
}

export const example: Adapter = {
  site: {
    ...mistral,
    locate: (url) => ({ threadId: /^\/c\/([\w-]+)$/.exec(url.pathname)?.[1] ?? null }),
    threadPath: (id, page) =>
      `/c/${id}${page.searchParams.has('user') ? `?user=${page.searchParams.get('user')}` : ''}`,
  },
  markers: {
    selectors: {},
    read: (document) => ({
      turn: document.querySelector('.reply')?.id ?? null,
      running: document.querySelector('.stop') !== null,
      ended: document.querySelector('.done') !== null,
      composer: document.querySelector('textarea') !== null,
      ask: document.querySelector('.ask') ? 'permission' : null,
    }),
  },
  traffic: () => ({
    routes: [
      {
        path: /^\/api\/chat$/,
        read(exchange) {
          const turn = exchange.turn(exchange.body.json().chat);
          turn.send();
          const take = (event) => (Array.isArray(event) ? play(turn, event) : exchange.unrecognised(event));
          return readSendResponse(turn, { stream: () => sse(({ data }) => take(parseJson(data))) });
        },
      },
      {
        path: /^\/api\/list$/,
        read: (exchange) =>
          readRecord((rows) => {
            for (const [thread, ...call] of rows) play(exchange.record(thread), call);
          }),
      },
      { path: /^\/api\/stop$/, read: (exchange) => void exchange.turn(null, 'reply-1').stop() },
    ],
  }),
};

export const events = (...calls: unknown[]) => calls.map((call) => sseEvent(call));

export function chat(thread: string | undefined, calls: unknown[], ending: Ending = 'hold', name?: string): Step {
  return { ...streamed(post('/api/chat', { chat: thread }), events(...calls), ending), name };
}

export const onExample = (path: string, steps: Step[]) => simulate(example, { name: path, page: ORIGIN + path, steps });
