import { it } from 'vitest';
import adapter from '../../lib/providers/chatgpt/adapter';
import { PAGE, send, story, writing } from '../providers/chatgpt/steps';
import { simulate } from '../support/simulate';
import { more, noResult, pastGrace, quietly, seconds } from '../support/story';

const LEAVE = { navigate: '/c/another' };
const detached = quietly('unknown', { reason: 'detached' });

it.each([
  ['after the user left the chat is detached', [LEAVE, more('', 'abort')], detached],
  ['just before the address changes is detached', [more('', 'abort'), LEAVE], detached],
  ['long before the user left has no result', [more('', 'abort'), seconds(3), LEAVE], noResult],
  ['after they came back has no result', [LEAVE, { navigate: PAGE }, more('', 'abort')], noResult],
  ['by the server has no result, wherever the user is', [LEAVE, more('', 'close')], noResult],
])('a stream dropped %s', (name, steps, outcome) =>
  simulate(
    adapter,
    story(name, (turn) => [send(turn, writing(turn), 'hold'), ...steps, pastGrace, outcome]),
  ),
);
