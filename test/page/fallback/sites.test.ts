/** The threads, levels and outline of a site with no adapter, and of one whose adapter has fallen behind. */
import { describe, expect, it } from 'vitest';
import { SECRET, type Step } from '../../support/scenario';
import {
  answered,
  finished,
  lost,
  more,
  post,
  quietly,
  running,
  seconds,
  sseEvent,
  streamed,
} from '../../support/story';
import { chat, events, onExample } from '../example';

import {
  CLICK,
  DONE,
  levels,
  named,
  on,
  onGeneric,
  PIECE,
  request,
  SEND,
  stillQuiet,
  TEXT,
  talk,
  wentQuiet,
} from './steps';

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
