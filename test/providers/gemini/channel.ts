import { type Scenario, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  finishedWith,
  minutes,
  more,
  needsYou,
  noResult,
  pastGrace,
  quietly,
  running,
  seconds,
  stalled,
  stillFinished,
  stopped,
  storiesOn,
} from '../../support/story';
import {
  ACCEPTED,
  activity,
  channel,
  ENCODINGS,
  END,
  error,
  errorCode,
  final,
  INPUT,
  ids,
  says,
  setup,
  task,
  token,
  update,
} from './channel-wire';
import * as wire from './wire';

const writing = update(says(1));
const answer = final(says(2));
const title = update({ ...ids(), 11: { 1: 'Tide tables' } });
const noRow = quietly(null);

function scenariosIn(encoding: (typeof ENCODINGS)[number]): Scenario[] {
  const { items, post, poll, send } = channel(encoding);
  const other = channel(encoding, 'session-2');
  /** A turn whose poll stays open after these items. */
  const turn = (...contents: (string | object)[]): Step[] => [send, poll(items(1, ...contents))];
  return [
    ...storiesOn(wire.NEW_CHAT, {
      'a new chat takes its id and title from the updates': [
        ...turn('noop', ACCEPTED, update(ids('')), writing, answer, title, update(token())),
        finishedWith({ thread: wire.CHAT, title: 'Tide tables' }),
      ],
      'a setup sent while the user types starts no turn, and names the chat for the input': [
        post(0, [setup({ 72: { 1: `c_${wire.CHAT}` } })]),
        poll(items(1, 'noop', ACCEPTED)),
        minutes(3),
        noRow,
        post(1, [INPUT]),
        quietly('running', { thread: wire.CHAT }),
      ],
      'a chat that the request calls temporary keeps no title': [
        post(0, [setup({ 46: 1 }), INPUT]),
        poll(items(1, answer, title)),
        finishedWith({ title: null }),
      ],
      'a chat that the reply calls temporary keeps no title': [
        ...turn(final({ ...says(2), 47: 2 }), title),
        finishedWith({ title: null }),
      ],
    }),
    ...storiesOn(wire.CHAT_PAGE, {
      'a setup that holds the prompt starts the turn, and its input no second one': [
        post(0, [setup({ 1: { 1: SECRET } })]),
        running,
        poll(items(1, writing)),
        post(1, [INPUT]),
        more(items(2, answer)),
        finished,
      ],
      'with no message that we know, the first update with a turn id starts the turn': [
        poll(items(1, update(ids('')))),
        noRow,
        more(items(2, update(ids()))),
        running,
        more(items(3, answer)),
        finished,
      ],
      'a message that is posted again starts no second turn': [
        ...turn(answer),
        finished,
        send,
        minutes(3),
        stillFinished,
      ],
      'the final flag ends the turn without a phase': [...turn(writing, final(ids())), finished],
      'phase 2 ends the turn without the flag': [...turn(update(says(2))), finished],
      'the turn goes on across polls, and a repeated item is skipped': [
        ...turn(update(says(1, 'A')), writing),
        seconds(60),
        more('', 'close'),
        poll(items(1, update(says(1, 'A')), writing)),
        pastGrace,
        running,
        seconds(55),
        stalled,
        more(items(3, answer)),
        finished,
      ],
      'an old poll may close after the next has opened': [
        send,
        { ...poll(items(1, writing)), name: 'old' },
        poll(),
        { more: '', on: 'old', ending: 'close' },
        pastGrace,
        running,
      ],
      'a poll that is not opened again leaves the result unknown': [send, poll('', 'close'), pastGrace, noResult],
      'a session that closes before the end leaves the result unknown': [
        ...turn(writing, 'close'),
        poll(),
        pastGrace,
        noResult,
      ],
      'the end messages alone are neither a finish nor a Stop': [
        ...turn(writing),
        post(2, [END]),
        running,
        more(items(2, END)),
        pastGrace,
        noResult,
      ],
      'Stop gives no alert': [
        ...turn(writing),
        post(2, [END]),
        wire.stop('r_1'),
        more('', 'abort'),
        pastGrace,
        stopped,
      ],
      'keep-alives do not count as progress': [
        ...turn(writing),
        seconds(100),
        more(items(2, 'noop')),
        seconds(25),
        stalled,
      ],
      'thoughts may be silent for long': [
        ...turn(update(says(1, '', { 38: { 1: { 1: SECRET } } }))),
        minutes(12),
        running,
      ],
      'a session that is never used leaves another running': [
        ...turn(writing),
        other.post(0, [setup()]),
        other.poll(other.items(1, 'close'), 'close'),
        pastGrace,
        running,
      ],
      'a usage limit': [...turn(errorCode(1037), 'close'), blocked('rate_limit')],
      'an expired login inside HTTP 200': [...turn(error([16, SECRET])), blocked('auth')],
      'an expired login that refuses the setup before the prompt': [
        post(0, [setup()]),
        poll(items(1, error([16]), 'close'), 'close'),
        noRow,
        post(1, [INPUT]),
        blocked('auth'),
      ],
      'a malformed request': [...turn(error({ error: { code: 400, message: SECRET } })), blocked('execution')],
      'an error after the end is ignored': [
        ...turn(answer, errorCode(1096)),
        post(2, [END], 400),
        finished,
        pastGrace,
        stillFinished,
      ],
      'HTTP 401 on a post': [post(0, [setup(), INPUT], 401), blocked('auth')],
      'HTTP 403 on a poll': [send, poll('', 'close', 403), blocked('auth')],
      'a poll that fails and is retried': [send, poll('', 'close', 503), poll(items(1, writing)), pastGrace, running],
      'a post that fails and is not retried': [post(0, [setup(), INPUT], 503), pastGrace, blocked('provider')],
      'a reply flagged as failed': [...turn(final({ ...says(2), 32: 1 })), blocked('provider')],
      'a reply flagged as failed after its final update': [
        ...turn(answer, update({ ...ids(), 32: 1 })),
        blocked('provider'),
      ],
      'a research plan asks': [
        ...turn(final(says(2, SECRET, { 13: { 56: { 1: SECRET }, 70: 2 } }))),
        needsYou('permission'),
      ],
      'research runs on after its session': [
        ...turn(final(says(1, SECRET, { 13: { 70: 3 } })), update(token()), END),
        more('', 'abort'),
        minutes(20),
        running,
        wire.history('r_1', wire.research(2, SECRET)),
        finished,
      ],
      'a video runs on after its final update': [
        ...turn(update(activity({ 2: { 1: 'video_generation', 3: 1 } })), final(ids()), 'close'),
        minutes(3),
        running,
        wire.history('r_1', wire.video),
        finished,
      ],
      'a Task runs on after its session': [
        ...turn(update(task(4)), update(token()), END),
        more('', 'close'),
        minutes(20),
        running,
        wire.history('r_1', wire.answer),
        finished,
      ],
      'a Task answers after its response is committed': [
        ...turn(final(task(1)), update(token('response_committed'))),
        post(2, [END]),
        pastGrace,
        running,
        more(items(3, update(says(2)))),
        finished,
      ],
      'a Task that was handed off may still answer on its session': [
        ...turn(final(task(4)), writing),
        minutes(20),
        running,
        more(items(3, update(says(2)))),
        finished,
      ],
    }),
  ].map((scenario) => ({ ...scenario, name: `channel, ${encoding}: ${scenario.name}` }));
}

const { send, poll } = channel('JSON');
const bareEvent = [1, ['r_1'], null, [null, null, null, [null, [`c_${wire.CHAT}`, 'r_1'], null, null, [wire.answer]]]];
const bareUpdate = JSON.stringify([[1, [[null, wire.slots({ 0: '1', 6: [bareEvent] })]]]]);

export const channelScenarios: Scenario[] = [
  ...ENCODINGS.flatMap(scenariosIn),
  ...storiesOn(wire.CHAT_PAGE, {
    'channel, JSON: an event that is not in a list': [send, poll(`${bareUpdate.length}\n${bareUpdate}`), finished],
  }),
];
