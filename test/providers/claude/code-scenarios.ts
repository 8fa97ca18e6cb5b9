import { type PlainTurn, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  minutes,
  more,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  seconds,
  sseEvent,
  stopped,
  storiesOn,
} from '../../support/story';
import * as wire from './code-wire';
import { CHAT_PAGE, limited, RESETS_AT } from './steps';

const { canUse, changed, events, history, prompt, result, row, said, submit, subscribe, THREAD } = wire;

const LIST_PAGE = 'https://claude.ai/code';
const SESSION_PAGE = `${LIST_PAGE}/${THREAD}`;

const tell = (...args: Parameters<typeof events>) => more(events(...args));
const begun = [subscribe(), submit(prompt('u1')), tell(1, prompt('u1'), said())];
const busyRow = row('running', 'working');
const readyRow = row('idle', 'review_ready');
const askingRow = (request_id: string, tool_name: string) =>
  row('requires_action', 'blocked', {
    external_metadata: { pending_action: { request_id, tool_name, input: SECRET } },
  });
const pastHold = seconds(6);
const summary = (fields: object) => ({ post_turn_summary: fields });
const archivedRow = row('idle', 'completed', { status: 'archived' });
const LIST_ENDS = [
  ['as completed', row('idle', 'completed'), finished],
  ['as ready, in the long spelling', row('WORKER_STATUS_IDLE', 'SESSION_STATUS_BUCKET_REVIEW_READY'), finished],
  ['as ready, with a stale summary', row('idle', 'review_ready', summary({ status_category: 'failed' })), finished],
  [
    'as failed, with a stale summary',
    row('idle', 'failed', summary({ status_category: 'review_ready' })),
    blocked('execution'),
  ],
  ['as blocked', row('idle', 'blocked'), needsYou('question')],
  [
    'with something for the user to do',
    row('idle', 'completed', summary({ needs_action: SECRET })),
    needsYou('question'),
  ],
  ['silently when it is archived', archivedRow, stopped],
] as const;
const socket = (...payloads: object[]): Step => ({
  socket: {
    url: `wss://claude.ai/v1/sessions/ws/${THREAD}/subscribe`,
    frames: payloads.map((payload) => ({ dir: 'in', data: JSON.stringify(payload) })),
  },
});

export const codeTurn: PlainTurn = {
  name: 'Claude Code',
  page: SESSION_PAGE,
  opening: [submit(prompt('u1')), subscribe()],
  events: events(1, prompt('u1'), said(), result()),
  trailing: [sseEvent({ connection_status: 'connected' }, 'session_update'), wire.ephemeral('message_stop')],
  unknownEvents: [sseEvent({ payload: { type: 'weather', note: SECRET } }, 'client_event')],
  replay: [history(prompt('u1'), said(), result()), subscribe(events(1, prompt('u1'), said(), result()))],
};

export const codeScenarios = [
  ...storiesOn(SESSION_PAGE, {
    "Code: only the session's own result ends a turn": [
      ...begun,
      more(wire.ephemeral('message_stop')),
      tell(3, wire.system('api_retry'), said({ parent_tool_use_id: 't1', error: 'overloaded' })),
      quietly('running', { thread: THREAD }),
      tell(5, result()),
      finished,
      more([wire.ephemeral('message_stop'), ...events(6, wire.system('init'), wire.tasks())]),
      quietly('completed'),
    ],
    'Code: history, its replay, and posts other than prompts start no turn': [
      history(prompt('u0'), canUse('r0', 'Bash'), said(), result()),
      subscribe(events(1, prompt('u0'), canUse('r0', 'Bash'), said(), result())),
      submit({ ...prompt('u1'), shouldQuery: false }),
      submit(wire.request('r1', { subtype: 'set_model' })),
      noTurn,
    ],
    'Code: history that loads after a send is older than it': [
      submit(prompt('u1')),
      history(prompt('u0'), said(), result()),
      running,
      subscribe(events(4, prompt('u1'), said(), result()), 'eventsource'),
      finished,
    ],
    'Code: a permission outlasts a queued prompt, and is answered here': [
      ...begun,
      tell(3, canUse('r1', 'Bash')),
      needsYou('permission'),
      submit(prompt('u2')),
      tell(4, prompt('u2')),
      quietly('waiting_for_user'),
      submit(wire.response('r1')),
      tell(5, wire.response('r1'), result({ queued_turn_count: 1 })),
      running,
      tell(7, said(), result()),
      finished,
    ],
    'Code: asks close when cancelled or settled elsewhere, and a non-blocking one is ignored': [
      ...begun,
      tell(3, canUse('r0', 'Bash', { non_blocking: true })),
      running,
      tell(4, canUse('r1', 'AskUserQuestion')),
      needsYou('question'),
      tell(5, wire.toolResult('call-r1')),
      running,
      tell(6, wire.request('r2', { subtype: 'elicitation' })),
      needsYou('question'),
      tell(7, { type: 'control_cancel_request', request_id: 'r2' }),
      running,
    ],
    'Code: an ask in history shows as waiting, unannounced': [
      history(prompt('u1'), said(), canUse('r1', 'Bash')),
      subscribe(),
      quietly('waiting_for_user', { reason: 'permission' }),
      tell(4, wire.response('r1'), result()),
      finished,
    ],
    'Code: a "success" that is an error is a failure': [
      ...begun,
      tell(3, said({ error: 'authentication_failed' }), result({ is_error: true })),
      blocked('auth'),
      tell(5, prompt('u2'), result({ subtype: 'error_max_turns', is_error: true })),
      blocked('execution'),
    ],
    'Code: a limit has its reset time': [
      ...begun,
      tell(3, { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: RESETS_AT } }),
      running,
      tell(4, said({ error: 'rate_limit' }), result({ is_error: true })),
      limited,
    ],
    'Code: a refused prompt is blocked': [subscribe(), submit(prompt('u1'), 401), blocked('auth')],
    "Code: an interrupt is a Stop, and its error is not the next turn's": [
      ...begun,
      submit(wire.interrupt('i1')),
      stopped,
      submit(prompt('u2')),
      tell(3, wire.interrupt('i1'), wire.aborted, prompt('u2')),
      running,
      tell(6, said(), wire.interrupt('i2'), said(), wire.aborted),
      stopped,
    ],
    'Code: background tasks keep a turn open, and the reply after them gives one alert': [
      ...begun,
      tell(3, wire.tasks({ task_id: 'b1' }), result()),
      minutes(20),
      running,
      tell(5, wire.tasks({ task_id: 'b2', ambient: true }), wire.system('init')),
      pastHold,
      running,
      tell(7, said(), result()),
      finished,
    ],
    'Code: background tasks that end with no further reply finish the turn': [
      ...begun,
      tell(3, wire.tasks({ task_id: 'b1' }), result(), wire.tasks()),
      pastHold,
      finished,
    ],
    'Code: a task that an earlier turn left running does not hold the next one open': [
      ...begun,
      tell(3, wire.tasks({ task_id: 'server' }), result()),
      submit(prompt('u2')),
      running,
      tell(5, prompt('u2'), said(), result()),
      finished,
    ],
    'Code: a turn survives a reopened stream, and not one that stays closed': [
      ...begun,
      wire.closeStream('close'),
      subscribe(),
      pastGrace,
      running,
      wire.closeStream('close'),
      pastGrace,
      noResult,
    ],
    'Code: a turn that ends during a reload is announced from history': [
      ...begun,
      { reload: true },
      history(prompt('u1'), said(), result()),
      finished,
    ],
    "Code: the watch stays out of a session's own events, and takes over when the user leaves": [
      wire.watch,
      ...begun,
      changed(busyRow),
      changed(readyRow),
      pastHold,
      running,
      { navigate: '/code' },
      wire.closeStream('abort'),
      minutes(20),
      running,
      changed(readyRow),
      pastHold,
      finished,
    ],
    'Code: an ask is the same one in the events and in the watch': [
      ...begun,
      tell(3, canUse('r1', 'Bash')),
      needsYou('permission'),
      { reload: true },
      wire.watch,
      changed(askingRow('r1', 'Bash')),
      quietly('waiting_for_user'),
      changed(busyRow),
      running,
    ],
    'Code: the older socket carries the same messages': [
      socket(prompt('u1'), said()),
      running,
      socket(result()),
      finished,
    ],
  }),
  ...storiesOn(LIST_PAGE, {
    'Code: loading the list raises no alert': [
      wire.list(
        busyRow,
        { ...askingRow('r1', 'Bash'), id: 'cse_01B' },
        { ...readyRow, id: 'cse_01C' },
        { ...row('idle', 'blocked'), id: 'cse_01D', updated_at: '2020-01-01T00:00:00Z' },
        { ...row('idle', 'failed'), id: 'cse_01F' },
        { ...row('idle', 'blocked'), id: 'cse_01G' },
        { ...busyRow, id: 'cse_01E', title: '__warming__' },
      ),
      quietly('running', { thread: THREAD, title: 'Fix the build' }),
      quietly('waiting_for_user', { thread: 'session_01B' }),
      pastHold,
      quietly('waiting_for_user', { thread: 'session_01G', reason: 'question' }),
      ...['C', 'D', 'E', 'F'].map((name) => quietly(null, { thread: `session_01${name}` })),
    ],
    'Code: the watch follows a session from its start to its end': [
      wire.watch,
      changed(readyRow),
      quietly(null),
      changed(row('WORKER_STATUS_UNSPECIFIED', 'working')),
      running,
      changed({ session: askingRow('r1', 'AskUserQuestion') }),
      needsYou('question'),
      changed(busyRow),
      running,
      changed(row('requires_action', 'blocked')),
      pastHold,
      needsYou('permission'),
      changed(readyRow),
      changed(readyRow),
      pastHold,
      finished,
    ],
    'Code: a listed session that goes idle has finished only if the list says so': [
      wire.list(busyRow),
      wire.watch,
      changed(row('idle', 'something_new')),
      pastGrace,
      noResult,
      changed(row('idle', 'something_new', { external_metadata: summary({ status_category: 'need_input' }) })),
      pastHold,
      needsYou('question'),
    ],
    ...Object.fromEntries(
      LIST_ENDS.map(([name, ended, expected]) => [
        `Code: a listed session ends ${name}`,
        [
          wire.list(busyRow),
          wire.watch,
          changed(ended),
          changed(ended),
          pastHold,
          expected,
          wire.list(ended),
          pastGrace,
          quietly(expected.expect.state),
        ],
      ]),
    ),
    'Code: the long spellings run and ask': [
      wire.list(row('WORKER_STATUS_UNSPECIFIED', 'SESSION_STATUS_BUCKET_WORKING')),
      running,
      wire.watch,
      changed(row('WORKER_STATUS_UNSPECIFIED', 'SESSION_STATUS_BUCKET_BLOCKED')),
      pastHold,
      needsYou('permission'),
    ],
    'Code: a session that the service moves from review to completed ends once': [
      wire.list(busyRow),
      wire.list(readyRow),
      pastHold,
      finished,
      wire.list(row('idle', 'completed')),
      pastHold,
      quietly('completed'),
    ],
    'Code: a question at the end of a turn closes when the session runs again or is archived': [
      wire.watch,
      ...[busyRow, archivedRow].flatMap((later) => [
        changed(busyRow),
        changed(row('idle', 'blocked')),
        pastHold,
        needsYou('question'),
        changed(later),
        later === busyRow ? running : stopped,
      ]),
    ],
    'Code: a page that never saw a session run hears its end in the list': [
      wire.list(busyRow),
      { reload: true },
      wire.list(readyRow),
      pastHold,
      finished,
    ],
    'Code: a running session outlasts a list of more sessions than the page keeps': [
      wire.list(busyRow, ...Array.from({ length: 1200 }, (_, index) => ({ ...readyRow, id: `cse_old${index}` }))),
      wire.list(readyRow),
      pastHold,
      finished,
    ],
  }),
  ...storiesOn(CHAT_PAGE, {
    "Code: a chat's sandbox gets no row of its own": [
      wire.list(busyRow),
      subscribe(events(1, prompt('u1'), said(), result())),
      quietly(null),
    ],
  }),
];
