/** Scenarios in which the page misses part of the stream. */

import type { Scenario, Step } from '../../support/scenario';
import {
  blocked,
  finished,
  needsYou,
  noResult,
  pastGrace,
  quietly,
  running,
  stillFinished,
  stopped,
} from '../../support/story';
import { row } from './markup';
import { connect, events, get, history, post, ROOT, session, snapshot, story, withClockOff } from './wire';

const one = session();
const two = session(ROOT, 2);

const begun = () => connect(one.created() + one.start() + one.delta());
const RESET: Step = { more: '', ending: 'reset' };
const STILL_BUSY = snapshot('/session/status', { [ROOT]: { type: 'busy' } });
const DIES: Step[] = [RESET, pastGrace, blocked('network')];

function toldTwice(): Scenario {
  const turn = one.created() + one.start() + one.asked('question', 'que_1');
  const rest = one.of('question.replied', { requestID: 'que_1' }) + one.delta() + one.finish();
  return story(
    'another document receives the same events later',
    connect(turn),
    needsYou('question'),
    events(rest),
    finished,
    { reload: true },
    connect(turn),
    stillFinished,
    events(rest),
    stillFinished,
  );
}

const workHourEarlier = (): Step[] => [{ wait: 100_000 }, events(withClockOff(-3_600_000, () => one.delta()))];

export const gaps: Scenario[] = [
  story("the server's clock is set back", begun(), ...workHourEarlier(), ...workHourEarlier(), running),
  story(
    "the server's clock is set back during a reload",
    begun(),
    { reload: true },
    { ...connect(), response: { contentType: 'text/event-stream', body: '' } },
    STILL_BUSY,
    ...workHourEarlier(),
    ...workHourEarlier(),
    running,
  ),
  story(
    'Stop in a tab whose stream is older than the tap',
    { dom: row('Thinking') },
    { wait: 5000 },
    running,
    post('abort', {}),
    stopped,
  ),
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
    pastGrace,
    blocked('network'),
    events(two.start(), two.finish()),
    finished,
  ),
  story(
    'an ask dies with its server, after the page loaded one of its two lists twice',
    snapshot('/permission', []),
    snapshot('/question', []),
    snapshot('/question', []),
    { wait: 1000 },
    begun(),
    events(one.asked('question', 'que_1')),
    needsYou('question'),
    RESET,
    { wait: 3000 },
    connect(),
    snapshot('/session/status', {}),
    snapshot('/permission', []),
    snapshot('/question', []),
    pastGrace,
    blocked('network'),
  ),
  story(
    'the stream reconnects',
    begun(),
    RESET,
    { wait: 3000 },
    connect(),
    STILL_BUSY,
    pastGrace,
    running,
    events(one.finish()),
    finished,
  ),
  story(
    'a snapshot covers only its own folder',
    begun(),
    snapshot('/session/status', {}, '/elsewhere'),
    get('/session/status', {}),
    pastGrace,
    running,
    snapshot('/session/status', {}),
    pastGrace,
    noResult,
  ),
  story('a turn ends during a reload', begun(), { reload: true }, history(one.ended({ finish: 'stop' })), finished),
  story(
    'a reload finds a call for tools that has the finish reason of an answer',
    begun(),
    { reload: true },
    connect(),
    STILL_BUSY,
    get(`/session/${ROOT}/message`, [{ info: one.ended({ finish: 'stop' }), parts: [{ type: 'tool' }] }]),
    running,
  ),
  story(
    'history alone announces nothing',
    history(one.ended({ error: { name: 'APIError' } })),
    quietly(['inactive', null]),
    history(two.replyInfo()),
    quietly(['inactive', null]),
  ),
  story(
    'a server on another origin',
    connect(one.created() + one.start(), 'https://agent.selfhosted.test/prefix'),
    snapshot('/session/status', {}),
    pastGrace,
    running,
  ),
];
