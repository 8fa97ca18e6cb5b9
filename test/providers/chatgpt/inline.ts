import { appendText, DONE, data, delta, endMessage, PING, sendBody } from '../../standins/chatgpt/wire';
import { type Ending, SECRET, type Step } from '../../support/scenario';
import {
  ending,
  events,
  finished,
  HOME,
  ID,
  is,
  json,
  lost,
  more,
  NEW_CHAT,
  PAST_GRACE,
  PROVISIONAL,
  post,
  promptBody,
  reply,
  running,
  send,
  stop,
  stopped,
  story,
  writing,
} from './steps';

const HIDDEN = { metadata: { is_visually_hidden_from_conversation: true } };
const line = (value: unknown) => `${JSON.stringify(value)}\n`;

function signedOutSend(ending: Ending): Step {
  const started = line({ type: 'control', detail: { kind: 'conversation-id', conversationId: ID } });
  return {
    http: { method: 'POST', url: '/unauth-mweb/conversation/updates', body: `prompt=${SECRET}` },
    response: { contentType: 'application/x-ndjson', body: started + line({ type: 'content', markdown: SECRET }) },
    ending,
  };
}
const signedOutEnd = (terminalKind: string) =>
  line({ type: 'control', detail: { kind: 'terminal-received', terminalKind } });

export const SIGNED_OUT = { send: signedOutSend('hold'), end: signedOutEnd('complete') };

export const inline = [
  story(
    'a new chat keeps one row from its provisional address to its title',
    (turn) => [
      send(turn, writing(turn), 'hold', NEW_CHAT),
      { navigate: PROVISIONAL },
      is('running', { thread: ID }),
      more(turn.event('title_generation', { title: 'Tides' }) + ending(turn), 'abort'),
      is('completed', { title: 'Tides', alerts: ['Finished'] }),
    ],
    HOME,
  ),
  story(
    'a temporary chat keeps no title',
    (turn) => [
      send(turn, turn.event('title_generation', { title: 'Tides' }) + reply(turn), 'close', {
        ...NEW_CHAT,
        history_and_training_disabled: true,
      }),
      is('completed', { title: null, alerts: ['Finished'] }),
    ],
    HOME,
  ),
  story('a turn stays with its chat when the page moves to another', (turn) => [
    send(turn, writing(turn), 'hold'),
    { navigate: '/g/g-p-1-work/c/chat-2' },
    more(ending(turn)),
    is('completed', { thread: ID, alerts: ['Finished'] }),
    is(null, { thread: 'chat-2' }),
  ]),
  story('tool calls and hidden fragments that look finished end nothing', (turn) => [
    send(turn, turn.add(turn.draft('merged'), ...turn.toolStep('search', SECRET)), 'hold'),
    more(turn.add(turn.draft('fragment', HIDDEN)) + endMessage(), 'hold'),
    running,
    more(delta({ p: '/message/content/parts/0', o: 'append', c: 0, v: SECRET }) + endMessage() + turn.closing()),
    finished,
  ]),
  story('a stream that ends on a hidden fragment has no result', (turn) => [
    send(turn, turn.add(turn.draft('merged'), turn.draft('fragment', HIDDEN)) + ending(turn)),
    PAST_GRACE,
    lost,
  ]),
  story('the main answer does not finish a turn that has a second one coming', (turn) => [
    send(
      turn,
      writing(turn) + endMessage() + turn.event('main_stream_complete', { alternate_response_expected: true }),
      'hold',
    ),
    running,
    more(turn.closing()),
    finished,
  ]),
  story('the oldest format ends with its last snapshot', (turn) => [
    post(
      'conversation',
      promptBody(turn),
      events(data({ message: turn.draft(), conversation_id: ID, error: null })),
      'hold',
    ),
    running,
    more(data({ message: turn.answer(SECRET), conversation_id: ID, error: null }) + DONE),
    finished,
  ]),
  story('pings are no progress', (turn) => [
    send(turn, writing(turn), 'hold'),
    { wait: 100_000 },
    more(PING + turn.event('title_generation', { title: 'Tides' }), 'hold'),
    { wait: 30_000 },
    is('stalled', { alerts: ['Stalled'] }),
  ]),
  story('twelve minutes of thinking are still running', (turn) => [
    send(turn, turn.add(turn.thought()), 'hold'),
    { wait: 12 * 60_000 },
    running,
  ]),
  story('requests that look like sends start nothing', (turn) => [
    ...['f/conversation/prepare', 'conversation/init', 'f/steer_turn', 'synthesize'].map((path) =>
      post(path, promptBody(turn), json({ status: 'ok' })),
    ),
    is(null),
  ]),
  story('a regenerate is a new turn', (turn, next) => [
    send(turn, reply(turn)),
    finished,
    post('f/conversation', sendBody(ID, undefined, { action: 'variant' }), events(writing(next)), 'hold'),
    running,
    more(ending(next)),
    finished,
  ]),
  story('Stop cuts the stream', (turn) => [send(turn, writing(turn), 'abort'), stop, stopped]),
  story(
    'Stop on a provisional address is only an abort',
    (turn) => [
      send(turn, writing(turn), 'hold', NEW_CHAT),
      { navigate: PROVISIONAL },
      more(appendText(SECRET), 'abort'),
      stopped,
    ],
    HOME,
  ),
  story('Stop before the response is only an abort', (turn) => [
    post('f/conversation', promptBody(turn), undefined, 'abort'),
    stopped,
  ]),
  story(
    'the page giving up on a silent stream is no Stop',
    (turn) => [
      send(turn, writing(turn), 'hold', NEW_CHAT),
      { navigate: PROVISIONAL },
      { wait: 60_000 },
      more('', 'abort'),
      PAST_GRACE,
      lost,
    ],
    HOME,
  ),
  story(
    'a signed-out turn finishes, and the next is stopped',
    () => [
      signedOutSend('hold'),
      is('running', { thread: ID }),
      more(signedOutEnd('complete')),
      finished,
      signedOutSend('abort'),
      { http: { method: 'POST', url: '/unauth-mweb/stop_conversation' }, response: json({}), ending: 'close' },
      stopped,
    ],
    HOME,
  ),
  story(
    'a signed-out turn with an unfamiliar end has no result',
    () => [signedOutSend('hold'), more(signedOutEnd('other') + line({ type: 'end' })), PAST_GRACE, lost],
    HOME,
  ),
];
