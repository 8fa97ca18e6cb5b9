import { type Scenario, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  stopped,
} from '../../support/story';
import * as wire from './wire';

const { chat, chathub, end, event, final, item, legacy, message, part, record, says, start, streamHub } = wire;
const scenario = (name: string, ...steps: Step[]): Scenario => ({ name, page: wire.CHAT_PAGE, steps });
const onChathub = (name: string, ...steps: Step[]) => scenario(`Chathub: ${name}`, chathub.sends(chat), ...steps);
const onStreamHub = (name: string, ...steps: Step[]) =>
  scenario(`StreamHub: ${name}`, streamHub.sends(wire.chatRequest), ...steps);
const onLegacy = (name: string, ...steps: Step[]): Scenario => ({
  name: `older site: ${name}`,
  page: wire.LEGACY_PAGE,
  steps: [wire.legacySend, ...steps],
});
const RESET = '2099-01-01T00:00:00Z';
const resetAt = Date.parse(RESET);
const oldTurn = [
  start('r0'),
  part({ messages: [message('ConfirmationCard'), message('Disengaged')] }),
  end('Success', 'r0'),
];

export const scenarios: Scenario[] = [
  scenario(
    'handshakes, metrics and pings start no turn',
    chathub.sends(record({ protocol: 'json' }), record({ type: 1, target: 'Metrics' })),
    chathub.receives(record({}), record({ type: 6 })),
    noTurn,
  ),
  {
    name: 'Chathub: a new chat has its id before its address does',
    page: wire.NEW_CHAT,
    steps: [
      chathub.sends(chat),
      quietly('running', { thread: wire.CHAT }),
      chathub.receives(says() + final() + record({ type: 3 })),
      finished,
      quietly('completed', { title: 'Tide tables' }),
    ],
  },
  {
    name: 'Chathub: a private chat keeps no title',
    page: wire.NEW_CHAT,
    steps: [
      wire.privateChathub.sends(chat),
      wire.privateChathub.receives(says(), final()),
      finished,
      quietly('completed', { thread: wire.CHAT, title: null }),
    ],
  },
  onChathub(
    'the last update and the list of references do not end the turn',
    chathub.receives(wire.update({ messages: [message()], isLastUpdate: true }), says('ReferencesListComplete')),
    running,
  ),
  onChathub('a search may be silent for long', chathub.receives(says('Progress')), { wait: 12 * 60_000 }, running),
  onChathub(
    'a refusal that ends as a success',
    chathub.receives(final('Success', { messages: [message('Disengaged')] })),
    blocked('policy'),
  ),
  onChathub(
    'an earlier turn’s refusal is not this one’s',
    chathub.receives(final('Success', { messages: [{ ...message('Disengaged'), requestId: 'r0' }] })),
    finished,
  ),
  onChathub(
    'a confirmation asks once and outlasts the end',
    chathub.receives(says('TriggerConfirmation'), says('ConfirmationCard'), says(), final()),
    needsYou('permission'),
    chathub.sends(chat),
    running,
  ),
  onChathub('a plugin wants a sign-in', chathub.receives(says('TriggerPluginAuth')), needsYou('sign_in')),
  onChathub(
    'a limit with its reset time',
    chathub.receives(
      final('', { result: { value: 'OutOfCredits', meteringInformation: [{ hasAccess: false, resetAt: RESET }] } }),
    ),
    blocked('rate_limit'),
    quietly('blocked', { resetAt }),
  ),
  onChathub(
    'a prompt that is too long',
    chathub.receives(final('InvalidRequest', { turnState: 'Failed' })),
    blocked('execution'),
  ),
  onChathub('a hub error', chathub.receives(record({ type: 3, error: SECRET })), blocked('provider')),
  onChathub(
    'a hub error after the end is harmless',
    chathub.receives(final(), record({ type: 7, error: SECRET })),
    finished,
  ),
  onChathub(
    'Stop gives no alert',
    chathub.sends(record({ type: 1, target: 'stop' })),
    { ...chathub.receives(record({ type: 3 })), ending: 'close' },
    pastGrace,
    stopped,
  ),
  onChathub(
    'a closed socket leaves the result unknown, and another may bring the end',
    { ...chathub.receives(says()), ending: 'close' },
    pastGrace,
    noResult,
    chathub.receives(final()),
    finished,
  ),
  scenario(
    'StreamHub: a replay on subscribing raises no alert',
    streamHub.sends(item('subscribe')),
    streamHub.receives(start('r0'), part(), end('Success', 'r0')),
    quietly([null, 'inactive', 'completed']),
  ),
  onStreamHub(
    'a replayed turn does not touch the live one',
    streamHub.receives(...oldTurn, start(), part(), item('answer_complete')),
    running,
    streamHub.receives(end()),
    finished,
  ),
  onStreamHub(
    'a turn is finished by the replay after a reload',
    streamHub.receives(start(), part()),
    { reload: true },
    streamHub.receives(start(), part(), end()),
    finished,
  ),
  onStreamHub(
    'a refusal that ends as a success',
    streamHub.receives(start(), part({ messages: [message('Disengaged')] }), end()),
    blocked('policy'),
  ),
  scenario(
    'StreamHub: the Frontier preview has a path of its own',
    wire.frontier.sends(wire.chatRequest),
    running,
    wire.frontier.receives(start(), part(), end()),
    finished,
  ),
  onStreamHub('a limit in the outcome', streamHub.receives(end('Throttled')), blocked('rate_limit')),
  onStreamHub(
    'an error item with no end after it',
    streamHub.receives(item('error', { errorCategory: 'InternalError' })),
    blocked('provider'),
  ),
  onStreamHub(
    'an error that names no request is not about one that has ended',
    streamHub.receives(start(), part(), end()),
    finished,
    streamHub.receives(item('error', { errorCategory: 'InternalError' })),
    quietly('completed'),
  ),
  onStreamHub(
    'Stop gives no alert',
    streamHub.sends(item('stop', { requestId: 'r1' })),
    streamHub.receives(end()),
    stopped,
  ),
  onLegacy(
    'a challenge is not a failure',
    legacy.receives(event('challenge'), ...wire.legacyReply),
    finished,
    legacy.receives(event('error')),
    quietly('completed'),
  ),
  onLegacy(
    'a limit with its reset time',
    legacy.receives(event('chatMessageError', { errorCode: 'throttled', errorDetail: { nextAvailableAt: RESET } })),
    blocked('rate_limit'),
    quietly('blocked', { resetAt }),
  ),
  onLegacy(
    'an error event',
    legacy.receives(event('error', { errorCode: 'chat-service-unavailable' })),
    blocked('provider'),
  ),
];
