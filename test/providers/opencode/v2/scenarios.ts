import { type PlainTurn, SECRET, type Step } from '../../../support/scenario';
import {
  blocked,
  finished,
  finishedWith,
  minutes,
  more,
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
} from '../../../support/story';
import { CHIP, dock, row, submit2 } from '../markup';
import { events, PAGE, ROOT } from '../wire';
import { active, connect, error, event, get, idle, post, session } from './wire';

const CHILD = 'ses_child';
const OTHER = 'ses_other';
const one = session();
const two = session(ROOT, 2);
const child = session(CHILD);
const other = session(OTHER);
const IN_A_YEAR = Date.now() + 365 * 24 * 3_600_000;

const begun = () => connect(one.created(), one.start());
const startsChild = () => events(one.callsTool(), child.created({ parentID: ROOT }), child.start());
const leavesChild = () => [begun(), startsChild(), events(one.leavesRunning({ sessionID: CHILD }), one.succeeded())];
const leavesShell = () => [begun(), events(one.callsTool(), one.leavesRunning({ shellID: 'sh_1' }), one.succeeded())];
const answersReport = (job: object) =>
  events(two.report(job), two.started(), two.delivered(), two.text(), two.succeeded());
const toolLeftRunning = (job: object) => ({
  content: [{ type: 'tool', state: { metadata: { status: 'running', ...job } } }],
});
const form = () => event('form.created', { form: { id: 'frm_1', sessionID: ROOT, title: SECRET } });

const needsPermission: Step[] = [seconds(3), needsYou('permission', { askingTool: 'shell' })];
const inBackground = quietly('running', { detail: 'background' });
const reload: Step = { reload: true };
const reset = more('', 'reset');

const turns: Record<string, Step[]> = {
  'a turn ends with its execution, and takes its title later': [
    begun(),
    events(one.text(), one.work('step.ended', { finish: 'stop' })),
    quietly('running', { project: 'project' }),
    events(one.succeeded(), one.of('session.renamed', { title: 'Fix the build' })),
    seconds(2),
    finishedWith({ title: 'Fix the build' }),
    events(two.start()),
    running,
    events(two.succeeded()),
    finished,
  ],
  'a prompt sent mid-turn joins it, also when it just misses the execution': [
    begun(),
    events(two.prompt(), one.succeeded()),
    running,
    events(two.started(), two.delivered(), two.succeeded()),
    finished,
  ],
  'the end of a turn never seen running': [connect(other.created(), other.succeeded()), noTurn],
  'a wrong password': [connect(), post('prompt', { id: one.promptId, text: SECRET }, {}, 401), blocked('auth')],
  ...Object.fromEntries(
    (
      [
        ['auth', 'model_key'],
        ['quota', 'rate_limit'],
        ['model-budget-limit', 'rate_limit'],
        ['content-filter', 'policy'],
        ['invalid-request', 'execution'],
        ['internal', 'provider'],
      ] as const
    ).map(([type, reason]) => [
      `the error provider.${type}`,
      [begun(), events(one.failed(`provider.${type}`)), blocked(reason)],
    ]),
  ),
  'a failed step or compaction is retried': [
    begun(),
    events(one.work('compaction.failed'), one.work('step.failed'), one.retry(10_000)),
    minutes(3),
    quietly('running', { detail: 'retrying' }),
    events(one.text(), one.succeeded()),
    finished,
  ],
  'a usage limit blocks once, and the work after it is a new turn': [
    begun(),
    events(one.retry(900_000, { retryAfterMs: 3_600_000 })),
    blocked('rate_limit'),
    minutes(15),
    events(one.work('step.started'), one.retry(900_000)),
    quietly('blocked'),
    events(one.work('step.started'), one.text()),
    running,
    events(one.succeeded()),
    finished,
  ],
  Stop: [begun(), events(one.interrupted('user')), stopped],
  'Stop in a tab whose stream is older than the tap': [
    { dom: row('UserMessage') + submit2('stop') },
    seconds(5),
    running,
    post('interrupt?resume=true', {}, { interrupted: true }),
    stopped,
  ],
  'a shutdown is not a Stop': [begun(), events(one.interrupted('shutdown')), pastGrace, noResult],
  'an execution that another supersedes': [
    begun(),
    events(one.interrupted('superseded'), two.start()),
    pastGrace,
    running,
    events(two.succeeded()),
    seconds(6),
    finished,
  ],
  'heartbeats do not hide a hang': [
    begun(),
    seconds(100),
    events(': heartbeat\n\n', one.of('session.usage.updated')),
    seconds(30),
    stalled,
  ],
  'quiet reasoning and a quiet tool do not stall': [
    begun(),
    events(one.work('reasoning.started')),
    minutes(5),
    quietly('running', { detail: 'thinking' }),
    events(one.callsTool(), one.work('text.ended')),
    minutes(5),
    quietly('running', { detail: 'using_tools' }),
  ],
  "the server's clock is set back": [
    begun(),
    ...[1, 2, 3].flatMap((created) => [
      seconds(100),
      events(event('session.text.delta', { sessionID: ROOT }, { created })),
    ]),
    running,
  ],
  "the user's own command is a turn, and its report starts none": [
    connect(one.created(), one.of('session.shell.started')),
    running,
    events(one.of('session.shell.ended'), one.report({ source: 'shell' })),
    finished,
  ],
};

const asks: Record<string, Step[]> = {
  'a permission is allowed': [
    begun(),
    events(one.callsTool(), one.asks('per_1')),
    ...needsPermission,
    events(one.replied('per_1')),
    running,
    events(one.succeeded()),
    finished,
  ],
  'a denial ends the turn as stopped': [
    begun(),
    events(one.asks('per_1'), one.replied('per_1', 'reject'), one.work('tool.failed'), one.interrupted('shutdown')),
    stopped,
  ],
  'a question is dismissed': [
    begun(),
    events(form()),
    needsYou('question'),
    events(one.of('form.cancelled', { id: 'frm_1' }), one.interrupted('shutdown')),
    stopped,
  ],
  'Stop closes a permission that the page still draws': [
    begun(),
    events(one.asks('per_1')),
    ...needsPermission,
    events(one.interrupted('user')),
    { dom: row('TurnDivider') + dock('permission') },
    seconds(5),
    stopped,
  ],
  "a sub-agent's ask is its root's, and its failure is not": [
    begun(),
    startsChild(),
    events(child.asks('per_1')),
    ...needsPermission,
    events(child.failed('provider.auth')),
    running,
    events(one.succeeded()),
    finished,
  ],
  'an ask is closed by the lists of its root and all sub-agents, and by nothing less': [
    begun(),
    startsChild(),
    events(child.asks('per_1')),
    ...needsPermission,
    reload,
    connect(child.text()),
    ...one.askLists(),
    active(ROOT, CHILD),
    child.record({ parentID: ROOT }),
    quietly('waiting_for_user'),
    ...child.askLists(),
    running,
  ],
  'an ask raised during a reload is announced': [
    begun(),
    reload,
    connect(),
    active(ROOT),
    ...one.askLists('per_1'),
    ...needsPermission,
  ],
};

const background: Record<string, Step[]> = {
  'a background sub-agent keeps the turn open, and asks after its root has succeeded': [
    ...leavesChild(),
    minutes(30),
    inBackground,
    events(child.asks('per_1')),
    ...needsPermission,
    events(child.replied('per_1'), child.succeeded()),
    running,
    answersReport({ childID: CHILD }),
    finished,
  ],
  'a sub-agent that ends just before its root still reports': [
    begun(),
    startsChild(),
    events(one.leavesRunning({ sessionID: CHILD }), child.succeeded(), one.succeeded()),
    running,
    answersReport({ childID: CHILD }),
    finished,
  ],
  'a sub-agent that never reports': [...leavesChild(), events(child.of('session.deleted')), seconds(6), finished],
  'a background shell is awaited': [
    ...leavesShell(),
    seconds(100),
    inBackground,
    answersReport({ shellID: 'sh_1' }),
    finished,
  ],
  'a background shell that is a server holds back only its own turn, for two minutes': [
    ...leavesShell(),
    { dom: row('AssistantPart') + CHIP },
    seconds(121),
    finished,
    events(two.start(), two.succeeded()),
    finished,
  ],
  'a sub-agent outlives a Stop, and its report is a new turn': [
    begun(),
    startsChild(),
    events(one.leavesRunning({ sessionID: CHILD }), one.interrupted('user'), child.text(), child.succeeded()),
    stopped,
    answersReport({ childID: CHILD }),
    finished,
  ],
  'a reload while a sub-agent works does not finish the turn': [
    ...leavesChild(),
    reload,
    connect(),
    one.history([idle('succeeded')]),
    active(CHILD),
    child.record({ parentID: ROOT }),
    pastGrace,
    inBackground,
    events(child.succeeded()),
    answersReport({ childID: CHILD }),
    finished,
  ],
  'nor does a reload while a shell works': [
    ...leavesShell(),
    reload,
    connect(),
    active(),
    one.history([idle('succeeded', { time: { created: IN_A_YEAR } })], toolLeftRunning({ shellID: 'sh_1' })),
    pastGrace,
    inBackground,
    answersReport({ shellID: 'sh_1' }),
    finished,
  ],
  'a sub-agent that dies with the server finishes nothing': [
    ...leavesChild(),
    reset,
    connect(),
    active(),
    one.history([idle('succeeded')], toolLeftRunning({ sessionID: CHILD })),
    pastGrace,
    blocked('network'),
  ],
};

const gaps: Record<string, Step[]> = {
  'the stream reconnects': [
    begun(),
    reset,
    seconds(3),
    connect(),
    active(ROOT),
    pastGrace,
    running,
    events(one.succeeded()),
    finished,
  ],
  'the server restarts, and has forgotten the turn and its ask': [
    begun(),
    events(one.asks('per_1')),
    ...needsPermission,
    reset,
    connect(),
    active(),
    one.history([]),
    pastGrace,
    blocked('network'),
    events(two.start(), two.succeeded()),
    finished,
  ],
  'a turn ends while disconnected, and so does the next': [
    begun(),
    reset,
    seconds(1),
    connect(),
    active(),
    one.history([idle('succeeded')]),
    finished,
    seconds(1),
    events(two.text()),
    running,
    events(two.succeeded()),
    finished,
  ],
  'a turn ends during a reload': [begun(), reload, connect(), one.history([idle('succeeded')]), active(), finished],
  'a turn fails during a reload': [
    begun(),
    reload,
    active(),
    one.history([idle('failed', { error: error('provider.auth') })]),
    blocked('model_key'),
  ],
  'a turn is denied during a reload': [
    begun(),
    reload,
    active(),
    one.history([], { error: error('aborted') }),
    stopped,
  ],
  'a list ends a turn that was not shown, but not by its outcome from before': [
    connect(other.created(), other.start()),
    reload,
    seconds(1),
    active(),
    get('session', [{ id: OTHER, outcome: 'succeeded', time: { idle: 1, busy: 2 } }]),
    pastGrace,
    quietly(['running', 'unknown'], { thread: OTHER }),
    get('session', [{ id: OTHER, outcome: 'succeeded', time: { idle: 3, busy: 2 } }]),
    finishedWith({ thread: OTHER }),
  ],
  'history and lists alone announce nothing': [
    active(),
    one.history([idle('failed')]),
    get('session', [{ id: OTHER, outcome: 'succeeded', time: { idle: 3, busy: 2 } }]),
    noTurn,
  ],
  'another document receives the same events later': (() => {
    const all = one.created() + one.start() + form() + one.of('form.replied', { id: 'frm_1' }) + one.succeeded();
    return [connect(all), finished, reload, connect(all), stillFinished];
  })(),
};

export const version2 = storiesOn(PAGE, { ...turns, ...asks, ...background, ...gaps }).map((scenario) => ({
  ...scenario,
  name: `version 2: ${scenario.name}`,
}));

export const plainTurn2: PlainTurn = {
  name: 'event stream of version 2',
  page: PAGE,
  opening: [connect(one.created(), one.prompt(), one.started())],
  events: [one.delivered(), one.work('step.started'), one.text(), one.of('session.execution.succeeded')],
  trailing: [one.of('session.viewed'), one.work('text.ended')],
  unknownEvents: [one.of('session.pondered', { thought: SECRET }), one.work('tool.hologram')],
  replay: [active(), one.history([idle('succeeded')])],
};
