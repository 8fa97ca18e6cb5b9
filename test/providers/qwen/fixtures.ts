import { type ProviderFixtures, SECRET } from '../../support/scenario';
import {
  answered,
  blocked,
  finished,
  more,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  post,
  quietly,
  running,
  sseEvent,
  stalled,
  stopped,
  storiesOn,
  streamed,
} from '../../support/story';
import {
  answerEnd,
  begun,
  CHAT,
  created,
  delta,
  doneReply,
  history,
  keepAlive,
  PAGE,
  prompt,
  refusal,
  typing,
  videoPoll,
  videoReply,
  videoStarted,
} from './wire';

const newChat = post('/api/v2/chats/new', {});
const failsWith = (error: unknown) => more([sseEvent({ error, response_id: 'r1' })], 'close');
const byClass = (tag: string, match: string, lookAlike: string) => ({
  match: `<${tag} class="${match}"></${tag}>`,
  lookAlike: `<${tag} class="${lookAlike}"></${tag}>`,
});
const CONTROL = 'qwen-chat-package-comp-new-action-control-container';

const scenarios = [
  ...storiesOn('https://chat.qwen.ai/', {
    'a limit on creating the chat blocks': [
      answered(newChat, refusal('RateLimited', { num: 4 })),
      blocked('rate_limit'),
    ],
    'a login renewed while creating the chat is routine': [
      answered(newChat, refusal('Unauthorized'), 401),
      answered(newChat, { success: true, data: { id: CHAT } }),
      begun,
      pastGrace,
      running,
    ],
  }),
  ...storiesOn(PAGE, {
    'only the answer’s end is the turn’s': [
      streamed(prompt(), [
        created(),
        delta('thinking_summary', 'finished'),
        delta('web_search', 'finished', { role: 'function' }),
      ]),
      running,
      more([typing, answerEnd], 'close'),
      finished,
    ],
    'a close after thinking does not end the turn': [
      streamed(prompt(), [created(), delta('think', 'finished')], 'close'),
      pastGrace,
      noResult,
    ],
    'an image ends with its stream': [
      streamed(prompt('t2i'), [created(), delta('image_gen', 'finished')]),
      running,
      more([], 'close'),
      finished,
    ],
    'two replies end together': [
      streamed(prompt(), [created(), created('r2'), answerEnd]),
      running,
      more([delta('answer', 'finished', {}, 'r2')], 'close'),
      finished,
    ],
    'a research asks first, then runs in the background': [
      streamed(prompt('deep_research', 'deep_thinking'), [created(), typing, answerEnd], 'close'),
      needsYou('question'),
      streamed(prompt('deep_research'), [created('r2'), delta('answer', 'finished', {}, 'r2')]),
      running,
      more([], 'close'),
      finished,
    ],
    'a video ends with its task': [videoStarted, videoPoll('running'), running, videoPoll('success'), finished],
    'a video is followed after a reload': [
      videoStarted,
      { reload: true },
      history({ ...doneReply, ...videoReply }),
      videoPoll('running'),
      running,
      videoPoll('failed'),
      blocked('provider'),
    ],
    'a video in an unknown state runs while it is polled, and has no result once it is not': [
      videoStarted,
      videoPoll('novel'),
      { wait: 60_000 },
      videoPoll('novel'),
      { wait: 60_000 },
      running,
      { wait: 31_000 },
      noResult,
    ],
    'history tells of a failed video': [
      videoStarted,
      { reload: true },
      history({ ...videoReply, error: { code: 'data_inspection_failed' } }),
      blocked('policy'),
    ],
    'a limit lasts for the hours that it names': [
      answered(prompt(), refusal('RateLimited', { num: 4 })),
      blocked('rate_limit'),
      { wait: 3 * 3_600_000 },
      quietly('blocked'),
      { wait: 3_700_000 },
      quietly('inactive'),
    ],
    'a login that is not renewed blocks': [
      answered(prompt(), refusal('unauthorized')),
      running,
      pastGrace,
      blocked('auth'),
    ],
    'an inspection failure is policy': [
      begun,
      failsWith({ code: 'data_inspection_failed', details: SECRET }),
      blocked('policy'),
    ],
    'a busy service is not the user’s quota': [
      begun,
      failsWith({ code: 'quota_limit', details: SECRET }),
      blocked('provider'),
    ],
    'an error may be a bare string': [begun, failsWith(SECRET), blocked('provider')],
    'a quota notice sent as an answer blocks': [
      begun,
      more([delta('answer', 'finished', { extra: { update_member: true } })], 'close'),
      blocked('rate_limit'),
    ],
    'a human check needs the user': [
      answered(prompt(), { ret: ['FAIL_SYS_USER_VALIDATE'], data: { url: SECRET } }),
      needsYou('sign_in'),
      begun,
      running,
    ],
    'Stop is neither a turn nor a finish': [
      begun,
      answered(post(`/api/v2/chat/completions/stop?chat_id=${CHAT}`, { response_id: 'r1' }), { success: true }),
      more([answerEnd], 'close'),
      stopped,
    ],
    'a stop made elsewhere': [begun, more([sseEvent({ 'response.stopped': { response_id: 'r1' } })], 'close'), stopped],
    'read-aloud starts no turn': [streamed(post('/api/v2/tts/completions', {}), [typing, answerEnd], 'close'), noTurn],
    'keep-alives do not count as progress': [
      begun,
      { wait: 100_000 },
      more([keepAlive, delta('KeepAlive', 'typing')]),
      { wait: 25_000 },
      stalled,
    ],
    'history ends a turn that was seen running': [begun, { reload: true }, history(doneReply), finished],
    'history tells of a failure': [
      begun,
      { reload: true },
      history({ done: true, error: { code: 'internal_error' } }),
      blocked('provider'),
    ],
    'old history is silent': [history(doneReply), noTurn],
  }),
];

export default {
  scenarios,
  plainTurns: [
    {
      name: 'event stream',
      page: PAGE,
      opening: [streamed(prompt(), [])],
      events: [
        created(),
        delta('thinking_summary', 'typing'),
        delta('thinking_summary', 'finished'),
        keepAlive,
        typing,
        answerEnd,
      ],
      unknownEvents: [sseEvent({ 'response.novelty': { status: 'finished' } })],
      replay: [history(doneReply)],
    },
  ],
  selectors: {
    reply: byClass('div', 'qwen-chat-message-assistant', 'qwen-chat-message-user'),
    end: byClass('div', `${CONTROL}-regenerate`, `${CONTROL}-copy`),
    composer: byClass('textarea', 'message-input-textarea', 'message-edit-textarea'),
    stop: byClass('button', 'stop-button', 'send-button'),
    comparison: byClass('div', 'qwen-chat-message-dual-message', 'qwen-chat-message'),
    prefer: byClass('button', 'smrm-card__prefer-btn', 'smrm-card__title'),
  },
} satisfies ProviderFixtures;
