import { type Scenario, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  more,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  stalled,
  stopped,
} from '../../support/story';
import * as wire from './wire';

const { answer, candidate, CHAT, closing, errorCode, generate, history, line, opening, reply, turnEndingIn } = wire;
const scenario = (name: string, ...steps: Step[]): Scenario => ({ name, page: wire.CHAT_PAGE, steps });
const writing = opening('r_1') + reply('r_1', candidate(1));
const answered = writing + reply('r_1', answer);
const APOLOGY = 'Sorry, something went wrong. Please try your request again.';
const flagged = wire.frame('r_1', null, null, [candidate(2, '문제가 발생했습니다')], { 32: 1 });
const titled = answered + wire.frame('r_1', { 11: ['Tide tables'] }) + closing;

export const turns: Scenario[] = [
  {
    name: 'a new chat under a second account takes its id and title from the stream',
    page: 'https://gemini.google.com/u/1/gem/helper',
    steps: [
      generate(titled, 'close', { account: '/u/1' }),
      finished,
      quietly('completed', { thread: CHAT, title: 'Tide tables' }),
    ],
  },
  {
    name: 'a temporary chat keeps no title',
    page: wire.NEW_CHAT,
    steps: [generate(titled, 'close', { request: { 45: 1 } }), finished, quietly('completed', { title: null })],
  },
  ...[2, 71].map((index) => ({
    name: `a follow-up names its chat in slot ${index}`,
    page: wire.NEW_CHAT,
    steps: [
      generate(errorCode(1013), 'close', { request: { [index]: [`c_${CHAT}`] } }),
      blocked('provider'),
      quietly('blocked', { thread: CHAT }),
    ],
  })),
  scenario(
    'copying, uploading and refreshing go to the same service and start no turn',
    wire.upload(answered),
    wire.call('jGArJ', ['StreamGenerate', SECRET], [null, [`c_${CHAT}`, 'r_1'], null, null, [answer]]),
    wire.call('MaZiqc', [13]),
    wire.call('otAQ7b', []),
    wire.poll([]),
    noTurn,
    history('r_1', answer),
    quietly([null, 'inactive', 'completed']),
  ),
  scenario(
    'regenerating is a new turn',
    turnEndingIn('r_1', answer),
    finished,
    generate(writing, 'hold'),
    running,
    { more: reply('r_1', answer), ending: 'close' },
    finished,
  ),
  scenario('Stop gives no alert', generate(writing, 'abort'), wire.stop('r_1'), pastGrace, stopped),
  scenario('dropping the request after the answer is not a Stop', generate(answered, 'abort'), finished),
  scenario(
    'thinking may be silent for long',
    generate(wire.activity('r_1', { 5: [SECRET] }), 'hold'),
    { wait: 12 * 60_000 },
    running,
  ),
  scenario(
    'a repeated frame does not count as progress',
    generate(writing, 'hold'),
    { wait: 90_000 },
    more(reply('r_1', candidate(1))),
    { wait: 60_000 },
    stalled,
  ),
  scenario(
    'a cut stream is lost until history shows its answer',
    generate(writing + closing),
    pastGrace,
    noResult,
    history('r_1', answer),
    finished,
  ),
  scenario(
    'the previous answer in history does not end the next turn',
    generate(writing, 'hold'),
    history('r_0', answer),
    running,
  ),
  scenario(
    'a reply still being written survives a reload',
    generate(writing, 'hold'),
    { reload: true },
    history('r_1', candidate(1)),
    pastGrace,
    running,
  ),
  scenario(
    'error 1096 after the answer is harmless',
    generate(answered + errorCode(1096) + closing),
    finished,
    pastGrace,
    quietly('completed'),
  ),
  scenario(
    'error 1096 before the answer is a failure',
    generate(writing + errorCode(1096) + closing),
    blocked('provider'),
  ),
  scenario(
    'a limit after a finished reply is never announced as finished',
    generate(answered + errorCode(1037)),
    blocked('rate_limit'),
  ),
  scenario('a refused region is not a logout', generate(errorCode(1060)), blocked('provider')),
  scenario('a refused attachment', generate(errorCode(1100)), blocked('execution')),
  scenario(
    'an expired login inside HTTP 200',
    generate(line(['wrb.fr', null, null, null, null, [7]])),
    blocked('auth'),
  ),
  scenario('an expired login as HTTP 403, its body cut', generate('', 'reset', { status: 403 }), blocked('auth')),
  scenario('an error record', generate(line(['er', null, null, null, null, 429])), blocked('rate_limit')),
  scenario('a failure worded as a reply', turnEndingIn('r_1', candidate(2, APOLOGY)), blocked('provider')),
  scenario(
    'a failure worded as a card',
    turnEndingIn('r_1', candidate(2, 'http://googleusercontent.com/card_content/0', undefined, { 22: [APOLOGY] })),
    blocked('provider'),
  ),
  scenario('a video beside an apology is still good', turnEndingIn('r_1', candidate(2, APOLOGY, { 60: [] })), finished),
  scenario(
    'a reply flagged as failed, in any language',
    generate(writing + flagged + closing),
    blocked('provider'),
    history('r_1', answer),
    quietly('blocked'),
  ),
  scenario(
    'a filtered reply is blocked by policy, though a refusal replaces its text',
    generate(reply('r_1', candidate(1, "This request was blocked by Gemini's filters.")) + flagged + closing),
    blocked('policy'),
  ),
  scenario(
    'a smaller model’s answer, with a notice of the limit, is finished',
    generate(answered + wire.frame('r_1', { 53: [SECRET] })),
    finished,
  ),
];
