import { expect, it } from 'vitest';
import adapter from '../../../lib/providers/claude/adapter';
import { simulate } from '../../support/simulate';
import { get, post, sseEvent, streamed } from '../../support/story';
import * as code from './code-wire';
import * as classic from './sse-wire';
import { CHAT, CHAT_PAGE } from './steps';

const CODE = `https://claude.ai/code/${code.THREAD}`;
const PROJECT = 'https://claude.ai/code/project/chan_01A';

const reply = (block) => [
  streamed(post(classic.chatPath(CHAT, '/completion'), {}), [classic.messageStart('a1'), classic.blockStart(block)]),
];
const session = (...payloads) => [code.subscribe(code.events(1, code.prompt('u1'), ...payloads))];
const activity = sseEvent({ session_id: 'cse_01B', thread_root_id: 'cmsg_01B', working: true }, 'session_activity');

it.each([
  ['thinking', CHAT_PAGE, reply(classic.blocks.thinking), { detail: 'thinking' }],
  ['tool use', CHAT_PAGE, reply(classic.blocks.approvedTool('t1')), { detail: 'using_tools' }],
  ['the tool that asks', CHAT_PAGE, reply(classic.blocks.approval('t1')), { askingTool: 'send_mail' }],
  ['a session’s retry', CODE, session(code.system('api_retry')), { detail: 'retrying' }],
  ['a session’s tool use', CODE, session({ type: 'tool_progress' }), { detail: 'using_tools' }],
  ['background tasks', CODE, session(code.tasks({ task_id: 'b1' }), code.result()), { detail: 'background' }],
  ['the tool that a session asks for', CODE, session(code.canUse('r1', 'Bash')), { askingTool: 'Bash' }],
  [
    'the link of a project’s thread',
    PROJECT,
    [streamed(get('/v1/code/channels/chan_01A/messages/stream'), [activity])],
    { url: `${PROJECT}?thread=cmsg_01B` },
  ],
])('shows %s', async (name, page, steps, row) => {
  const { rows } = await simulate(adapter, { name, page, steps });
  expect(rows).toMatchObject([row]);
});
