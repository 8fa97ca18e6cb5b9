import { CHAT_PAGE } from './steps';

const marked = (testId: string, inside = '', attributes = '') =>
  `<div data-testid="${testId}" ${attributes}>${inside}</div>`;
const reply = (key: string, streaming: boolean, inside = '') =>
  marked('assistant-message', inside, `data-turn-key="${key}" data-is-streaming="${streaming}"`);
const row = (inside: string, fromTail = 0) => marked('transcript-row', inside, `data-perf-row-from-tail="${fromTail}"`);
const stop = marked('chat-input-stop');
const EMPTY_REGIONS = `<div data-approval-stack data-approval-stack-empty></div>${marked('hub-turn-failure-announcer')}`;
const ANNOUNCEMENT = marked('hub-turn-failure-announcer', '문제가 발생했습니다');
const WARNED = reply('a1', false, marked('message-warning'));
const RUNNING = { running: true, ended: false };
const NOT_ENDED = { running: false, ended: false };

const chat = [
  [
    'a finished reply among empty regions',
    row(reply('a1', false)) + EMPTY_REGIONS + marked('chat-input'),
    { turn: 'a1', running: false, ended: true, composer: true, ask: null, failure: null, stopped: undefined },
  ],
  ['a streaming reply', row(reply('a1', false), 1) + row(reply('a2', true)), RUNNING],
  ['a stop button that stays', row(reply('a2', false)) + stop, RUNNING],
  ['the classic wrapper streaming', '<div data-is-streaming="true"></div>', RUNNING],
  ['a reply with no streaming attribute', row(marked('assistant-message')), NOT_ENDED],
  ['a prompt as the newest row', row(reply('a1', false), 1) + row('Hello'), NOT_ENDED],
  ['an unmounted newest row', row(reply('a1', false), 6), NOT_ENDED],
  ['a reply with a warning', row(WARNED), NOT_ENDED],
  ['an earlier reply’s warning', row(WARNED, 1) + row(reply('a2', false)), { ended: true }],
  ['an approval', '<div data-approval-card-root></div>', { ask: 'permission' }],
  ['a question', '<div data-approval-card-root><div data-ask-user-input-banner></div></div>', { ask: 'question' }],
  ['an announced failure', ANNOUNCEMENT, { failure: 'provider' }],
  ['turn-complete in a running turn', ANNOUNCEMENT + stop, { failure: null }],
];

const code = [
  ['Claude Code’s stop button', marked('code-prompt-stop'), { running: true }],
  ['Claude Code’s working line', marked('code-working-line', '', 'data-turn-working="true"'), { running: true }],
  ['Claude Code’s approval', '<div class="epitaxy-approval-card"></div>', { ask: 'permission' }],
  ['no end in the chat’s attribute, which is always false in Claude Code', row(reply('a1', false)), NOT_ENDED],
];

export default [
  ...chat.map((each) => [...each, CHAT_PAGE]),
  ...code.map((each) => [...each, 'https://claude.ai/code/session_01A']),
];
