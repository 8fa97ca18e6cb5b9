import { type ProviderFixtures, SECRET } from '../../support/scenario';
import {
  answered,
  blocked,
  finished,
  more,
  noResult,
  pastGrace,
  pastStreamingSilence,
  post,
  quietly,
  running,
  stalled,
  storiesOn,
  streamed,
} from '../../support/story';

const CHAT = '31000000-0000-4000-8000-000000000001';
const PAGE = `https://chat.mistral.ai/work/${CHAT}`;

const line = (type: number, json: unknown) => `${type}:${JSON.stringify({ json })}\n`;
const patch = (path: unknown, value: unknown, messageVersion = 0, messageId = 'a1') =>
  line(15, { type: 'message', messageId, messageVersion, patches: [{ op: 'replace', path, value }] });
const reply = { role: 'assistant', id: 'a1', chatId: CHAT, generationStatus: 'in-progress' };
const root = patch('/', reply);
const text = patch('/contentChunks', [{ type: 'text', text: SECRET }]);
const success = patch('/generationStatus', 'success');
const END = '8:null\n';
const bootstrap = line(15, {
  type: 'bootstrap',
  chat: { id: CHAT },
  messages: [{ role: 'user', content: SECRET, generationStatus: 'success' }],
});
const naming = line(15, { type: 'chat', patches: [{ op: 'replace', path: '/generatedTitle', value: 'Tide tables' }] });

const send = (mode = 'append') => post('/api/chat', { mode, chatId: CHAT, messageId: 'u1', messageInput: SECRET });
const begun = streamed(send(), [root, text]);
const end = more([success, END], 'close');

const scenarios = [
  ...storiesOn('https://chat.mistral.ai/work', {
    'a new chat takes its id and title from the stream': [
      streamed(post('/api/chat', { mode: 'create', content: SECRET }), [bootstrap, root, text]),
      quietly('running', { thread: CHAT }),
      more([success, END, naming], 'close'),
      { wait: 1100 },
      { expect: { thread: CHAT, state: 'completed', title: 'Tide tables', alerts: ['Finished'] } },
    ],
    'an incognito chat keeps no title': [
      answered(post('/api/trpc/message.newChat?batch=1', { 0: { json: { incognito: true } } }), {}),
      streamed(send('start'), [root, naming, text, success, END], 'close'),
      { expect: { state: 'completed', title: null, alerts: ['Finished'] } },
    ],
  }),
  ...storiesOn(PAGE, {
    'an old reply on a stream without a send starts no turn': [
      streamed(send('novelty'), [patch('/', { ...reply, generationStatus: 'success' }), END], 'close'),
      quietly(null),
    ],
    'the user’s own success and the end line do not end the turn': [
      begun,
      more([patch('/generationStatus', 'success', 0, 'u1'), END], 'close'),
      pastGrace,
      noResult,
    ],
    'a status that we do not know is not a success': [
      begun,
      more([patch('/generationStatus', 'novel'), END], 'close'),
      pastGrace,
      noResult,
    ],
    'the older root path': [streamed(send(), [patch([], reply), text]), end, finished],
    'a retry is a new version of the same reply': [
      begun,
      end,
      finished,
      streamed(send('retry'), [patch('/', reply, 1)]),
      running,
      more([patch('/generationStatus', 'success', 1), END], 'close'),
      finished,
    ],
    'an answer continues the reply': [
      begun,
      more([END], 'close'),
      streamed(post('/api/chat/resume', { chatId: CHAT, messageId: 'a1', callbackResults: [{ result: [SECRET] }] }), [
        text,
      ]),
      running,
      end,
      finished,
    ],
    'the message limit lasts as long as it says': [
      streamed(send(), [line(6, { message: SECRET, internalCode: 6200, retryAfterSeconds: 900 })], 'close'),
      blocked('rate_limit'),
      { wait: 890_000 },
      quietly('blocked'),
      { wait: 20_000 },
      quietly('inactive'),
    ],
    'a limit without its wrapper': [streamed(send(), ['6:{"internalCode":6200}\n'], 'close'), blocked('rate_limit')],
    'any other error line': [
      begun,
      more([line(6, { message: SECRET, internalCode: 1 }), END], 'close'),
      blocked('provider'),
    ],
    'an empty 400': [
      { http: send(), response: { status: 400, contentType: 'text/plain', body: '' }, ending: 'close' },
      blocked('execution'),
    ],
    'reasoning may be silent for longer': [
      streamed(send(), [
        root,
        patch('/contentChunks', [{ type: 'text', text: SECRET, _context: { type: 'reasoning', endTime: 1 } }]),
      ]),
      pastStreamingSilence,
      running,
    ],
    'references do not count as progress': [
      begun,
      { wait: 100_000 },
      more([patch('/references', [])]),
      { wait: 25_000 },
      stalled,
    ],
  }),
];

export default {
  scenarios,
  plainTurns: [
    {
      name: 'typed lines',
      page: PAGE,
      opening: [streamed(send(), [])],
      events: [line(16, { disclaimers: [] }), root, text, patch('/moderationCategory', 'safe', 0, 'u1'), success],
      trailing: [END],
      unknownEvents: [
        line(99, { generationStatus: 'success' }),
        line(15, { type: 'novelty' }),
        patch('/novelty', 'success'),
      ],
      // How the site reattaches has not been recorded. A mode that is no send stands in for it.
      replay: [streamed(send('novelty'), [root, text, success, END], 'close')],
    },
  ],
  selectors: {
    reply: {
      match: '<div data-message-author-role="assistant"></div>',
      lookAlike: '<div data-message-author-role="user"></div>',
    },
    end: {
      match: '<button><svg class="lucide-refresh-ccw"></svg></button>',
      lookAlike: '<button><svg class="lucide-copy"></svg></button>',
    },
    composer: { match: '<form><div class="ProseMirror"></div></form>', lookAlike: '<div class="ProseMirror"></div>' },
    stop: {
      match: '<form><button aria-label="Stop generation"></button></form>',
      lookAlike: '<button aria-label="Stop reading"></button>',
    },
  },
} satisfies ProviderFixtures;
