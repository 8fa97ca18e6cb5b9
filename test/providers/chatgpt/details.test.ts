import { expect, it } from 'vitest';
import adapter from '../../../lib/providers/chatgpt/adapter';
import { TurnWire } from '../../standins/chatgpt/wire';
import { SECRET } from '../../support/scenario';
import { simulate } from '../../support/simulate';
import * as codex from './codex-wire';
import { SIGNED_OUT } from './inline';
import { get, HOME, ID, json, PAGE, post, send, writing } from './steps';

const turn = new TurnWire(ID, 'turn-1');
const chat = (...messages) => [send(turn, turn.add(...messages), 'hold')];
const task = codex.turnOf('turn-1');
const thread = (...events) => [codex.hear(...task.start, ...events)];
const repository = codex.thread(codex.IDLE, {
  gitInfo: { originUrl: `https://me:${SECRET}@git.test/team/parser.git` },
});
const dotSend = post('messaging/rooms/room-1/messages', {}, json({}));

it.each([
  ['thinking', PAGE, chat(turn.thought()), { detail: 'thinking' }],
  ['tool use', PAGE, chat(...turn.toolStep('search', SECRET)), { detail: 'using_tools' }],
  ['no detail while it writes', PAGE, [send(turn, turn.add(turn.thought()) + writing(turn), 'hold')], { detail: null }],
  [
    'the app that asks',
    PAGE,
    chat({ ...turn.confirmation(), author: { role: 'tool', name: 'calendar' } }),
    { askingTool: 'calendar' },
  ],
  ['a chat’s project', `${HOME}g/g-p-0a1-tax-return/c/${ID}`, chat(turn.thought()), { project: 'tax-return' }],
  ['no project for a GPT', `${HOME}g/g-0a1-tutor/c/${ID}`, chat(turn.thought()), { project: null }],
  ['a signed-out chat’s link', HOME, [SIGNED_OUT.send], { url: `${HOME}uc/${ID}` }],
  ['a Codex thread’s link', HOME, thread(), { url: `${HOME}local/${codex.THREAD}` }],
  ['a Codex command', HOME, thread(task.item('started', 'commandExecution')), { detail: 'using_tools' }],
  ['a Codex retry', HOME, thread(task.event('error', { willRetry: true })), { detail: 'retrying' }],
  ['what Codex asks for', HOME, thread(...task.approval(0)), { askingTool: 'commandExecution' }],
  [
    'a Codex repository',
    HOME,
    [...codex.call('thread/read', {}, { thread: repository }), ...thread()],
    { project: 'parser' },
  ],
  [
    'a Dot’s link',
    `${HOME}dots/home`,
    [get('tbo', { items: [{ id: 'dot-1', messaging_room_id: 'room-1' }] }), dotSend],
    { url: `${HOME}dots/dot-1` },
  ],
])('shows %s', async (name, page, steps, row) => {
  const { rows } = await simulate(adapter, { name, page, steps });
  expect(rows).toMatchObject([row]);
});
