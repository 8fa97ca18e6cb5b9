import { type Expectation, type Scenario, SECRET, type Step } from '../../support/scenario';
import {
  ANSWER,
  CHAT,
  calling,
  card,
  completion,
  DONE,
  data,
  delta,
  ending,
  form,
  PAGE,
  pageOf,
  resultOf,
  TEXT,
  toolList,
  toolRun,
} from './wire';

const story = (name: string, ...steps: Step[]): Scenario => ({ name, page: PAGE, steps });
const after = (wait: number, expect: Expectation): Step[] => [{ wait }, { expect }];
const RUNNING = after(4000, { state: 'running', alerts: [] });
const finished = (thread?: string) => after(1500, { thread, state: 'completed', alerts: ['Finished'] });
const blocked = (reason: Expectation['reason']) => after(2500, { state: 'blocked', reason, alerts: ['Blocked'] });
const needs = (reason: Expectation['reason']) =>
  after(5000, { state: 'waiting_for_user', reason, alerts: ['Needs you'] });
const STOPPED: Step = { expect: { state: 'inactive', reason: 'stopped', alerts: [] } };
const NO_RESULT = after(2500, { state: 'unknown', reason: 'no_result', alerts: ['Lost track'] });

const wantsTools = (...names: string[]) => completion(calling(...names) + ending('tool_calls'));
const answersAfter = (name: string) => completion(ANSWER, 'close', resultOf(name));
const NO_THINKING = { chat_template_kwargs: { enable_thinking: false } };

export const scenarios: Scenario[] = [
  story('a reply', completion(TEXT, 'hold'), ...RUNNING, { more: ending('stop'), ending: 'abort' }, ...finished()),
  story('an output limit', completion(TEXT + ending('length')), ...finished()),
  story('a queued prompt', completion(ANSWER), completion(TEXT, 'hold'), ...RUNNING),
  story(
    'a title and a warm-up are no turns',
    completion(ANSWER, 'close', { messages: CHAT.messages, stream: true, ...NO_THINKING }),
    completion('{}', 'close', { ...CHAT, stream: false, n_predict: 0 }),
    ...after(1500, { state: null, alerts: [] }),
  ),
  story('a first prompt with thinking off', completion(ANSWER, 'close', { ...CHAT, ...NO_THINKING }), ...finished()),
  story(
    'a long prompt being read is no hang',
    completion(data({ choices: [{ delta: { content: null } }], prompt_progress: { total: 9000 } }), 'hold'),
    ...after(300_000, { state: 'running', alerts: [] }),
  ),
  story('a hang', completion(TEXT, 'hold'), ...after(121_000, { state: 'stalled', alerts: ['Stalled'] })),
  story('Stop', completion(TEXT, 'abort'), STOPPED),
  story(
    'too long a prompt',
    completion(`{"error":{"message":"${SECRET}"}}`, 'close', CHAT, 400),
    ...blocked('execution'),
  ),
  story('a wrong key', completion('', 'abort', CHAT, 401), ...blocked('auth')),
  story(
    'an error in the stream',
    completion(TEXT + data({ error: { code: 500, message: SECRET } }) + ending('stop')),
    ...blocked('provider'),
  ),
  story('a reset', completion(TEXT, 'reset'), ...blocked('network')),
  story('a finish with no end', completion(TEXT + delta({}, 'stop')), ...NO_RESULT),
  story('an end with no finish', completion(TEXT + DONE), ...NO_RESULT),
  story(
    'two chats in one tab',
    { ...completion(TEXT, 'hold'), name: 'first' },
    { navigate: pageOf('chat-2') },
    completion(TEXT, 'hold'),
    { more: ending('stop'), on: 'first', ending: 'close' },
    ...finished('chat-1'),
    { expect: { thread: 'chat-2', state: 'running', alerts: [] } },
  ),
  story(
    'a slow tool that is allowed',
    toolList('clock'),
    wantsTools('clock'),
    toolRun('clock', 'hold'),
    ...after(300_000, { state: 'running', alerts: [] }),
    { more: '{}', ending: 'close' },
    answersAfter('clock'),
    ...finished(),
  ),
  story('tool calls with the finish reason of an answer', completion(calling('remote') + ending('stop')), ...RUNNING),
  story('Stop during a tool', toolList('clock'), wantsTools('clock'), toolRun('clock', 'abort'), STOPPED),
  story(
    "the card of an MCP server's tool",
    { dom: form('square') },
    wantsTools('remote'),
    ...RUNNING,
    { dom: form('square') + card('shield-question') },
    ...needs('permission'),
    { dom: form('square') },
    ...RUNNING,
    answersAfter('remote'),
    ...finished(),
  ),
  story(
    'cards that are not drawn, each announced once',
    toolList('clock', 'files'),
    wantsTools('clock', 'files'),
    ...needs('permission'),
    toolRun('clock'),
    ...needs('permission'),
    toolRun('files'),
    ...needs('continue'),
    answersAfter('files'),
    ...finished(),
  ),
  story(
    'a tool loop goes on while another chat is shown',
    wantsTools('remote'),
    { navigate: pageOf('chat-2') },
    answersAfter('remote'),
    ...finished('chat-1'),
    { expect: { thread: 'chat-2', state: null, alerts: [] } },
  ),
  story(
    'a reply made again after a tool is a new turn',
    wantsTools('remote'),
    answersAfter('remote'),
    ...finished(),
    answersAfter('remote'),
    ...finished(),
  ),
  story(
    'a new prompt ends the wait for a tool',
    toolList('clock'),
    wantsTools('clock'),
    completion(TEXT, 'hold'),
    ...RUNNING,
  ),
];
