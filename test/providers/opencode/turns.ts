import {
  blocked,
  finished,
  lost,
  noTurn,
  pastGrace,
  running,
  stillFinished,
  stopped,
} from '../../support/expectations';
import { type Scenario, SECRET } from '../../support/scenario';
import { quietly, stalled } from '../../support/story';
import { connect, events, heartbeat, post, ROOT, session, story } from './wire';

const one = session();
const two = session(ROOT, 2);
const other = session('ses_other');
const IN_A_YEAR = Date.now() + 365 * 24 * 3_600_000;

const begun = () => connect(one.created() + one.start());
const send = (status: number) => post('prompt_async', { messageID: one.promptId, parts: [{ text: SECRET }] }, status);

export const turns: Scenario[] = [
  story(
    'a turn ends at idle, not at its finish reason',
    connect(one.created()),
    send(204),
    running({ title: 'Fix the build' }),
    events(one.start(), one.delta(), one.settled({ finish: 'stop' })),
    running(),
    events(one.busy(), one.idle()),
    finished(),
    events(one.prompt({ summary: { diffs: [] } }), one.tool('completed')),
    stillFinished,
    events(two.start()),
    running(),
    events(two.finish()),
    finished(),
  ),
  story(
    'a send answered after its turn starts no other',
    begun(),
    events(one.finish()),
    finished(),
    send(204),
    stillFinished,
  ),
  story('a send that the server refuses', connect(one.created()), send(401), blocked('auth')),
  story('an output limit', begun(), events(one.settled({ finish: 'length' }), one.idle()), finished()),
  story(
    'a queued prompt joins the turn',
    begun(),
    events(two.prompt(), one.delta(), one.settled({ finish: 'stop' }), two.busy(), two.reply()),
    running(),
    events(two.finish()),
    finished(),
  ),
  story(
    'a shell command',
    connect(one.created() + one.busy() + one.prompt() + one.reply() + one.tool('running')),
    running(),
    events(one.settled(), one.tool('completed'), one.idle()),
    finished(),
  ),
  story(
    'a stopped shell command',
    connect(one.created() + one.busy() + one.prompt() + one.reply() + one.tool('running')),
    post('abort', {}),
    events(one.settled(), one.tool('completed'), one.idle()),
    stopped,
  ),
  story(
    'two sessions on one stream',
    begun(),
    events(other.created({ title: 'New session - 2026-12-01T10:00:00.000Z' }), other.start(), other.finish()),
    finished({ thread: 'ses_other', title: null }),
    running({ thread: ROOT }),
  ),
  story('the end of a turn never seen running', connect(other.created() + other.finish()), noTurn),
  story('Stop from elsewhere', begun(), events(one.fail('MessageAbortedError')), stopped),
  story('Stop while it waits to retry', begun(), events(one.retry(), one.settled(), one.idle()), stopped),
  story('a deleted session', begun(), events(one.of('session.deleted', { info: one.info() })), stopped),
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
    running(),
    events(two.finish()),
    finished(),
  ),
  story(
    'retries that succeed',
    begun(),
    events(one.retry(), one.busy(), one.retry()),
    { wait: 200_000 },
    running(),
    events(one.busy(), one.delta(), one.finish()),
    finished(),
  ),
  story(
    'a usage limit blocks once, and the work after it is a new turn',
    begun(),
    events(one.retry({ action: { reason: 'free_tier_limit' } })),
    blocked('rate_limit'),
    events(one.busy(), one.retry({ action: { reason: 'free_tier_limit' } })),
    quietly('blocked'),
    events(one.busy(), one.delta()),
    running(),
    events(one.finish()),
    finished(),
  ),
  story(
    'a retry that is far off is a limit',
    begun(),
    events(one.retry({ next: IN_A_YEAR })),
    blocked('rate_limit', { resetAt: IN_A_YEAR }),
  ),
  story(
    'heartbeats do not hide a hang',
    begun(),
    events(one.delta()),
    { wait: 100_000 },
    events(heartbeat(), one.busy(), one.of('session.updated', { info: one.info() })),
    { wait: 30_000 },
    stalled,
  ),
  story('a quiet tool is no hang', begun(), events(one.tool('running')), { wait: 300_000 }, running()),
  story(
    'nor is quiet reasoning',
    begun(),
    events(one.part({ id: 'prt_thought', type: 'reasoning' }), one.delta(1, 'prt_thought')),
    { wait: 300_000 },
    running(),
  ),
  story(
    'idle with no outcome',
    begun(),
    events(one.settled({ finish: 'unknown' }), one.idle()),
    pastGrace,
    lost('no_result'),
  ),
];
