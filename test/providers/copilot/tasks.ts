import { type PlainTurn, SECRET } from '../../support/scenario';
import {
  answered,
  blocked,
  finished,
  finishedWith,
  get,
  minutes,
  more,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  post,
  quietly,
  running,
  seconds,
  sseEvent,
  storiesOn,
  streamed,
} from '../../support/story';

const PAGE = 'https://copilot.cloud.microsoft/code';
const RUNTIME = 'https://mcsaetherruntime-test.gateway.prod.island.powerapps.com/v1';
const TASK = 'code-1';
/** The tenant and the user must not leave the tab. */
const conversationOf = (task: string) => `${SECRET}:${SECRET}:${task}`;
const conversationId = conversationOf(TASK);

export const subscribeTo = (task: string, events: string[]) =>
  streamed(get(`${RUNTIME}/subscribe?conversationId=${conversationOf(task)}`), events);
const subscribe = (...events: string[]) => subscribeTo(TASK, events);
const message = (messageId: string, part: object, status = 202, task = TASK) =>
  answered(
    post(`${RUNTIME}/messages`, { content: [part], messageId, conversationId: conversationOf(task) }),
    {},
    status,
  );
const prompt = { type: 'text', text: SECRET };
const send = (id = 'm1', status?: number) => message(id, prompt, status);
export const sendTo = (task: string) => message('m1', prompt, 202, task);
const echo = (id = 'm1') => sseEvent({ id }, 'u') + sseEvent({ mid: id }, 'q');
const run = (st: string) => sseEvent({ st }, 'rl');
const text = sseEvent({ t: SECRET }, 'dx');
const lastReply = sseEvent({ content: SECRET, stop: 'end_turn' }, 'fr');
const toolEnd = sseEvent({ tn: 'bash', ok: false }, 'tx');
const question = sseEvent({ questions: [SECRET] }, 'ask_user_question');
export const approval = sseEvent({ aid: 'a1', tn: 'mcp__m365_teams__PostMessage', params: { body: SECRET } }, 'ta');
export const wholeTurn = (id: string) => [echo(id), run('started'), text, lastReply, run('ok')];

export const begun = [subscribe(), send(), more([echo(), run('started'), text])];
const pastReplay = seconds(4);

export const taskScenarios = storiesOn(PAGE, {
  'a task is named by its session alone, and takes its title from the stream': [
    ...begun,
    more([sseEvent({ t: 'Tide tables' }, 'ti'), run('ok')]),
    finishedWith({ thread: TASK, title: 'Tide tables' }),
  ],
  'warming a container and replaying an old turn start nothing': [
    answered(post(`${RUNTIME}/prewarm`, { conversationId }), {}),
    subscribe(...wholeTurn('m0')),
    pastReplay,
    more([sseEvent({ items: [] }, 'tk')]),
    noTurn,
  ],
  'a message to another service starts no turn': [
    answered(post(`${RUNTIME}/messages`, { conversationId: 'c1' }), {}),
    quietly(null),
  ],
  'a replay that arrives after the send does not end it': [
    subscribe(),
    send(),
    more([run('ok'), ...wholeTurn('m0')]),
    pastGrace,
    running,
    more(wholeTurn('m1')),
    finished,
  ],
  'a run with no echo is that of the send': [
    subscribe(),
    send(),
    more([run('started'), text]),
    pastReplay,
    more([run('ok')]),
    finished,
  ],
  'a failed tool and the last reply do not end the run': [...begun, more([toolEnd, lastReply]), minutes(20), running],
  'a failed run': [...begun, more([run('fail')]), blocked('provider')],
  'a run that ends in an unknown state has no result': [...begun, more([run('novel')]), pastGrace, noResult],
  'a refused message': [subscribe(), send('m1', 429), blocked('rate_limit')],
  'a queued message is not finished by the run ahead of it': [
    ...begun,
    send('m2'),
    more([echo('m2'), text, run('ok'), run('started'), text]),
    pastGrace,
    running,
    more([run('ok')]),
    finished,
  ],
  'a queued message is not finished by a replay of the run ahead of it': [
    ...begun,
    send('m2'),
    more([echo('m2')], 'close'),
    subscribe(echo(), run('started'), echo('m2'), run('ok'), run('started')),
    pastGrace,
    running,
    more([run('ok')]),
    finished,
  ],
  'a question asks once across a reconnect, and its answer resumes the turn': [
    ...begun,
    more([question]),
    needsYou('question'),
    more([], 'close'),
    subscribe(echo(), run('started'), text, question),
    pastGrace,
    quietly('waiting_for_user'),
    message('m2', { type: 'ask_user_answer', rawEvent: { invocationId: 'i1', answers: { 0: SECRET } } }),
    pastGrace,
    running,
    more([text, run('ok')]),
    finished,
  ],
  'an approval outlasts another tool’s end, until it is given': [
    ...begun,
    more([approval, toolEnd]),
    needsYou('permission'),
    answered(post(`${RUNTIME}/tool-approval`, { approval_id: 'a1', conversation_id: conversationId }), {}),
    running,
  ],
  'an approval given elsewhere is closed by the next output': [
    ...begun,
    more([approval]),
    needsYou('permission'),
    more([text]),
    running,
  ],
  'a replayed ask that was answered raises no alert': [
    subscribe(echo('m0'), run('started'), approval, text),
    pastReplay,
    running,
  ],
  'a run is picked up after a reload': [
    ...begun,
    { reload: true },
    subscribe(echo(), run('started'), text),
    pastGrace,
    running,
    more([run('ok')]),
    finished,
  ],
  'a run that ended during a reload is finished by the replay': [
    ...begun,
    { reload: true },
    subscribe(run('ok')),
    finished,
  ],
  'a message from another tab starts a turn': [
    subscribe(...wholeTurn('m0')),
    pastReplay,
    more([echo(), run('started')]),
    running,
    more([run('ok')]),
    finished,
  ],
  'leaving a task raises no alarm': [
    ...begun,
    more([], 'abort'),
    pastGrace,
    quietly('unknown', { reason: 'detached' }),
  ],
}).map((scenario) => ({ ...scenario, name: `Cowork and Code: ${scenario.name}` }));

export const taskTurn: PlainTurn = {
  name: 'Cowork and Code',
  page: PAGE,
  opening: [subscribe(), send()],
  events: wholeTurn('m1'),
  unknownEvents: [sseEvent({ st: 'ok', note: SECRET }, 'novel')],
  replay: [subscribe(...wholeTurn('m1'))],
};
