import { type Scenario, SECRET, type Step } from '../../support/scenario';
import { connect, events, FINISHED, heartbeat, is, post, ROOT, STOPPED, session, story } from './wire';

const one = session();
const two = session(ROOT, 2);
const other = session('ses_other');
const IN_A_YEAR = Date.now() + 365 * 24 * 3_600_000;

const begun = () => connect(one.created() + one.start());
const send = (status: number) => post('prompt_async', { messageID: one.promptId, parts: [{ text: SECRET }] }, status);
const blocked = (reason: 'auth' | 'rate_limit' | 'provider' | 'policy' | 'execution') =>
  is('blocked', { reason, alerts: ['Blocked'] });

export const turns: Scenario[] = [
  story(
    'a turn ends at idle, not at its finish reason',
    connect(one.created()),
    send(204),
    is('running', { title: 'Fix the build' }),
    events(one.start(), one.delta(), one.settled({ finish: 'stop' })),
    is('running'),
    events(one.busy(), one.idle()),
    FINISHED,
    events(one.prompt({ summary: { diffs: [] } }), one.tool('completed')),
    is('completed'),
    events(two.start()),
    is('running'),
    events(two.finish()),
    FINISHED,
  ),
  story(
    'a send answered after its turn starts no other',
    begun(),
    events(one.finish()),
    FINISHED,
    send(204),
    is('completed'),
  ),
  story('a send that the server refuses', connect(one.created()), send(401), blocked('auth')),
  story('an output limit', begun(), events(one.settled({ finish: 'length' }), one.idle()), FINISHED),
  story(
    'a queued prompt joins the turn',
    begun(),
    events(two.prompt(), one.delta(), one.settled({ finish: 'stop' }), two.busy(), two.reply()),
    is('running'),
    events(two.finish()),
    FINISHED,
  ),
  story(
    'a shell command',
    connect(one.created() + one.busy() + one.prompt() + one.reply() + one.tool('running')),
    is('running'),
    events(one.settled(), one.tool('completed'), one.idle()),
    FINISHED,
  ),
  story(
    'a stopped shell command',
    connect(one.created() + one.busy() + one.prompt() + one.reply() + one.tool('running')),
    post('abort', {}),
    events(one.settled(), one.tool('completed'), one.idle()),
    STOPPED,
  ),
  story(
    'two sessions on one stream',
    begun(),
    events(other.created({ title: 'New session - 2026-12-01T10:00:00.000Z' }), other.start(), other.finish()),
    is('completed', { thread: 'ses_other', title: null, alerts: ['Finished'] }),
    is('running', { thread: ROOT }),
  ),
  story('the end of a turn never seen running', connect(other.created() + other.finish()), is(null)),
  story('Stop from elsewhere', begun(), events(one.fail('MessageAbortedError')), STOPPED),
  story('Stop while it waits to retry', begun(), events(one.retry(), one.settled(), one.idle()), STOPPED),
  story('a deleted session', begun(), events(one.of('session.deleted', { info: one.info() })), STOPPED),
  story('a 401', begun(), events(one.fail('APIError', { statusCode: 401 })), blocked('auth')),
  story('a content filter', begun(), events(one.fail('ContentFilterError')), blocked('policy')),
  story('an error with a new name', begun(), events(one.fail('SomeFutureError')), blocked('provider')),
  story(
    'an error before the run, with no idle after it',
    connect(one.created() + one.prompt() + one.of('session.error', { error: { name: 'ProviderAuthError' } })),
    { wait: 6000 },
    blocked('auth'),
  ),
  story(
    'an overflow that compaction mends',
    begun(),
    events(one.of('session.error', { error: { name: 'ContextOverflowError' } }), two.prompt(), two.reply()),
    { wait: 6000 },
    is('running'),
    events(two.finish()),
    FINISHED,
  ),
  story(
    'retries that succeed',
    begun(),
    events(one.retry(), one.busy(), one.retry()),
    { wait: 200_000 },
    is('running'),
    events(one.busy(), one.delta(), one.finish()),
    FINISHED,
  ),
  story(
    'a usage limit blocks once, and the work after it is a new turn',
    begun(),
    events(one.retry({ action: { reason: 'free_tier_limit' } })),
    blocked('rate_limit'),
    events(one.busy(), one.retry({ action: { reason: 'free_tier_limit' } })),
    is('blocked'),
    events(one.busy(), one.delta()),
    is('running'),
    events(one.finish()),
    FINISHED,
  ),
  story(
    'a retry that is far off is a limit',
    begun(),
    events(one.retry({ next: IN_A_YEAR })),
    is('blocked', { reason: 'rate_limit', resetAt: IN_A_YEAR, alerts: ['Blocked'] }),
  ),
  story(
    'heartbeats do not hide a hang',
    begun(),
    events(one.delta()),
    { wait: 100_000 },
    events(heartbeat(), one.busy(), one.of('session.updated', { info: one.info() })),
    { wait: 30_000 },
    is('stalled', { alerts: ['Stalled'] }),
  ),
  story('a quiet tool is no hang', begun(), events(one.tool('running')), { wait: 300_000 }, is('running')),
  story(
    'nor is quiet reasoning',
    begun(),
    events(one.part({ id: 'prt_thought', type: 'reasoning' }), one.delta(1, 'prt_thought')),
    { wait: 300_000 },
    is('running'),
  ),
  story(
    'idle with no outcome',
    begun(),
    events(one.settled({ finish: 'unknown' }), one.idle()),
    { wait: 11_000 },
    is('unknown', { reason: 'no_result', alerts: ['Lost track'] }),
  ),
];
