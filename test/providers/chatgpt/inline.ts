import { appendText, DONE, data, delta, endMessage, PING, sendBody } from '../../standins/chatgpt/wire';
import { type Ending, SECRET, type Step } from '../../support/scenario';
import {
  finished,
  finishedWith,
  more,
  noResult,
  pastGrace,
  quietly,
  running,
  stalled,
  stopped,
} from '../../support/story';
import {
  ending,
  events,
  HOME,
  ID,
  json,
  NEW_CHAT,
  PROVISIONAL,
  post,
  promptBody,
  reply,
  send,
  stop,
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
      quietly('running', { thread: ID }),
      more(turn.event('title_generation', { title: 'Tides' }) + ending(turn), 'abort'),
      finishedWith({ title: 'Tides' }),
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
      finishedWith({ title: null }),
    ],
    HOME,
  ),
  story('a turn stays with its chat when the page moves to another', (turn) => [
    send(turn, writing(turn), 'hold'),
    { navigate: '/g/g-p-1-work/c/chat-2' },
    more(ending(turn), 'close'),
    finishedWith({ thread: ID }),
    quietly(null, { thread: 'chat-2' }),
  ]),
  story('tool calls and hidden fragments that look finished end nothing', (turn) => [
    send(turn, turn.add(turn.draft('merged'), ...turn.toolStep('search', SECRET)), 'hold'),
    more(turn.add(turn.draft('fragment', HIDDEN)) + endMessage()),
    running,
    more(
      delta({ p: '/message/content/parts/0', o: 'append', c: 0, v: SECRET }) + endMessage() + turn.closing(),
      'close',
    ),
    finished,
  ]),
  story('a stream that ends on a hidden fragment has no result', (turn) => [
    send(turn, turn.add(turn.draft('merged'), turn.draft('fragment', HIDDEN)) + ending(turn)),
    pastGrace,
    noResult,
  ]),
  story('the main answer does not finish a turn that has a second one coming', (turn) => [
    send(
      turn,
      writing(turn) + endMessage() + turn.event('main_stream_complete', { alternate_response_expected: true }),
      'hold',
    ),
    running,
    more(turn.closing(), 'close'),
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
    more(data({ message: turn.answer(SECRET), conversation_id: ID, error: null }) + DONE, 'close'),
    finished,
  ]),
  story('pings do not count as progress', (turn) => [
    send(turn, writing(turn), 'hold'),
    { wait: 100_000 },
    more(PING + turn.event('title_generation', { title: 'Tides' })),
    { wait: 30_000 },
    stalled,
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
    quietly(null),
  ]),
  story('a regenerate is a new turn', (turn, next) => [
    send(turn, reply(turn)),
    finished,
    post('f/conversation', sendBody(ID, undefined, { action: 'variant' }), events(writing(next)), 'hold'),
    running,
    more(ending(next), 'close'),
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
    'the page giving up on a silent stream is not a Stop',
    (turn) => [
      send(turn, writing(turn), 'hold', NEW_CHAT),
      { navigate: PROVISIONAL },
      { wait: 60_000 },
      more('', 'abort'),
      pastGrace,
      noResult,
    ],
    HOME,
  ),
  story(
    'a signed-out turn finishes, and the next is stopped',
    () => [
      signedOutSend('hold'),
      quietly('running', { thread: ID }),
      more(signedOutEnd('complete'), 'close'),
      finished,
      signedOutSend('abort'),
      { http: { method: 'POST', url: '/unauth-mweb/stop_conversation' }, response: json({}), ending: 'close' },
      stopped,
    ],
    HOME,
  ),
  story(
    'a signed-out turn with an unfamiliar end has no result',
    () => [signedOutSend('hold'), more(signedOutEnd('other') + line({ type: 'end' }), 'close'), pastGrace, noResult],
    HOME,
  ),
];
