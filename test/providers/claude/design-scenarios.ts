import { frame } from '../../standins/claude/client/protobuf.js';
import { type Ending, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  finishedWith,
  minutes,
  noResult,
  pastGrace,
  quietly,
  running,
  seconds,
  storiesOn,
} from '../../support/story';

const PROJECT = 'design-1';
const PAGE = `https://claude.ai/design/p/${PROJECT}`;

function call(
  method: string,
  status = 200,
  contentType = 'application/proto',
  body: Uint8Array[] = [],
  ending: Ending = 'close',
): Step {
  const url = `/design/anthropic.omelette.api.v1alpha.OmeletteService/${method}`;
  return {
    http: { method: 'POST', url, body: SECRET },
    response: { status, contentType, body: Buffer.concat(body) },
    ending,
  };
}

const output = frame(0, Buffer.from(SECRET));
const trailer = (fields: object = {}) => frame(2, Buffer.from(JSON.stringify(fields)));
const chat = (body: Uint8Array[], ending?: Ending) => call('Chat', 200, 'application/connect+proto', body, ending);
const step = chat([output, trailer()]);
const renew = call('RenewTurn');
const release = call('ReleaseTurn');

export const designScenarios = [
  ...storiesOn(PAGE, {
    'Design: many steps are one turn, which ends when it is released': [
      step,
      seconds(50),
      renew,
      call('UpdateProjectData', 409),
      seconds(50),
      running,
      chat([output, trailer()], 'abort'),
      release,
      finishedWith({ thread: PROJECT }),
      renew,
      release,
      minutes(2),
      quietly('completed'),
      step,
      running,
      release,
      finished,
    ],
    'Design: a release or a renewal with no step before it starts nothing': [renew, release, quietly(null)],
    'Design: a release does not make a success of a failed step': [
      step,
      call('Chat', 500),
      release,
      blocked('provider'),
    ],
    'Design: a limit is blocked, by its status or at the end of a stream': [
      call('Chat', 429),
      release,
      blocked('rate_limit'),
      chat([output, trailer({ error: { code: 'resource_exhausted', message: SECRET } })]),
      release,
      blocked('rate_limit'),
    ],
    'Design: a step that is retried in time raises no alarm': [
      call('Chat', 503),
      seconds(20),
      step,
      seconds(20),
      release,
      finished,
    ],
    'Design: a step after a failure that stood is a new turn': [
      call('Chat', 503),
      seconds(31),
      blocked('provider'),
      step,
      running,
      release,
      finished,
    ],
    'Design: renewals that keep failing block the turn': [
      step,
      call('RenewTurn', 500),
      seconds(31),
      blocked('provider'),
    ],
    'Design: a step that the page cuts short is not a success': [chat([output], 'abort'), release, pastGrace, noResult],
    'Design: a loop that stops renewing its turn is lost': [step, renew, seconds(76), noResult, release, finished],
    'Design: leaving the project raises no alarm': [
      step,
      { navigate: '/design' },
      seconds(76),
      quietly('unknown', { reason: 'detached' }),
    ],
  }),
  ...storiesOn('https://claude.ai/design', {
    'Design: a new project is one row': [
      step,
      { navigate: PAGE },
      step,
      release,
      finished,
      quietly('completed', { thread: PROJECT }),
    ],
  }),
];
