import type { TurnWire } from '../../standins/chatgpt/wire';
import { answered, blocked, finished, minutes, more, post, quietly, running, seconds } from '../../support/story';
import { ending, events, exchange, history, json, resume, send, story, streamStatus, writing } from './steps';

const poll = streamStatus('IS_STREAMING');
const polling = (turn: TurnWire) => [
  send(turn, writing(turn), 'reset'),
  resume(json({ detail: { code: 'tokenless_resume_unavailable' } }, 404)),
  poll,
];

function counter(metric = 'chatgpt_web_message_delivery_failure_shown') {
  const tags = { source: 'completion_stream_polling_fallback', failure_reason: 'polling_timeout' };
  return answered(post('/ces/statsc/flush', { counters: [{ namespace: 'default', metric, value: 1, tags }] }), {});
}

export const polls = [
  story('a page that gives up polling is blocked, until the answer turns up', (turn) => [
    ...polling(turn),
    counter('chatgpt_web_something_else'),
    running,
    counter(),
    blocked('network'),
    minutes(2),
    history(exchange(turn)),
    finished,
  ]),
  story('the page’s delivery failure does not touch a turn that it was not polling', (turn) => [
    send(turn, writing(turn), 'hold'),
    poll,
    counter(),
    running,
  ]),
  story('polls a minute apart keep a turn running, and it is given up when they stop', (turn) => [
    send(turn, turn.add(turn.thought()), 'reset'),
    poll,
    minutes(1),
    poll,
    seconds(50),
    running,
    seconds(26),
    blocked('network'),
  ]),
  story('a turn that only a poll showed is given up when polls stop', () => [
    poll,
    running,
    seconds(76),
    blocked('network'),
  ]),
  story('polls that stop because the user left the chat raise no alarm', (turn) => [
    ...polling(turn),
    { navigate: '/c/chat-2' },
    seconds(76),
    quietly('unknown', { thread: turn.conversationId, reason: 'detached' }),
  ]),
  story('polls that stop because the stream resumed do not give the turn up', (turn) => [
    ...polling(turn),
    resume(events(turn.add(turn.thought())), 'hold'),
    minutes(5),
    running,
    more(writing(turn) + ending(turn), 'close'),
    finished,
  ]),
];
