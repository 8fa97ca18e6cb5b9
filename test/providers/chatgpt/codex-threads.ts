import { type PlainTurn, SECRET, type Step } from '../../support/scenario';
import {
  answered,
  blocked,
  finished,
  finishedWith,
  get,
  minutes,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  seconds,
  stalled,
  stillFinished,
  stopped,
  storiesOn,
} from '../../support/story';
import * as wire from './codex-wire';
import { HOME } from './steps';

const { AGENT, active, admitted, call, errorOf, hear, IDLE, resolved, say, send, status, THREAD, thread } = wire;
const PAGE = `${HOME}local/${THREAD}?hostId=local`;

const turn = wire.turnOf('turn-1');
const next = wire.turnOf('turn-2');
const agent = wire.turnOf('agent-turn-1', AGENT, 'turn-1');
const begun = [send(), hear(admitted('turn-1'), ...turn.start, turn.delta)];
const spawn = turn.item('completed', 'collabAgentToolCall', { tool: 'spawnAgent', receiverThreadIds: [AGENT] });
const answer = (id: number | string) => say({ id, result: { decision: 'accept' } });
const interrupt = say({ id: 8, method: 'turn/interrupt', params: { threadId: THREAD, turnId: 'turn-1' } });
const list = (...data: object[]) => call('thread/list', {}, { data });
const resume = (value: object, ...turns: object[]) =>
  call('thread/resume', { threadId: THREAD }, { thread: thread(value, { turns }) });
const turnsList = (params: object, data: object[], nextCursor?: string) =>
  call('thread/turns/list', { threadId: THREAD, ...params }, { data, nextCursor });
const listedAgent = (value: object) => thread(value, { id: AGENT, parentThreadId: THREAD });
const reload: Step = { reload: true };
const frame = (message: object) => JSON.stringify(message);

export const codexTurn: PlainTurn = {
  name: 'Codex thread',
  page: PAGE,
  opening: [send(), hear(admitted('turn-1'))],
  events: [
    ...turn.start,
    turn.delta,
    turn.item('completed', 'agentMessage', { phase: 'final_answer' }),
    turn.completed(),
  ].map(frame),
  trailing: [status(IDLE), turn.event('thread/tokenUsage/updated')].map(frame),
  unknownEvents: [
    turn.event('weather/changed', { status: 'completed', text: SECRET }),
    turn.request(3, 'weather/ask'),
  ].map(frame),
  replay: [...resume(IDLE, turn.record('completed')), ...turnsList({}, [turn.record('completed')])],
};

const ASKS = [
  ['item/commandExecution/requestApproval', {}, 'permission'],
  ['item/fileChange/requestApproval', {}, 'permission'],
  ['item/permissions/requestApproval', {}, 'permission'],
  ['item/tool/requestUserInput', { questions: [{ question: SECRET }] }, 'question'],
  ['item/tool/requestOptionPicker', {}, 'question'],
  ['item/tool/requestSetupCodexContextPicker', {}, 'question'],
  ['mcpServer/elicitation/request', { mode: 'form', turnId: null }, 'question'],
  ['mcpServer/elicitation/request', { mode: 'url', turnId: null }, 'sign_in'],
  ['mcpServer/elicitation/request', { mode: 'openai/userVerification' }, 'sign_in'],
  ['mcpServer/elicitation/request', { mode: 'form', _meta: { codex_approval_kind: 'browser_auth' } }, 'sign_in'],
] as const;

const ERRORS = [
  ['usageLimitExceeded', 'rate_limit'],
  ['projectSpendLimitExceeded', 'rate_limit'],
  [{ responseTooManyFailedAttempts: { httpStatusCode: 429 } }, 'rate_limit'],
  ['unauthorized', 'auth'],
  ['contextWindowExceeded', 'execution'],
  ['cyberPolicy', 'policy'],
  [{ httpConnectionFailed: { httpStatusCode: 502 } }, 'provider'],
  ['somethingNew', 'provider'],
] as const;

const turns = {
  'Codex: a thread takes its name, and a second turn is announced too': [
    ...begun,
    hear({ method: 'thread/name/updated', params: { threadId: THREAD, threadName: 'Fix the parser' } }, ...turn.end()),
    finishedWith({ title: 'Fix the parser' }),
    send(9, 'turn/start'),
    running,
    hear(turn.delta, turn.completed(), ...next.start, admitted('turn-2', 'started', 9)),
    running,
    hear(...next.end()),
    finished,
  ],
  'Codex: a message in mid-turn steers it, and its refusal fails nothing': [
    ...begun,
    hear(...turn.approval(0)),
    needsYou('permission'),
    send(8),
    hear(admitted('turn-1', 'steered', 8)),
    send(9),
    hear({ id: 9, error: { code: -32600, message: SECRET } }),
    quietly('waiting_for_user'),
  ],
  'Codex: a queued message gives one alert, at its own end': [
    ...begun,
    send(8),
    hear(admitted('turn-2', 'queued', 8), ...turn.end()),
    hear(...next.start),
    pastGrace,
    running,
    hear(...next.end()),
    finished,
  ],
  'Codex: a duplicate of a message that was answered leaves nothing running': [
    ...begun,
    hear(...turn.end()),
    finished,
    send(8),
    hear(admitted('turn-1', 'duplicate', 8)),
    minutes(20),
    quietly('inactive'),
  ],
  'Codex: a refused send is blocked': [
    send(),
    hear({ id: 7, error: { code: -32001, message: SECRET } }),
    blocked('provider'),
  ],
  'Codex: Stop is silent, with an ask open and whatever follows it': [
    ...begun,
    hear(...turn.approval(0)),
    needsYou('permission'),
    interrupt,
    stopped,
    hear(resolved(0), status(active()), turn.delta, ...turn.end('interrupted')),
    pastGrace,
    stopped,
  ],
  'Codex: a Stop from elsewhere is silent': [...begun, hear(...turn.end('interrupted')), stopped],
  'Codex: errors that are retried or refuse one request do not end the turn': [
    ...begun,
    hear(turn.event('error', { error: errorOf('serverOverloaded'), willRetry: true })),
    hear(turn.event('error', { error: errorOf({ activeTurnNotSteerable: {} }), willRetry: false })),
    minutes(1),
    running,
  ],
  'Codex: each error has its reason, and one alert': ERRORS.flatMap(([info, reason], index) => {
    const failing = wire.turnOf(`turn-${index}`);
    const error = errorOf(info);
    const events = [failing.event('error', { error, willRetry: false }), failing.completed('failed', error)];
    return [send(), hear(...failing.start, status({ type: 'systemError' }), ...events), blocked(reason)];
  }),
  'Codex: an idle status, or an end that we do not know, is not a success': [
    ...begun,
    hear(status(IDLE)),
    pastGrace,
    noResult,
    hear(...next.start, next.completed('paused')),
    pastGrace,
    noResult,
  ],
  'Codex: a command may be silent for long, and token counts do not delay a stall': [
    ...begun,
    hear(turn.item('started', 'commandExecution')),
    minutes(14),
    hear(turn.event('thread/tokenUsage/updated')),
    running,
    minutes(2),
    stalled,
  ],
  'Codex: a turn goes on over a new socket, and is lost if none resumes it': [
    ...begun,
    wire.socketCloses,
    ...resume(active(), turn.record('inProgress')),
    pastGrace,
    running,
    wire.socketCloses,
    pastGrace,
    noResult,
    ...resume(IDLE, turn.record('completed')),
    finished,
  ],
  'Codex: a thread that the page unsubscribes from raises no alarm': [
    ...begun,
    say({ id: 8, method: 'thread/unsubscribe', params: { threadId: THREAD } }),
    hear(status(IDLE)),
    minutes(1),
    quietly('unknown', { reason: 'detached' }),
  ],
};

const asks = {
  'Codex: each kind of ask waits until its answer': [
    ...begun,
    ...ASKS.flatMap(([method, params, reason], id) => [
      hear(turn.request(id, method, params)),
      needsYou(reason),
      id % 2 ? answer(id) : hear(resolved(id)),
      running,
    ]),
  ],
  'Codex: a flag and its request are one ask, and the page’s own request with that id is no answer': [
    ...begun,
    hear(...turn.approval(0)),
    seconds(2),
    needsYou('permission'),
    ...call('thread/list', {}, { data: [] }, 0),
    quietly('waiting_for_user'),
    answer(0),
    seconds(2),
    running,
  ],
  'Codex: two asks wait until both are answered': [
    ...begun,
    hear(...turn.approval(0)),
    needsYou('permission'),
    hear(turn.request('b', 'item/fileChange/requestApproval', { itemId: 'call-2' })),
    needsYou('permission'),
    answer(0),
    quietly('waiting_for_user'),
    answer('b'),
    running,
  ],
  'Codex: a flag alone asks until it clears': [
    ...begun,
    hear(status(active('waitingOnUserInput'))),
    needsYou('question'),
    hear(status(active())),
    running,
  ],
  'Codex: requests that do not hold the turn raise no ask': [
    ...begun,
    hear(
      status(active('waitingOnUserInput')),
      turn.request(0, 'item/tool/requestUserInput', { isBlocking: false }),
      turn.request(1, 'item/tool/call'),
      turn.request(2, 'account/chatgptAuthTokens/refresh'),
      turn.event('item/autoApprovalReview/started'),
      turn.item('completed', 'agentMessage', { delivery: 'async', questions: [{ title: SECRET }] }),
    ),
    seconds(2),
    running,
  ],
  'Codex: an ask ends with its turn': [
    ...begun,
    hear(...turn.approval(0)),
    needsYou('permission'),
    hear(turn.completed()),
    finished,
  ],
  'Codex: an ask that is sent again after a reload is the same one': [
    ...begun,
    hear(...turn.approval(0)),
    needsYou('permission'),
    reload,
    ...resume(active('waitingOnApproval'), turn.record('inProgress')),
    hear(turn.approval(0)[1]),
    seconds(2),
    quietly('waiting_for_user'),
    answer(0),
    running,
    hear(...turn.end()),
    finished,
  ],
  'Codex: a new socket may reuse the id of an answered ask, or renumber an open one': [
    ...begun,
    hear(turn.request(0, 'mcpServer/elicitation/request')),
    needsYou('question'),
    answer(0),
    wire.socketCloses,
    hear(turn.request(0, 'mcpServer/elicitation/request')),
    needsYou('question'),
    answer(0),
    hear(...turn.approval(1)),
    needsYou('permission'),
    wire.socketCloses,
    hear(...turn.approval(0)),
    quietly('waiting_for_user'),
    answer(0),
    running,
  ],
};

const history = {
  'Codex: old turns and an empty thread announce nothing': [
    ...call('thread/start', {}, { thread: thread(IDLE) }),
    ...resume(IDLE, turn.record('failed', errorOf('other'))),
    ...turnsList({}, [turn.record('completed')]),
    noTurn,
  ],
  'Codex: an ask that is open at load shows as waiting, unannounced': [
    ...resume(active('waitingOnApproval'), turn.record('inProgress')),
    hear(turn.approval(0)[1]),
    seconds(2),
    quietly('waiting_for_user', { reason: 'permission', title: 'Fix the parser' }),
    answer(0),
    hear(...turn.end()),
    finished,
  ],
  'Codex: only the newest turn of a list ends one after a reload': [
    ...begun,
    reload,
    ...turnsList({ cursor: 'older' }, [turn.record('completed')]),
    ...turnsList({ sortDirection: 'asc' }, [turn.record('completed')], 'newer'),
    ...turnsList({}, [turn.record('inProgress'), wire.turnOf('turn-0').record('completed')]),
    running,
    ...turnsList({ sortDirection: 'asc' }, [
      wire.turnOf('turn-0').record('completed'),
      turn.record('failed', errorOf('unauthorized')),
    ]),
    blocked('auth'),
  ],
  'Codex: history that lags a send does not end it': [
    send(),
    ...resume(IDLE, turn.record('completed')),
    pastGrace,
    running,
  ],
  'Codex: a list that was requested before an end does not reopen the turn': [
    ...begun,
    say({ id: 8, method: 'thread/list', params: {} }),
    hear(...turn.end(), { id: 8, result: { data: [thread(active())] } }),
    finished,
    pastGrace,
    stillFinished,
  ],
  'Codex: a turn that was sent just before a reload ends live': [send(), reload, hear(turn.completed()), finished],
  'Codex: history also comes over HTTP': [
    ...begun,
    reload,
    answered(get(`https://codex-cloud-backend.chatgpt.com/v1/threads/${THREAD}`), thread(IDLE)),
    answered(get(`https://codex-cloud-backend.chatgpt.com/v2/threads/${THREAD}/turns`), {
      data: [turn.record('completed')],
    }),
    finishedWith({ title: 'Fix the parser' }),
  ],
};

const subAgents = {
  'Codex: a sub-agent’s waiting flag alone asks, whatever its parent’s status says': [
    ...begun,
    hear(spawn, status(active('waitingOnUserInput'), AGENT), status(active())),
    needsYou('question'),
    hear(status(active(), AGENT), ...turn.end()),
    running,
    hear(status(IDLE, AGENT)),
    finished,
  ],
  'Codex: output from a sub-agent that has ended does not hold its parent open': [
    ...begun,
    hear(spawn, ...agent.start, ...agent.end(), agent.event('item/commandExecution/outputDelta'), ...turn.end()),
    finished,
  ],
  'Codex: a sub-agent is known again after a reload, from its parent’s items': [
    ...begun,
    reload,
    ...resume(active(), { ...turn.record('inProgress'), items: [spawn.params.item] }),
    hear(agent.delta, ...agent.end()),
    pastGrace,
    running,
  ],
  'Codex: a sub-agent that a list shows at work holds its parent open': [
    ...begun,
    reload,
    ...list(listedAgent(active()), thread(active())),
    hear(...turn.end()),
    minutes(20),
    running,
    hear(status(IDLE, AGENT)),
    finished,
  ],
  'Codex: a reload does not finish a parent that waits for its sub-agent': [
    ...begun,
    hear(spawn, ...agent.start, ...turn.end()),
    reload,
    ...list(listedAgent(active()), thread(IDLE)),
    ...resume(IDLE, turn.record('completed')),
    minutes(20),
    running,
    ...list(listedAgent(IDLE), thread(IDLE)),
    finished,
  ],
  'Codex: a listed sub-agent that is not heard from again holds no later turn open': [
    ...list(listedAgent(active()), thread(IDLE)),
    ...begun,
    hear(...turn.end()),
    finished,
  ],
  'Codex: a sub-agent that was taken for a thread does not announce its end': [
    ...begun,
    hear(agent.delta, agent.completed()),
    quietly('inactive', { thread: AGENT }),
    quietly('running', { thread: THREAD }),
  ],
  'Codex: a sub-agent asks on its parent’s row, which finishes only after it': [
    ...begun,
    hear(spawn, ...agent.start, ...agent.approval(3)),
    needsYou('permission', { thread: THREAD }),
    hear(...turn.end()),
    pastGrace,
    quietly('waiting_for_user'),
    answer(3),
    minutes(20),
    running,
    hear(...agent.end()),
    finished,
  ],
  'Codex: a sub-agent’s end or failure is not its parent’s': [
    ...begun,
    hear(...agent.start, agent.completed('failed', errorOf('other'))),
    pastGrace,
    running,
    hear(...turn.end()),
    finished,
  ],
  'Codex: a parent that its sub-agent wakes finishes once': [
    ...begun,
    hear(spawn, ...agent.start, ...turn.end(), ...agent.end()),
    hear(...next.start),
    pastGrace,
    running,
    hear(...next.end()),
    finished,
  ],
  'Codex: a sub-agent that asks after its parent has ended still needs the user': [
    ...begun,
    hear(spawn, ...turn.end()),
    finished,
    hear(...agent.start, ...agent.approval(3)),
    needsYou('permission'),
    answer(3),
    hear(...agent.end()),
    quietly('inactive'),
  ],
};

const finishedThreads = Array.from({ length: 1200 }, (_, index) => thread(IDLE, { id: `old-${index}` }));

export const codexThreads = [
  ...storiesOn(PAGE, { ...turns, ...asks, ...history, ...subAgents }),
  ...storiesOn(HOME, {
    'Codex: a new thread is one row from the home page to its address': [
      ...call('thread/start', {}, { thread: thread(IDLE) }, 6),
      quietly(null),
      ...begun,
      { navigate: PAGE },
      hear(...turn.end()),
      finishedWith({ thread: THREAD }),
    ],
    'Codex: a listed thread that runs is followed, and sub-agents and Dots get no row': [
      ...list(
        thread(active()),
        thread(IDLE, { id: 'thread-2' }),
        listedAgent(active()),
        ...['aeon', 'aeon_child', 'dreaming'].map((threadSource) =>
          thread(active(), { id: threadSource, threadSource }),
        ),
      ),
      hear(...wire.turnOf('dot-turn', 'aeon').start, status(active(), 'unknown')),
      minutes(20),
      running,
      hear(...agent.end(), ...turn.end()),
      finished,
    ],
    'Codex: a running thread outlasts a list of more threads than the page keeps': [
      ...begun,
      hear(spawn, ...agent.start),
      ...list(...finishedThreads),
      hear(...turn.end()),
      running,
      hear(...agent.end()),
      finished,
    ],
    'Codex: an end of a turn never seen, or a socket on another host, makes no row': [
      hear(turn.completed()),
      wire.hearOn('wss://other.chatgpt.com/', next.started),
      quietly(null),
    ],
  }),
];
