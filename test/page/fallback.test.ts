/** The levels below the adapter, on a site with none and on one whose adapter has fallen behind. */
import { describe, expect, it } from 'vitest';
import { parseLevelSignal } from '../../lib/messages/signal-schema';
import generic from '../../lib/providers/generic/adapter';
import { type Ending, SECRET, type Step } from '../support/scenario';
import { simulate } from '../support/simulate';
import {
  answered,
  blocked,
  finished,
  get,
  lost,
  minutes,
  more,
  noResult,
  post,
  quietly,
  running,
  seconds,
  sseEvent,
  stalled,
  stopped,
  streamed,
} from '../support/story';
import { chat, events, onExample } from './example';

const SEND: Step = { userSends: true };
const CLICK: Step = { userActs: true };
const wentQuiet: Step = { expect: { state: 'stalled', reason: 'went_quiet', alerts: ['Went quiet'] } };
const stillQuiet = quietly('stalled', { reason: 'went_quiet' });
const noRow = quietly(null);

const onGeneric = (steps: Step[], path = '/') =>
  simulate(generic, { name: path, page: `https://any.test${path}`, steps });
const levels = ({ signals }) => signals.flatMap((signal) => parseLevelSignal(signal) ?? []);
const named = (name: string, step): Step => ({ ...step, name });
const on = (name: string, step): Step => ({ ...step, on: name });

const PIECE = sseEvent({ piece: SECRET });
const talk = (ending: Ending = 'hold') => streamed(post('/v2/talk', { prompt: SECRET }), [PIECE], ending);
const frames = (dir: 'in' | 'out', ...data: string[]): Step => ({
  socket: { url: 'wss://any.test/ws', frames: data.map((each) => ({ dir, data: each })) },
});
const TOKENS = frames('in', '{"t":"one"}', '{"t":"three"}', '{"t":"and then the rest"}');
const slowly = (http, contentType: string): Step[] => [
  { http, response: { contentType, body: '[1' }, ending: 'hold' },
  ...repeat(3, seconds(0.2), more(',2')),
  more(']', 'close'),
];
const repeat = (count: number, ...steps: Step[]): Step[] => Array(count).fill(steps).flat();

const chunk = (delta: object, finish_reason: string | null = null) =>
  sseEvent({ id: 'c1', object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] });
const TEXT = chunk({ content: SECRET });
const DONE = [chunk({}, 'stop'), 'data: [DONE]\n\n'];
const TOOL_CALL = [
  chunk({ tool_calls: [{ index: 0, id: 't1', function: { name: 'add' } }] }),
  chunk({}, 'tool_calls'),
  DONE[1],
];
const request = (role = 'user', content = SECRET) => post('/proxy', { messages: [{ role, content }] });
const title = request('user', 'Name this chat');
const WHOLE = {
  id: 'c2',
  object: 'chat.completion',
  choices: [{ index: 0, message: { role: 'assistant', content: SECRET }, finish_reason: 'stop' }],
};

function each(stories: Record<string, Step[]>, play = onGeneric): void {
  it.each(Object.entries(stories))('%s', (_, steps) => play(steps));
}

describe('by activity', () =>
  each({
    'a stream runs, and goes quiet 3 s after it closes': [
      SEND,
      talk(),
      seconds(60),
      running,
      more(PIECE, 'close'),
      running,
      seconds(3),
      wentQuiet,
      minutes(10),
      stillQuiet,
    ],
    'a stream that hangs stalls': [SEND, talk(), seconds(125), stalled],
    'a stream that carries only keep-alives stalls too': [
      SEND,
      talk(),
      ...repeat(12, seconds(15), more(': ping\n\n')),
      stalled,
      more(PIECE),
      running,
    ],
    'responses that follow one another are one turn': [
      SEND,
      talk('close'),
      seconds(2),
      talk(),
      seconds(5),
      running,
      more('', 'close'),
      seconds(3),
      wentQuiet,
    ],
    'a later stream revokes the quiet': [SEND, talk('close'), seconds(3), wentQuiet, seconds(20), talk(), running],
    'a later save or poll does not': [
      SEND,
      talk('close'),
      seconds(3),
      wentQuiet,
      answered(post('/save', {}), {}),
      answered(get('/me'), {}),
      stillQuiet,
    ],
    'nor does a history that is slow to load': [
      SEND,
      talk('close'),
      seconds(3),
      wentQuiet,
      ...slowly(get('/history'), 'application/json'),
      seconds(20),
      stillQuiet,
    ],
    'a subscription that opens after the reply does not hold it open': [
      SEND,
      talk('close'),
      streamed(get('/events', 'eventsource'), [sseEvent({ type: 'connected' })]),
      seconds(3),
      wentQuiet,
      ...repeat(4, seconds(15), more(': ping\n\n')),
      stillQuiet,
    ],
    'a reply that goes on in a GET does': [
      SEND,
      talk('close'),
      streamed(get('/resume'), [PIECE, PIECE]),
      seconds(60),
      running,
    ],
    'a reply in one JSON value goes quiet': [SEND, answered(post('/ask', {}), { text: SECRET }), seconds(3), wentQuiet],
    'a poll from before the send is no activity': [
      ...repeat(3, answered(post('/beat', {}), {}), seconds(2)),
      SEND,
      talk('close'),
      ...repeat(2, answered(post('/beat', {}), {}), seconds(2)),
      wentQuiet,
    ],
    'a reply that is polled for goes quiet when the polls stop': [
      SEND,
      answered(post('/ask', {}), {}),
      ...repeat(10, answered(get('/job'), {}), seconds(2)),
      running,
      seconds(15),
      wentQuiet,
    ],
    'polls that never change and never stop stall': [
      SEND,
      answered(post('/ask', {}), {}),
      ...repeat(63, answered(get('/messages'), []), seconds(2)),
      stalled,
      answered(get('/messages'), [{ text: SECRET }]),
      running,
    ],
    'polls that never stop go quiet after the one that brought the reply': [
      SEND,
      answered(post('/ask', {}), {}),
      ...repeat(15, answered(get('/messages'), []), seconds(2)),
      running,
      ...repeat(8, answered(get('/messages'), [SECRET.repeat(10)]), seconds(2)),
      wentQuiet,
    ],
    'slow polls revoke the quiet when one brings the reply': [
      SEND,
      answered(post('/ask', {}), {}),
      ...repeat(6, seconds(5), answered(get('/job'), { percent: 9 })),
      wentQuiet,
      answered(get('/job'), { percent: 10 }),
      stillQuiet,
      answered(get('/job'), { text: SECRET.repeat(10) }),
      running,
      seconds(15),
      wentQuiet,
    ],
    'a slow history after a field that was removed starts nothing': [
      { userSends: 'removed' },
      ...slowly(get('/c/7'), 'text/x-component'),
      seconds(20),
      noRow,
    ],
    'read-aloud is no activity': [
      SEND,
      talk('close'),
      { http: post('/speak', {}), response: { contentType: 'audio/mpeg', body: 'x' }, ending: 'hold' },
      seconds(3),
      wentQuiet,
    ],
    'a socket goes quiet after 15 s': [
      frames('in'),
      SEND,
      frames('out', '{"ask":1}'),
      TOKENS,
      seconds(12),
      running,
      seconds(3),
      wentQuiet,
      TOKENS,
      running,
    ],
    'keep-alives from before the send are no activity': [
      ...repeat(3, frames('in', '{"beat":9}'), frames('out', 'pong'), seconds(2)),
      SEND,
      frames('out', '{"ask":1}'),
      TOKENS,
      ...repeat(8, frames('in', '{"beat":10}'), frames('out', 'pong'), seconds(2)),
      wentQuiet,
    ],
    'keep-alives that begin after it delay the alert, and do not revoke it': [
      SEND,
      frames('out', '{"ask":1}'),
      TOKENS,
      ...repeat(5, seconds(5), frames('in', '{"type":"heartbeat","n":1000}')),
      wentQuiet,
      ...repeat(4, seconds(25), frames('in', '2'), frames('out', '3')),
      stillQuiet,
    ],
    'a reply on a socket may begin long after its POST': [
      frames('in'),
      SEND,
      answered(post('/ask', {}), {}),
      seconds(8),
      running,
      TOKENS,
      seconds(15),
      wentQuiet,
    ],
    'an EventSource from before the send is a channel': [
      named('feed', streamed(get('/feed', 'eventsource'), [])),
      SEND,
      answered(post('/ask', {}), {}),
      ...repeat(20, on('feed', more(PIECE)), seconds(1)),
      running,
      seconds(15),
      wentQuiet,
    ],
    'a fetch stream from before the send is a channel': [
      named('feed', streamed(get('/feed'), [])),
      SEND,
      answered(post('/ask', {}), {}),
      ...repeat(30, on('feed', more(PIECE)), seconds(1)),
      running,
      seconds(15),
      wentQuiet,
    ],
    'it is still one when the page has opened it again': [
      streamed(post('/feed', {}), []),
      SEND,
      answered(post('/ask', {}), {}),
      more(PIECE, 'close'),
      streamed(post('/feed', {}), []),
      ...repeat(30, more(PIECE), seconds(1)),
      running,
      seconds(15),
      wentQuiet,
      more('', 'close'),
      streamed(post('/feed', {}), [sseEvent({ snapshot: SECRET.repeat(10) })]),
      seconds(20),
      stillQuiet,
    ],
    'its keep-alives are no activity': [
      named('feed', streamed(get('/feed'), [])),
      ...repeat(3, on('feed', more(':\n\n')), seconds(1)),
      SEND,
      talk('close'),
      ...repeat(4, on('feed', more(':\n\n')), seconds(1)),
      wentQuiet,
    ],
    'one large frame after a pause revokes the quiet': [
      SEND,
      frames('out', 'ask'),
      TOKENS,
      seconds(15),
      wentQuiet,
      frames('in', 'x'.repeat(100)),
      running,
      seconds(15),
      wentQuiet,
    ],
    'so does a whole reply in one late frame': [
      SEND,
      frames('out', 'ask'),
      seconds(40),
      wentQuiet,
      frames('in', 'x'.repeat(100)),
      running,
      seconds(15),
      wentQuiet,
    ],
    'a large keep-alive does so only once': [
      SEND,
      frames('out', 'ask'),
      TOKENS,
      seconds(30),
      wentQuiet,
      frames('in', 'x'.repeat(100)),
      seconds(30),
      wentQuiet,
      ...repeat(4, frames('in', 'x'.repeat(101)), seconds(30)),
      stillQuiet,
    ],
    'frames for another chat do not': [
      SEND,
      frames('out', 'ask'),
      TOKENS,
      seconds(15),
      wentQuiet,
      CLICK,
      { navigate: '/c/7' },
      TOKENS,
      stillQuiet,
    ],
    'a late retry runs again': [
      SEND,
      talk('reset'),
      seconds(11),
      blocked('network'),
      talk(),
      running,
      more('', 'close'),
      seconds(3),
      wentQuiet,
    ],
    'pings and beacons that begin after the send do not hold it open': [
      SEND,
      frames('out', 'ask'),
      TOKENS,
      ...repeat(14, seconds(1.5), frames('out', 'ping'), frames('in', 'pong'), answered(post('/beat', {}), {})),
      wentQuiet,
    ],
    'a slow reply is no keep-alive': [
      SEND,
      frames('out', 'ask'),
      ...repeat(15, seconds(2), frames('in', '{"token":"a slow word"}')),
      running,
    ],
    'an error status is blocked': [
      SEND,
      answered(post('/ping', {}), {}),
      answered(post('/ask', {}), {}, 429),
      answered(post('/save', {}), {}),
      seconds(3),
      blocked('rate_limit'),
    ],
    'an error that the page retries is not': [
      SEND,
      answered(post('/v2/talk', { prompt: SECRET }), {}, 503),
      seconds(1),
      talk('close'),
      seconds(3),
      wentQuiet,
    ],
    'a beacon that fails is not': [
      SEND,
      { http: post('https://stats.test/e', {}), ending: 'reset' },
      answered(post('/log', {}), {}, 500),
      talk('close'),
      seconds(3),
      wentQuiet,
    ],
    'a stream that breaks is blocked': [SEND, talk('reset'), seconds(11), blocked('network')],
    'an abort after a click is a Stop': [SEND, talk(), CLICK, more('', 'abort'), seconds(20), stopped],
    'an abort with no click is not': [SEND, talk(), seconds(5), more('', 'abort'), seconds(3), wentQuiet],
    'an abort on leaving the chat raises no alert': [
      SEND,
      talk(),
      CLICK,
      more('', 'abort'),
      { navigate: '/c/7' },
      seconds(20),
      quietly('unknown', { reason: 'detached' }),
    ],
    'a send that nothing follows is unsupported': [SEND, seconds(8), noRow, seconds(2), lost('unsupported')],
    'traffic with no send starts nothing': [
      CLICK,
      talk('close'),
      TOKENS,
      streamed(request(), [TEXT, ...DONE], 'close'),
      seconds(30),
      noRow,
    ],
  }));

describe('by protocol', () =>
  each({
    'a turn finishes at its terminal event': [SEND, streamed(request(), [TEXT]), running, more(DONE), finished],
    'a tool loop is one turn': [
      SEND,
      streamed(request(), TOOL_CALL, 'close'),
      seconds(90),
      running,
      streamed(request('tool'), [TEXT, ...DONE], 'close'),
      finished,
    ],
    'a title made during a tool call ends nothing': [
      SEND,
      streamed(request(), TOOL_CALL, 'close'),
      streamed(title, [TEXT, ...DONE], 'close'),
      seconds(30),
      running,
    ],
    'a title made beside the reply ends nothing': [
      SEND,
      named('reply', streamed(request(), [])),
      streamed(title, [TEXT, ...DONE], 'close'),
      seconds(30),
      running,
      on('reply', more([TEXT, ...DONE])),
      finished,
    ],
    'a title does not hide that the reply was refused': [
      SEND,
      answered(request(), {}, 500),
      streamed(title, [TEXT, ...DONE], 'close'),
      seconds(3),
      blocked('provider'),
    ],
    'a title does not finish a reply on a socket': [
      frames('in'),
      SEND,
      frames('out', 'ask'),
      answered(title, WHOLE),
      seconds(4),
      TOKENS,
      running,
      seconds(15),
      wentQuiet,
    ],
    'a title does not finish a reply in another format': [
      SEND,
      talk(),
      ...repeat(3, seconds(1), more(PIECE)),
      more('', 'close'),
      streamed(title, [TEXT, ...DONE], 'close'),
      seconds(3),
      wentQuiet,
    ],
    'nor one that it was made beside': [
      SEND,
      named('reply', talk()),
      streamed(title, [TEXT, ...DONE], 'close'),
      ...repeat(15, seconds(10), on('reply', more([PIECE, PIECE]))),
      running,
      on('reply', more('', 'close')),
      seconds(3),
      wentQuiet,
    ],
    'nor one that came on a socket': [
      SEND,
      frames('out', 'ask'),
      TOKENS,
      seconds(2),
      TOKENS,
      seconds(5),
      streamed(title, [TEXT, ...DONE], 'close'),
      seconds(10),
      wentQuiet,
    ],
    'a short stream in another format does not keep the reply from finishing': [
      SEND,
      ...slowly(post('/save', {}), 'application/jsonl'),
      streamed(request(), [TEXT]),
      seconds(2),
      more(DONE),
      finished,
    ],
    'a history of earlier replies finishes nothing': [
      SEND,
      frames('out', 'ask'),
      answered(get('/messages'), [WHOLE, WHOLE]),
      seconds(5),
      running,
    ],
    'a background response finishes at the poll that says so': [
      SEND,
      answered(post('/responses', {}), { object: 'response', status: 'queued' }),
      ...repeat(3, seconds(10), answered(get('/responses/1'), { object: 'response', status: 'in_progress' })),
      running,
      answered(get('/responses/1'), { object: 'response', status: 'completed' }),
      finished,
    ],
    'a reply in one JSON value to a composer that was replaced finishes': [
      { userSends: 'removed' },
      answered(request(), WHOLE),
      seconds(3),
      finished,
    ],
    'a title after the end starts nothing': [
      SEND,
      streamed(request(), [TEXT, ...DONE], 'close'),
      finished,
      streamed(title, [TEXT]),
      quietly('completed'),
    ],
    'a reply that is not streamed finishes': [SEND, answered(request(), WHOLE), seconds(3), finished],
    'a refused call in a tool loop is blocked': [
      SEND,
      streamed(request(), TOOL_CALL, 'close'),
      answered(request('tool'), {}, 429),
      seconds(3),
      blocked('rate_limit'),
    ],
    'a late retry is a new turn, and a title is not': [
      SEND,
      answered(request(), {}, 500),
      seconds(3),
      blocked('provider'),
      streamed(title, [TEXT, ...DONE], 'close'),
      quietly('blocked'),
      streamed(request(), [TEXT]),
      running,
      more(DONE),
      finished,
    ],
    'a busy socket does not hold the end back': [
      frames('in'),
      SEND,
      streamed(request(), [TEXT]),
      TOKENS,
      more(DONE),
      finished,
    ],
    'a stream after a saved dialog and another click starts nothing': [
      { userSends: 'removed' },
      answered(post('/settings', {}), {}),
      CLICK,
      streamed(title, [TEXT, ...DONE], 'close'),
      seconds(20),
      noRow,
    ],
    'a slow reply to a composer that was replaced survives a click': [
      { userSends: 'removed' },
      streamed(request(), []),
      CLICK,
      seconds(20),
      more([TEXT, ...DONE]),
      finished,
    ],
    'a stream that is cut has no result': [SEND, streamed(request(), [TEXT], 'close'), seconds(14), noResult],
    'an abort after a click is a Stop': [
      SEND,
      streamed(request(), [TEXT]),
      CLICK,
      more('', 'abort'),
      seconds(20),
      stopped,
    ],
    'a second send is a new turn': [
      SEND,
      streamed(request(), [TEXT, ...DONE], 'close'),
      finished,
      SEND,
      streamed(request(), [TEXT]),
      running,
      more(DONE),
      finished,
    ],
  }));

describe('a generic thread', () => {
  const turn = [SEND, streamed(request(), [TEXT, ...DONE], 'close')];

  it('is named by its address, and keeps no query', async () => {
    const { rows, signals } = await onGeneric(
      [...turn, CLICK, { navigate: '/c/2' }, ...turn, CLICK, { navigate: `/c/1?key=${SECRET}` }, ...turn],
      `/c/1?key=${SECRET}`,
    );
    expect(rows.map(({ url }) => url).sort()).toEqual(['https://any.test/c/1', 'https://any.test/c/2']);
    expect(JSON.stringify(signals)).not.toContain(SECRET);
  });

  it('follows a new chat to the address that the page gives it', async () => {
    const { rows } = await onGeneric([
      SEND,
      streamed(request(), [TEXT]),
      { navigate: '/c/1' },
      more(DONE),
      finished,
      ...turn,
      finished,
    ]);
    expect(rows).toMatchObject([{ url: 'https://any.test/c/1', tabIds: [1] }]);
  });

  it('is named by its protocol', async () => {
    const run = (threadId: string): Step[] => {
      const ids = { threadId, runId: 'run-1' };
      const body = { ...ids, messages: [], tools: [], context: [] };
      return [
        SEND,
        streamed(
          post('/agent', body),
          [sseEvent({ type: 'RUN_STARTED', ...ids }), sseEvent({ type: 'RUN_FINISHED', ...ids })],
          'close',
        ),
        seconds(3),
      ];
    };
    const { rows } = await onGeneric([...run('thread-1'), ...run('thread-2')]);
    expect(rows.map(({ threadId, state }) => `${threadId} ${state}`).sort()).toEqual([
      'thread-1 completed',
      'thread-2 completed',
    ]);
  });

  it('goes on streaming while the user sends in another', async () => {
    const { rows } = await onGeneric(
      [
        SEND,
        named('first', streamed(request(), [TEXT])),
        CLICK,
        { navigate: '/c/2' },
        SEND,
        streamed(request(), [TEXT]),
        on('first', more(DONE)),
      ],
      '/c/1',
    );
    expect(rows.map(({ url, state }) => `${url.slice(-1)} ${state}`).sort()).toEqual(['1 completed', '2 running']);
  });
});

describe('a built-in site', () => {
  const understood = [SEND, chat('first', [['progress'], ['complete']], 'close'), finished];
  const level = async (steps: Step[], path = '/c/first') => levels(await onExample(path, steps)).at(-1)?.level;
  const reply = (html: string): Step => ({ dom: `<textarea></textarea>${html}` });

  it.each<[string, string | undefined, Step[]]>([
    ['its adapter understands', 'adapter', [...understood, seconds(30), quietly('completed')]],
    [
      'its send comes after slow preparations',
      'adapter',
      [
        SEND,
        answered(post('/prepare', {}), {}),
        seconds(12),
        chat('first', [['progress']]),
        seconds(20),
        running,
        more(events(['complete'])),
        finished,
      ],
    ],
    ['it moved to a standard protocol', 'protocol', [SEND, streamed(request(), [TEXT, ...DONE], 'close'), finished]],
    [
      'its stream became a standard one',
      'protocol',
      [SEND, streamed(post('/api/chat', {}), [TEXT, ...DONE], 'close'), finished, seconds(30), quietly('completed')],
    ],
    [
      'only its markers are left',
      'markers',
      [
        reply(''),
        SEND,
        talk(),
        reply('<i class="stop"></i>'),
        seconds(1),
        more('', 'close'),
        seconds(20),
        running,
        reply('<p class="reply done" id="1"></p>'),
        seconds(4),
        finished,
      ],
    ],
    ['its address changed', 'activity', [SEND, talk('close'), seconds(3), wentQuiet]],
    [
      'its events changed',
      'activity',
      [SEND, chat('first', [{ piece: 1 }], 'close'), seconds(3), wentQuiet, seconds(30), stillQuiet],
    ],
    ['it changed between two turns', 'activity', [...understood, SEND, talk('close'), seconds(3), wentQuiet]],
    ['its traffic cannot be seen', 'unsupported', [SEND, seconds(10), lost('unsupported')]],
    [
      'a command is typed into it',
      'adapter',
      [...understood, SEND, answered(post('/model', {}), {}), seconds(30), quietly('completed')],
    ],
    [
      'a prompt is queued',
      'adapter',
      [
        SEND,
        chat('first', [['progress']], 'hold', 'reply'),
        SEND,
        answered(post('/queue', {}), {}),
        seconds(30),
        running,
        on('reply', more(events(['complete']))),
        finished,
      ],
    ],
  ])('where %s is read at the level %s', async (_, expected, steps) => expect(await level(steps)).toBe(expected));

  it('ends a turn while the send of the next chat still waits for its reply', () =>
    onExample('/c/first', [
      SEND,
      named('first', streamed(request(), [TEXT])),
      CLICK,
      { navigate: '/c/second' },
      SEND,
      streamed(request(), []),
      on('first', more(DONE)),
      { expect: { thread: 'first', state: 'completed', alerts: ['Finished'] } },
    ]));

  it('makes one row of a new chat that the adapter names late', async () => {
    const steps = [
      SEND,
      answered(post('/upload', {}), {}),
      seconds(11),
      running,
      chat('named', [['progress'], ['complete']]),
      finished,
    ];
    expect((await onExample('/', steps)).rows).toMatchObject([{ threadId: 'named' }]);
  });
});

it.each(['/c/tides', '/#/c/tides', '/?chat=tides'])(
  'leaves the name of the chat at %s out of the outline',
  async (path) => {
    const reply = streamed(post('/rooms/tides/send', { rooms: { tides: 1 } }), [PIECE]);
    const outcome = await onGeneric([SEND, reply, CLICK, { navigate: '/c/7' }, more('', 'close'), seconds(3)], path);
    expect(levels(outcome)[0].outline).toMatchObject([{ path: '/rooms/*/send', requestKeys: ['rooms', 'rooms.*'] }]);
  },
);

it('outlines what followed a send, with no text, id or value', async () => {
  const address = `https://u8f3.api.any.test/v2/chats/8f3a9c/${SECRET}/tides/sendMessage?key=${SECRET}`;
  const body = { prompt: SECRET, options: { [SECRET]: 1, model_name: 'large' } };
  const event = sseEvent({ kind: 'piece', parts: [{ text: SECRET }] });
  const outcome = await onGeneric([SEND, streamed(post(address, body), [event], 'close'), seconds(3)], '/c/tides');
  expect(levels(outcome)[0].outline).toEqual([
    {
      method: 'POST',
      host: '*.api.any.test',
      path: '/v2/chats/*/*/*/sendMessage',
      status: 200,
      type: 'text/event-stream',
      sentBytes: JSON.stringify(body).length,
      receivedBytes: event.length,
      chunks: 1,
      startMs: 5,
      endMs: 5,
      closed: 'ended',
      requestKeys: ['prompt', 'options', 'options.*', 'options.model_name'],
      keys: ['kind', 'parts', 'parts.text'],
    },
  ]);
});
