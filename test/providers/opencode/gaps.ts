/** Stories in which the page misses part of the stream. */
import type { Scenario, Step } from '../../support/scenario';
import { connect, events, FINISHED, get, history, is, ROOT, session, snapshot, story } from './wire';

const one = session();
const two = session(ROOT, 2);

const begun = () => connect(one.created() + one.start() + one.delta());
const RESET: Step = { more: '', ending: 'reset' };
const STILL_BUSY = snapshot('/session/status', { [ROOT]: { type: 'busy' } });
const DIES: Step[] = [RESET, { wait: 11_000 }, is('blocked', { reason: 'network', alerts: ['Blocked'] })];

function toldTwice(): Scenario {
  const turn = one.created() + one.start() + one.asked('question', 'que_1');
  const rest = one.of('question.replied', { requestID: 'que_1' }) + one.delta() + one.finish();
  return story(
    'another document hears the same events later',
    connect(turn),
    is('waiting_for_user', { alerts: ['Needs you'] }),
    events(rest),
    FINISHED,
    { reload: true },
    connect(turn),
    is('completed'),
    events(rest),
    is('completed'),
  );
}

export const gaps: Scenario[] = [
  toldTwice(),
  story('the server dies', begun(), ...DIES),
  story('the server dies after a reload', begun(), { reload: true }, connect(), STILL_BUSY, ...DIES),
  story(
    'the server restarts at once, and has forgotten the turn',
    begun(),
    RESET,
    { wait: 3000 },
    connect(),
    snapshot('/session/status', {}),
    history(one.replyInfo()),
    { wait: 11_000 },
    is('blocked', { reason: 'network', alerts: ['Blocked'] }),
    events(two.start(), two.finish()),
    FINISHED,
  ),
  story(
    'the stream reconnects',
    begun(),
    RESET,
    { wait: 3000 },
    connect(),
    STILL_BUSY,
    { wait: 11_000 },
    is('running'),
    events(one.finish()),
    FINISHED,
  ),
  story(
    'a snapshot speaks only for its folder',
    begun(),
    snapshot('/session/status', {}, '/elsewhere'),
    get('/session/status', {}),
    { wait: 11_000 },
    is('running'),
    snapshot('/session/status', {}),
    { wait: 11_000 },
    is('unknown', { reason: 'no_result', alerts: ['Lost track'] }),
  ),
  story('a turn ends during a reload', begun(), { reload: true }, history(one.ended({ finish: 'stop' })), FINISHED),
  story(
    'history alone announces nothing',
    history(one.ended({ error: { name: 'APIError' } })),
    is(['inactive', null]),
    history(two.replyInfo()),
    is(['inactive', null]),
  ),
  story(
    'a server on another origin',
    connect(one.created() + one.start(), 'https://agent.selfhosted.test/prefix'),
    snapshot('/session/status', {}),
    { wait: 11_000 },
    is('running'),
  ),
];
