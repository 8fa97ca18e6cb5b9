/** The traffic of a site that no adapter knows, as steps of a story. */
import { it } from 'vitest';
import { parseLevelSignal } from '../../../lib/messages/signal-schema';
import generic from '../../../lib/providers/generic/adapter';
import { type Ending, SECRET, type Step } from '../../support/scenario';
import { simulate } from '../../support/simulate';
import { more, post, quietly, seconds, sseEvent, streamed } from '../../support/story';

export const SEND: Step = { userSends: true };
export const CLICK: Step = { userActs: true };
export const wentQuiet: Step = { expect: { state: 'stalled', reason: 'went_quiet', alerts: ['Went quiet'] } };
export const stillQuiet = quietly('stalled', { reason: 'went_quiet' });
export const noRow = quietly(null);

export const onGeneric = (steps: Step[], path = '/') =>
  simulate(generic, { name: path, page: `https://any.test${path}`, steps });
export const levels = ({ signals }) => signals.flatMap((signal) => parseLevelSignal(signal) ?? []);
export const named = (name: string, step): Step => ({ ...step, name });
export const on = (name: string, step): Step => ({ ...step, on: name });

export const PIECE = sseEvent({ piece: SECRET });
export const talk = (ending: Ending = 'hold') => streamed(post('/v2/talk', { prompt: SECRET }), [PIECE], ending);
export const frames = (dir: 'in' | 'out', ...data: string[]): Step => ({
  socket: { url: 'wss://any.test/ws', frames: data.map((each) => ({ dir, data: each })) },
});
export const TOKENS = frames('in', '{"t":"one"}', '{"t":"three"}', '{"t":"and then the rest"}');
export const slowly = (http, contentType: string): Step[] => [
  { http, response: { contentType, body: '[1' }, ending: 'hold' },
  ...repeat(3, seconds(0.2), more(',2')),
  more(']', 'close'),
];
export const repeat = (count: number, ...steps: Step[]): Step[] => Array(count).fill(steps).flat();

export const chunk = (delta: object, finish_reason: string | null = null) =>
  sseEvent({ id: 'c1', object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] });
export const TEXT = chunk({ content: SECRET });
export const DONE = [chunk({}, 'stop'), 'data: [DONE]\n\n'];
export const TOOL_CALL = [
  chunk({ tool_calls: [{ index: 0, id: 't1', function: { name: 'add' } }] }),
  chunk({}, 'tool_calls'),
  DONE[1],
];
export const request = (role = 'user', content = SECRET) => post('/proxy', { messages: [{ role, content }] });
export const title = request('user', 'Name this chat');
export const WHOLE = {
  id: 'c2',
  object: 'chat.completion',
  choices: [{ index: 0, message: { role: 'assistant', content: SECRET }, finish_reason: 'stop' }],
};

export function each(stories: Record<string, Step[]>, play = onGeneric): void {
  it.each(Object.entries(stories))('%s', (_, steps) => play(steps));
}
