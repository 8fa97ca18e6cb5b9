import { type ProviderFixtures, SECRET } from '../../support/scenario';
import {
  blocked,
  finished,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  stalled,
  stopped,
  storiesOn,
} from '../../support/story';
import {
  begun,
  block,
  CHAT,
  chatStatus,
  endsAs,
  frame,
  history,
  message,
  next,
  PAGE,
  preamble,
  prompt,
  refused,
  reply,
  stream,
  text,
  trailer,
  unary,
} from './wire';

const overloaded = {
  exception: { error: { reason: 'REASON_COMPLETION_OVERLOADED', localizedMessage: { message: SECRET } } },
};
const question = next([
  block(6, 'ask', { tool: { name: 'ask_user' } }),
  block(7, 'ask', { tool: { args: SECRET } }),
  block(8, 'stage', { stage: {} }),
]);
const byClass = (match: string, lookAlike: string) => ({
  match: `<div class="${match}"></div>`,
  lookAlike: `<div class="${lookAlike}"></div>`,
});

const scenarios = [
  ...storiesOn('https://www.kimi.ai/', {
    'a new chat takes its id and title from the stream': [
      stream('Chat', { message: prompt.message }, [frame({ chat: { id: CHAT, name: 'Untitled Chat' } }), ...preamble]),
      quietly('running', { thread: CHAT }),
      next([frame({ mask: 'chat.name', chat: { id: CHAT, name: 'Tide tables' } }), text(5)]),
      endsAs('COMPLETED'),
      { expect: { thread: CHAT, state: 'completed', title: 'Tide tables', alerts: ['Finished'] } },
    ],
  }),
  ...storiesOn(PAGE, {
    'done without the reply’s status does not end the turn': [
      begun,
      next([message('u1', 'COMPLETED'), ...trailer], 'close'),
      pastGrace,
      noResult,
    ],
    'a question waits on an open stream until work goes on': [
      begun,
      question,
      needsYou('question'),
      next([text(9)]),
      running,
      endsAs('COMPLETED'),
      finished,
    ],
    'the answer closes a question': [
      begun,
      question,
      needsYou('question'),
      unary('ProcessAskUserResult', {}, {}),
      running,
    ],
    'a question is announced once, whether the stream or the chat’s status tells of it': [
      begun,
      question,
      needsYou('question'),
      { reload: true },
      chatStatus('STATUS_ASK_USER_QUESTION'),
      quietly('waiting_for_user'),
    ],
    'a question that was open before the page loaded': [
      chatStatus('STATUS_ASK_USER_QUESTION'),
      quietly('waiting_for_user', { reason: 'question' }),
    ],
    'a truncated reply waits, then continues': [
      begun,
      endsAs('TRUNCATED'),
      needsYou('continue'),
      stream('ContinueChat', reply, [text(1)]),
      running,
      endsAs('COMPLETED'),
      finished,
    ],
    'regenerating is a new turn': [
      begun,
      endsAs('COMPLETED'),
      finished,
      stream('RegenerateMessage', reply, [message('a2', 'GENERATING', 'assistant')]),
      running,
      endsAs('COMPLETED', 'a2'),
      finished,
    ],
    'an exception outranks the end': [
      begun,
      next([block(6, 'x', overloaded)]),
      endsAs('COMPLETED'),
      blocked('provider'),
    ],
    'a used quota': [refused('resource_exhausted', 'CHQ'), blocked('rate_limit')],
    'too many users is not a quota': [refused('resource_exhausted', 'CHU'), blocked('provider')],
    'a renewed login is routine': [refused('unauthenticated', 'CGQ'), begun, pastGrace, running],
    'a login that is not renewed blocks': [refused('unauthenticated', 'CGQ'), pastGrace, blocked('auth')],
    'Stop stays a stop though the chat reads completed': [
      begun,
      unary('CancelChat', reply, {}),
      endsAs('COMPLETED'),
      chatStatus('STATUS_COMPLETED'),
      stopped,
    ],
    'a stop made elsewhere': [begun, endsAs('CANCELLED'), stopped],
    'a reload resumes midway': [
      begun,
      { reload: true },
      stream('ResumeChat', { chatId: CHAT }, [text(6)]),
      running,
      endsAs('COMPLETED'),
      finished,
    ],
    'history ends a turn that was seen running': [begun, { reload: true }, history('COMPLETED'), finished],
    'history keeps an exception': [begun, { reload: true }, history('COMPLETED', [overloaded]), blocked('provider')],
    'old history and read-aloud are silent': [
      history('COMPLETED'),
      stream('MessageSpeech', reply, [text(1), ...trailer], 'close'),
      noTurn,
    ],
    'heartbeats do not count as progress': [
      begun,
      { wait: 100_000 },
      next([frame({ eventOffset: 5, heartbeat: {} })]),
      { wait: 25_000 },
      stalled,
    ],
  }),
];

export default {
  scenarios,
  plainTurns: [
    {
      name: 'Connect stream',
      page: PAGE,
      opening: [stream('Chat', prompt, [])],
      events: [
        ...preamble,
        text(5),
        frame({ notification: { type: 'TYPE_MODEL_DEGRADE', message: SECRET } }),
        message('a1', 'COMPLETED'),
      ],
      trailing: trailer,
      unknownEvents: [frame({ novelty: { status: 'MESSAGE_STATUS_COMPLETED' } }), block(4, 'n', { novelty: {} })],
      replay: [
        stream('ResumeChat', reply, [...preamble, text(5), message('a1', 'COMPLETED'), ...trailer], 'close'),
        history('COMPLETED'),
      ],
    },
  ],
  selectors: {
    reply: byClass('chat-content-item-assistant', 'chat-content-item-user'),
    end: byClass('segment-assistant-actions', 'segment-assistant'),
    stop: byClass('send-button-container stop', 'send-button-container disabled'),
    composer: byClass('send-button-container disabled', 'send-button'),
  },
} satisfies ProviderFixtures;
