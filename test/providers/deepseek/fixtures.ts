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
  pastStreamingSilence,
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
  almostDone,
  begun,
  business,
  CHAT,
  call,
  close,
  completion,
  hint,
  history,
  PAGE,
  ready,
  resume,
  snapshot,
  status,
  text,
} from './wire';

const end = more([status('FINISHED'), close], 'close');
const challenge = post('/api/v0/chat/create_pow_challenge', { target_path: '/api/v0/chat/completion' }, 'xhr');
const icon = (path: string) => `<div role="button"><svg><path d="${path}"></path></svg></div>`;

const scenarios = [
  ...storiesOn('https://chat.deepseek.com/', {
    'a new chat finishes under its title': [
      begun,
      { navigate: `/a/chat/s/${CHAT}` },
      running,
      more([status('FINISHED'), sseEvent({ content: 'Tide tables' }, 'title'), close], 'close'),
      { wait: 1100 },
      { expect: { thread: CHAT, state: 'completed', title: 'Tide tables', alerts: ['Finished'] } },
    ],
  }),
  ...storiesOn(PAGE, {
    'a finished tool, a quasi status and a finish event end nothing': [
      begun,
      more([
        sseEvent({ p: 'response/fragments/-1/status', o: 'SET', v: 'FINISHED' }),
        almostDone,
        sseEvent({}, 'finish'),
      ]),
      running,
      more([close], 'close'),
      pastGrace,
      noResult,
    ],
    'a filter in an inherited batch blocks': [
      begun,
      more([almostDone, sseEvent({ v: [{ p: 'status', v: 'CONTENT_FILTER' }] }), close], 'close'),
      blocked('policy'),
    ],
    'an incomplete reply waits, then continues under the same id': [
      begun,
      more([status('INCOMPLETE'), close], 'close'),
      needsYou('continue'),
      streamed(call('continue', { message_id: 2 }), [ready(), snapshot(), text]),
      running,
      end,
      finished,
    ],
    'a reply that continues by itself asks nothing': [
      streamed(completion, [ready(), snapshot({ auto_continue: true }), text, status('INCOMPLETE'), close], 'close'),
      streamed(call('continue', { message_id: 2 }), [ready(), snapshot(), text]),
      { wait: 6000 },
      running,
    ],
    'Stop is not a request to continue': [
      begun,
      answered(call('stop_stream', { message_id: 2 }), business(0)),
      more([status('INCOMPLETE'), close], 'close'),
      stopped,
    ],
    'a pre-empted reply leaves the next one running': [
      { ...begun, name: 'first' },
      streamed(call('completion', { prompt: SECRET, preempt: true }), [ready(4), text]),
      { more: status('INCOMPLETE'), on: 'first', ending: 'close' },
      running,
    ],
    'regenerating is a new turn': [
      begun,
      end,
      finished,
      streamed(call('regenerate', { child_message_id: 2 }), [ready(3), text]),
      running,
      end,
      finished,
    ],
    'a rate limit inside HTTP 200, then a retry that reuses the id': [
      streamed(completion, [ready(), hint('rate_limit_reached'), close], 'close'),
      blocked('rate_limit'),
      begun,
      running,
      end,
      finished,
    ],
    'a timeout is the provider’s failure': [
      begun,
      more([hint('generation_timeout'), close], 'close'),
      blocked('provider'),
    ],
    'an expired login in place of the stream': [
      answered(completion, { code: 40003, msg: SECRET, data: null }),
      blocked('auth'),
    ],
    'an expired login on the challenge': [
      answered(challenge, { code: 40003, msg: SECRET, data: null }),
      blocked('auth'),
    ],
    'a passed challenge starts no turn': [answered(challenge, business(0, {})), noTurn],
    'a suspension gives its end': [
      answered(completion, business(5, { is_muted: 1, mute_until: 4102444800 })),
      { expect: { state: 'blocked', reason: 'policy', resetAt: 4102444800_000, alerts: ['Blocked'] } },
    ],
    'a firewall page that is cut still blocks': [
      { http: completion, response: { status: 429, contentType: 'text/html', body: '<html>' }, ending: 'abort' },
      blocked('rate_limit'),
    ],
    'a broken stream resumes': [
      begun,
      more([], 'reset'),
      running,
      streamed(resume, [ready(), snapshot(), text]),
      running,
      end,
      finished,
    ],
    'a reply that ended during a reload is announced once': [
      begun,
      { reload: true },
      answered(resume, business(22, { message_id: 2, role: 'ASSISTANT', status: 'FINISHED' })),
      finished,
      history('FINISHED'),
      quietly('completed'),
    ],
    'a finished prompt in the answer to a resume is not a finished reply': [
      begun,
      { reload: true },
      answered(resume, business(22, { message_id: 1, role: 'USER', status: 'FINISHED' })),
      pastGrace,
      quietly('unknown', { reason: 'detached' }),
    ],
    'a refused resume gives no result, whatever it holds': [
      begun,
      { reload: true },
      answered(resume, business(7, { message_id: 2, role: 'ASSISTANT', status: 'FINISHED' })),
      pastGrace,
      quietly('unknown', { reason: 'detached' }),
    ],
    'history ends a turn that was seen running': [begun, { reload: true }, history('FINISHED'), finished],
    'old history is silent': [history('FINISHED'), noTurn],
    'keep-alives do not count as progress': [begun, { wait: 100_000 }, more([': \n\n']), { wait: 25_000 }, stalled],
    'thinking may be silent for longer': [
      streamed(completion, [ready(), snapshot({}, 'THINK'), text]),
      pastStreamingSilence,
      running,
    ],
  }),
];

export default {
  scenarios,
  plainTurns: [
    {
      name: 'patch stream',
      page: PAGE,
      opening: [streamed(completion, [])],
      events: [ready(), snapshot(), text, sseEvent({ v: SECRET }), almostDone, status('FINISHED')],
      trailing: [close],
      unknownEvents: [sseEvent({ status: 'FINISHED' }, 'novelty'), sseEvent({ novelty: SECRET })],
      replay: [streamed(resume, [ready(), snapshot(), text, status('FINISHED'), close], 'close'), history('FINISHED')],
    },
  ],
  selectors: {
    stop: { match: icon('M2 4.88C2 3'), lookAlike: icon('M8.3125 0.98') },
    send: { match: icon('M8.3125 0.98'), lookAlike: icon('M8.27868 0.81') },
    message: { match: '<div class="ds-message"></div>', lookAlike: '<div class="ds-message-toast"></div>' },
    answer: { match: '<div class="ds-markdown"></div>', lookAlike: '<p class="ds-markdown-paragraph"></p>' },
    continueLike: {
      match: '<div class="ds-button--outlinedNeutral ds-button--capsule ds-button--s"></div>',
      lookAlike: '<div class="ds-button--primary ds-button--capsule ds-button--s"></div>',
    },
    actions: {
      match: '<div class="ds-message"></div><div class="ds-flex"><div role="button"></div></div>',
      lookAlike: '<div class="ds-message"><div class="ds-flex"><div role="button"></div></div></div>',
    },
  },
} satisfies ProviderFixtures;
