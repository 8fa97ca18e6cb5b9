import { type ProviderFixtures, SECRET, type Step } from '../../support/scenario';
import {
  answered,
  blocked,
  finished,
  finishedWith,
  lost,
  more,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  pastStreamingSilence,
  quietly,
  running,
  sseEvent,
  stopped,
  storiesOn,
  streamed,
} from '../../support/story';
import {
  action,
  api,
  begun,
  CHAT,
  created,
  final,
  frame,
  jobStream,
  listed,
  ORIGIN,
  PAGE,
  prompt,
  send,
  status,
  step,
  sync,
  text,
} from './wire';

const end = more([final()], 'close');
const failsWith = (error: string) => more([sseEvent({ error }, 'error')], 'close');
const asks = (type: string) => more([step('on_pending_action', action(type)), step('on_run_step_completed')]);
const failsAs = (type: string) => failsWith(JSON.stringify({ type, info: SECRET }));
const IN_A_YEAR = Date.now() + 365 * 24 * 3_600_000;
const toolDelta = (id: string, fields: object = {}) =>
  more([step('on_run_step_delta', { id, delta: { type: 'tool_calls', tool_calls: [{ name: 'drive' }], ...fields } })]);
const asksToSignIn = toolDelta('step 1', { auth: `https://login.test/${SECRET}`, expires_at: IN_A_YEAR });
const leave: Step[] = [{ navigate: '/c/new' }, more([], 'abort')];

const scenarios = [
  ...storiesOn(`${ORIGIN}/c/new`, {
    'a new chat takes its id from the response and its title from the end': [
      answered(prompt('new'), { streamId: CHAT }),
      streamed(jobStream, [created, text]),
      { navigate: `/c/${CHAT}` },
      running,
      end,
      { expect: { thread: CHAT, state: 'completed', title: 'Tide tables', alerts: ['Finished'] } },
    ],
    'a temporary chat keeps no title': [
      answered(api('openAI', { text: SECRET, isTemporary: true }), { streamId: CHAT }),
      streamed(jobStream, [created, final()], 'close'),
      { expect: { state: 'completed', title: null, alerts: ['Finished'] } },
    ],
  }),
  ...storiesOn(`${ORIGIN}/ai/c/${CHAT}?token=${SECRET}`, {
    'under a path prefix, with tokens in addresses and headers': [
      answered(prompt(CHAT, '/ai'), { streamId: CHAT }),
      streamed(api(`stream/${CHAT}`, undefined, '/ai'), [created, text]),
      running,
      end,
      finished,
    ],
  }),
  ...storiesOn(PAGE, {
    'a finished step and a closed stream do not end the turn': [
      ...begun,
      more([step('on_run_step_completed')], 'close'),
      pastGrace,
      noResult,
    ],
    'a stream on the request itself': [
      streamed(prompt(), [created, frame({ message: true, text: SECRET })]),
      running,
      end,
      finished,
    ],
    'regenerating reuses the prompt’s id': [...begun, end, finished, ...begun, running, end, finished],
    'the status of the job before does not end a turn that is being sent': [
      { ...send, ending: 'hold' },
      status({ active: false, status: 'complete', resumeState: undefined }),
      running,
    ],
    'steering and an empty list start no turn': [
      answered(api('steer', { conversationId: CHAT }), {}),
      listed(),
      noTurn,
    ],
    'a tool approval waits on an open stream': [
      ...begun,
      asks('tool_approval'),
      needsYou('permission', { askingTool: 'search' }),
      answered(api('resume', { conversationId: CHAT, actionId: 'act-1' }), { status: 'resuming' }),
      running,
      end,
      finished,
    ],
    'a question answered elsewhere': [...begun, asks('ask_user_question'), needsYou('question'), more([text]), running],
    'an ask survives a reload, announced once': [
      ...begun,
      asks('tool_approval'),
      needsYou('permission'),
      { reload: true },
      status({ active: true, status: 'requires_action', pendingAction: action('tool_approval') }),
      streamed(jobStream, [sync({ pendingAction: action('tool_approval') })]),
      quietly('waiting_for_user'),
    ],
    'a typed error': [
      ...begun,
      failsWith(JSON.stringify({ type: 'token_balance', info: SECRET })),
      blocked('rate_limit'),
    ],
    'a bad key for the model': [...begun, failsAs('invalid_user_key'), blocked('model_key')],
    'too many messages': [...begun, failsAs('message_limit'), blocked('rate_limit')],
    'too many at once': [answered(prompt(), { type: 'concurrent', limit: 1 }, 429), blocked('rate_limit')],
    'too many at once, on the stream': [...begun, failsAs('concurrent'), blocked('rate_limit')],
    'a refusal': [...begun, failsAs('refusal'), blocked('policy')],
    'an agent that has used up its steps offers to continue': [
      ...begun,
      more([final({ responseMessage: { unfinished: true, finish_reason: 'tool_call_limit' } })], 'close'),
      needsYou('continue'),
      ...begun,
      running,
    ],
    'a reply cut at its limit': [
      ...begun,
      more([final({ responseMessage: { finish_reason: 'length' } })], 'close'),
      finishedWith({ detail: 'truncated' }),
    ],
    'a tool waits for a sign-in while another works': [
      ...begun,
      asksToSignIn,
      needsYou('sign_in', { askingTool: 'drive' }),
      toolDelta('step 2'),
      quietly('waiting_for_user'),
      toolDelta('step 1'),
      quietly('running', { detail: 'using_tools' }),
    ],
    'a sign-in survives a reload, announced once, until the model writes': [
      ...begun,
      asksToSignIn,
      needsYou('sign_in'),
      { reload: true },
      streamed(jobStream, [
        sync({ pendingOAuthPrompts: [{ stepId: 'step 1', authURL: SECRET, expiresAt: IN_A_YEAR }] }),
      ]),
      quietly('waiting_for_user'),
      more([text]),
      running,
    ],
    'a plain error': [...begun, failsWith(SECRET), blocked('provider')],
    'an error inside an ordinary end': [
      ...begun,
      more([final({ responseMessage: { content: [{ type: 'error', error: SECRET }] } })], 'close'),
      blocked('provider'),
    ],
    Stop: [...begun, answered(api('abort', { streamId: CHAT }), {}), stopped, end, stopped],
    'a stop made elsewhere': [...begun, more([final({ aborted: true })], 'close'), stopped],
    'a reconcile frame is not a completion': [
      ...begun,
      more([frame({ final: true, reconcile: true })], 'close'),
      running,
      status({ active: false, status: 'error' }),
      blocked('provider'),
    ],
    'a 401 on the stream is routine': [
      send,
      answered(jobStream, {}, 401),
      running,
      streamed(jobStream, [created, text]),
      end,
      finished,
    ],
    'a job that is gone': [send, answered(jobStream, {}, 404), pastGrace, noResult],
    'the page has half a minute to reconnect': [
      ...begun,
      more([], 'reset'),
      { wait: 30_000 },
      running,
      streamed(jobStream, [sync(), text]),
      end,
      finished,
    ],
    'a network that stays down': [...begun, more([], 'reset'), { wait: 36_000 }, blocked('network')],
    'a reload mid-turn': [
      ...begun,
      { reload: true },
      status({ active: true, status: 'running' }),
      streamed(jobStream, [sync(), text]),
      running,
      end,
      finished,
    ],
    'a turn that ended during a reload': [
      ...begun,
      { reload: true },
      status({ active: false, status: 'complete' }),
      finished,
    ],
    'a chat that was left is not watched': [
      ...begun,
      ...leave,
      pastGrace,
      quietly('unknown', { thread: CHAT, reason: 'detached' }),
    ],
    'a job that no page takes up again goes on at the server, so its loss is announced': [
      ...begun,
      { reload: true },
      pastStreamingSilence,
      lost('detached'),
    ],
    'a chat that was left runs while listed, and leaving the list is not a completion': [
      ...begun,
      ...leave,
      listed(CHAT),
      pastStreamingSilence,
      running,
      listed(),
      pastGrace,
      noResult,
    ],
  }),
];

export default {
  scenarios,
  plainTurns: [
    {
      name: 'job stream',
      page: PAGE,
      opening: [send, streamed(jobStream, [])],
      events: [created, step('on_run_step'), text, step('on_run_step_completed'), final()],
      unknownEvents: [step('on_novelty', { final: true }), frame({ novelty: true })],
      replay: [streamed(jobStream, [sync(), final()], 'close'), status({ active: false, status: 'complete' })],
    },
  ],
  selectors: {
    stop: {
      match: '<button data-testid="stop-generation-button"></button>',
      lookAlike: '<button data-testid="stop-button"></button>',
    },
    composer: {
      match: '<textarea data-testid="text-input"></textarea>',
      lookAlike: '<div id="prompt-textarea"></div>',
    },
  },
} satisfies ProviderFixtures;
