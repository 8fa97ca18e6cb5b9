import { type ProviderFixtures, SECRET } from '../../support/scenario';
import {
  answered,
  blocked,
  finished,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  sseEvent,
  stalled,
  stopped,
  storiesOn,
  streamed,
} from '../../support/story';
import {
  accepted,
  active,
  begun,
  CHAT,
  cancel,
  connect,
  done,
  event,
  hear,
  history,
  LOGIN,
  ORIGIN,
  PAGE,
  pastHold,
  pendingCall,
  poll,
  pollSend,
  prompt,
  send,
  signedPost,
  socket,
  tasks,
  text,
} from './wire';

const ends = [hear(done), pastHold, finished];
const failure = event('chat:message:error', { error: { content: SECRET }, done: true });
const confirmation = event('confirmation', { title: SECRET, message: SECRET }, { ack: '7' });
const twoModels = {
  message_ids: [
    { model_id: 'x', message_id: 'a1' },
    { model_id: 'y', message_id: 'a2' },
  ],
};
const secondDone = event('chat:completion', { done: true }, { reply: 'a2' });
const paused = hear(event('chat:completion', pendingCall('search')), active(false));
const TEMPORARY = `local:${SECRET}`;

const scenarios = [
  ...storiesOn(`${ORIGIN}/`, {
    'a new chat takes its id from the response and its title from the socket': [
      connect,
      hear(active(true)),
      send({ chat_id: undefined }),
      { navigate: `/c/${CHAT}` },
      running,
      hear(text, done, event('chat:title', 'Tide tables'), active(false)),
      pastHold,
      { expect: { thread: CHAT, state: 'completed', title: 'Tide tables', alerts: ['Finished'] } },
    ],
    'a temporary chat gives away neither its title nor the socket id in its own': [
      connect,
      answered(prompt({ chat_id: TEMPORARY }), { ...accepted, chat_id: TEMPORARY }),
      running,
      hear(event('chat:completion', { done: true, title: 'Tide tables' }, { chat: TEMPORARY })),
      pastHold,
      { expect: { state: 'completed', title: null, alerts: ['Finished'] } },
    ],
  }),
  ...storiesOn(`${ORIGIN}/ai/c/${CHAT}?token=${SECRET}`, {
    'under a path prefix, with tokens in addresses, headers and frames': [
      socket('out', LOGIN, '/ai'),
      answered(prompt({}, '/ai'), accepted),
      socket('in', [text], '/ai'),
      running,
      socket('in', [done], '/ai'),
      pastHold,
      finished,
    ],
  }),
  ...storiesOn(PAGE, {
    'a finished status step does not end the turn': [
      ...begun,
      hear(event('status', { done: true, description: SECRET })),
      running,
      ...ends,
    ],
    'by long polling': [
      pollSend(...LOGIN),
      send(),
      poll(text, confirmation),
      needsYou('permission'),
      pollSend('437[true]'),
      running,
      poll('2', done),
      pastHold,
      finished,
    ],
    'two models end together': [
      connect,
      send(twoModels),
      hear(text, done),
      pastHold,
      running,
      hear(secondDone),
      pastHold,
      finished,
    ],
    'a turn sent elsewhere ends when its last task does': [
      connect,
      hear(active(true), text, done),
      pastHold,
      running,
      hear(secondDone, active(false)),
      pastHold,
      finished,
    ],
    'an end for a turn never seen running is silent': [connect, hear(done), pastHold, noTurn],
    'a queued prompt withholds the end before it': [...begun, hear(done), send({ id: 'a2' }), pastHold, running],
    'a direct call to the model starts no turn': [
      streamed(signedPost('/api/chat/completions', { messages: [SECRET] }), [sseEvent({})], 'close'),
      noTurn,
    ],
    'a confirmation waits for its acknowledgement': [
      ...begun,
      hear(confirmation),
      needsYou('permission'),
      socket('out', ['437[true]']),
      running,
      ...ends,
    ],
    'a question times out': [
      ...begun,
      hear(event('request:user_input', { questions: [SECRET], timeout_ms: 60_000 }, { ack: '1' })),
      needsYou('question'),
      { wait: 61_000 },
      running,
    ],
    'code that the page runs raises no ask': [
      ...begun,
      hear(event('execute:python', { code: SECRET }, { ack: '2' })),
      running,
    ],
    'a tool approval outlives its task': [
      ...begun,
      paused,
      needsYou('permission'),
      answered(signedPost(`/api/v1/chats/${CHAT}/messages/a1/resolve`, { call_id: 'call-1', action: 'approve' }), {}),
      running,
      hear(active(true), text),
      ...ends,
    ],
    'a saved question survives a reload, announced once': [
      ...begun,
      hear(event('chat:completion', pendingCall('ask_user')), active(false)),
      needsYou('question'),
      { reload: true },
      history(pendingCall('ask_user')),
      tasks(),
      quietly('waiting_for_user'),
    ],
    'an ask stopped elsewhere is done, then cancelled': [
      ...begun,
      paused,
      needsYou('permission'),
      hear(done, cancel),
      pastHold,
      stopped,
    ],
    Stop: [
      ...begun,
      answered(signedPost(`/api/tasks/chat/${CHAT}/stop`, {}), {}),
      stopped,
      hear(cancel, active(false)),
      stopped,
    ],
    'an error outlasts a later done and cancel': [
      ...begun,
      hear(failure, done, cancel, active(false)),
      pastHold,
      blocked('provider'),
    ],
    'a refused request': [connect, answered(prompt(), { detail: SECRET }, 401), blocked('auth')],
    'a task that exits with no result': [...begun, hear(active(false)), pastGrace, noResult],
    'a lost socket, before any event': [connect, send(), { ...hear(), ending: 'close' }, pastGrace, noResult],
    'heartbeats do not prevent a stall': [
      ...begun,
      { wait: 100_000 },
      hear('2'),
      socket('out', ['3', '42["heartbeat",{}]']),
      { wait: 25_000 },
      stalled,
    ],
    'a reload mid-turn': [...begun, { reload: true }, connect, history({ done: false }), tasks('t1'), running, ...ends],
    'a turn that ended during a reload': [
      ...begun,
      { reload: true },
      history({ done: true }),
      tasks('title-task'),
      finished,
    ],
    'old history, and an action on it, are silent': [
      connect,
      history({ done: true }),
      hear(event('status', {}), event('chat:message', { content: SECRET })),
      noTurn,
    ],
  }),
];

export default {
  scenarios,
  plainTurns: [
    {
      name: 'Socket.IO',
      page: PAGE,
      opening: [send(), connect],
      events: [active(true), text, event('status', { done: true }), done],
      trailing: [event('chat:message:follow_ups', { follow_ups: [SECRET] }), active(false)],
      unknownEvents: [event('chat:novelty', { done: true }), '42["novelty",{"done":true}]'],
      replay: [hear(text, done), history({ done: true })],
    },
  ],
  selectors: {
    reply: { match: '<div id="message-a1"></div>', lookAlike: '<div id="message-input-container"></div>' },
    end: {
      match: '<button class="regenerate-response-button"></button>',
      lookAlike: '<button class="copy-response-button"></button>',
    },
    stop: {
      match: '<form><button aria-label="Stop"></button></form>',
      lookAlike: '<button aria-label="Stop"></button>',
    },
    composer: { match: '<div id="chat-input"></div>', lookAlike: '<div id="chat-input-container"></div>' },
  },
} satisfies ProviderFixtures;
