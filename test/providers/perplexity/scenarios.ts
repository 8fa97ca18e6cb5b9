import { type Scenario, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  more,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  stopped,
} from '../../support/story';
import * as wire from './wire';

const { ask, event, history, last, patches, question, reconnect, response, WAITING, WORKING, work, workflow } = wire;
const scenario = (name: string, ...steps: Step[]): Scenario => ({ name, page: wire.THREAD_PAGE, steps });
const asks = (id: string) => patches(['/status', WAITING], ['/steps/0/items/0', question(id)]);
const releases = (id: string) => patches(['/status', WORKING], ['/steps/0/items/1', response(id)]);
const oldSteps = (...types: string[]) => event({ text: JSON.stringify(types.map((type) => ({ step_type: type }))) });
const newThread = { frontend_context_uuid: 'context-1', query_source: 'home' };

export const scenarios: Scenario[] = [
  {
    name: 'a new thread started from another thread is its own row',
    page: `${wire.HOME}search/elsewhere`,
    steps: [
      ask(work + last({ thread_title: 'Tide tables' }), 'close', newThread),
      finished,
      quietly('completed', { thread: wire.SLUG, title: 'Tide tables' }),
    ],
  },
  {
    name: 'an incognito thread keeps no title',
    page: wire.HOME,
    steps: [
      ask(work + last({ thread_title: 'Tide tables' }), 'close', { ...newThread, is_incognito: true }),
      finished,
      quietly('completed', { title: null }),
    ],
  },
  scenario(
    'other streams start no turn',
    wire.other('recent_thread_updates', work + last()),
    wire.other('related-queries/1', work),
    noTurn,
  ),
  scenario(
    'a completed workflow and completed text come before the end',
    ask(patches(['/status', 'WORKFLOW_COMPLETED']) + event({ final: true, text_completed: true }), 'hold'),
    running,
    more(last()),
    finished,
  ),
  scenario(
    'research may be silent for long',
    ask(work, 'hold', { model_preference: 'pplx_alpha' }),
    { wait: 20 * 60_000 },
    running,
  ),
  scenario(
    'each question asks once, and its release resumes',
    ask(asks('q1'), 'hold'),
    needsYou('question'),
    more(work.replace(WORKING, WAITING) + releases('q1')),
    running,
    more(asks('q2')),
    needsYou('question'),
    more(releases('q2') + last()),
    finished,
  ),
  scenario('a question expires by itself', ask(asks('q1'), 'hold'), needsYou('question'), { wait: 61_000 }, running),
  scenario(
    'a step that awaits the user is not the workflow',
    ask(patches(['/steps/0/status', WAITING]), 'hold'),
    running,
  ),
  scenario(
    'a wait with no question is an approval',
    ask(patches(['/status', WAITING]), 'hold'),
    needsYou('permission'),
    more(patches(['/status', WORKING])),
    running,
  ),
  scenario(
    'a question in the older form',
    ask(oldSteps('RESEARCH_CLARIFYING_QUESTIONS'), 'hold'),
    needsYou('question'),
    more(oldSteps('RESEARCH_CLARIFYING_QUESTIONS', 'SEARCH_WEB')),
    running,
  ),
  scenario(
    'a question survives a reload and asks once',
    ask(asks('q1'), 'hold'),
    needsYou('question'),
    { reload: true },
    history('PENDING'),
    reconnect(patches(['', { status: WAITING, steps: [{ items: [question('q1')] }] }])),
    quietly('waiting_for_user', { reason: 'question' }),
  ),
  scenario(
    'a question answered elsewhere is closed by the snapshot',
    ask(asks('q1')),
    needsYou('question'),
    reconnect(workflow(WORKING, question('q1'), response('q1'))),
    running,
  ),
  scenario(
    'a stream that closes while pending leaves the result unknown',
    ask(work + wire.END_OF_STREAM),
    pastGrace,
    noResult,
  ),
  scenario(
    'a reconnect carries the turn on',
    ask(work, 'reset'),
    reconnect(work),
    pastGrace,
    running,
    more(last()),
    finished,
  ),
  scenario(
    'a turn that ended during a reload is finished by history',
    ask(work, 'hold'),
    { reload: true },
    history('completed'),
    finished,
    quietly('completed', { title: 'Tide tables' }),
  ),
  scenario('a refused reconnect is not a logout', reconnect('{}', 'close', 403), noTurn),
  scenario(
    'Stop gives no alert',
    ask(work, 'hold'),
    wire.terminate,
    stopped,
    more(last({ text_completed: false })),
    history('COMPLETED'),
    stopped,
  ),
  scenario('a Stop in another tab is read from the last event', ask(work + last({ text_completed: false })), stopped),
  scenario(
    'a limit inside HTTP 200',
    ask(event({ status: 'failed', error_code: 'FREE_TIER_RATE_LIMITED', text: SECRET })),
    blocked('rate_limit'),
  ),
  scenario(
    'a failed last event',
    ask(work + last({ status: 'FAILED', error_code: 'GENERIC_FAILED_RESPONSE' })),
    blocked('provider'),
  ),
  scenario('a failure as plain JSON inside HTTP 200', ask('{"status":"failed"}'), blocked('provider')),
  scenario('a Computer task with no credits', ask(event({ status: 'BLOCKED' })), blocked('rate_limit')),
  scenario(
    'history tells of a task with no credits',
    ask(work, 'hold'),
    { reload: true },
    history('BLOCKED'),
    blocked('rate_limit'),
  ),
  scenario(
    'a Computer task may be silent for long after a reload',
    reconnect(event({ search_mode: 'ASI' })),
    { wait: 20 * 60_000 },
    running,
  ),
  scenario(
    'an unknown status in history ends a running turn with no result',
    history('PENDING'),
    running,
    history('NOVEL'),
    pastGrace,
    noResult,
  ),
  scenario(
    'an entry that is gone is no longer running',
    history('PENDING'),
    reconnect('{}', 'close', 403),
    pastGrace,
    noResult,
  ),
  scenario('HTTP 429', ask('{}', 'close', undefined, 429), blocked('rate_limit')),
  scenario(
    'a login wall worded as an answer',
    ask(last({ upsell_information: { name: 'fraud_authwall_upsell' } })),
    blocked('auth'),
  ),
  scenario('any other upsell blocks nothing', ask(work + last({ upsell_information: { name: 'try_pro' } })), finished),
];
