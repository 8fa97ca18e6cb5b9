import { type Scenario, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  stalled,
  stopped,
} from '../../support/story';
import * as wire from './wire';

const { CHAT, chunk, created, done, followUp, frame, line, modelResponse, prompt, receives, rest, token } = wire;
const scenario = (name: string, ...steps: Step[]): Scenario => ({ name, page: wire.CHAT_PAGE, steps });
const turn = (name: string, ...steps: Step[]) => scenario(name, prompt(), receives(created()), ...steps);
const details = rest('GET', `conversations_v2/${CHAT}`, line({ conversation: { title: 'Tide tables' } }));
const tooMany = line({ error: { code: 8, message: SECRET } });

export const scenarios: Scenario[] = [
  scenario(
    'opening a chat and its history starts no turn',
    wire.sends(frame('session.create')),
    receives(
      frame('conversation.attached'),
      frame('conversation.history.item', { output_chunks: [SECRET] }),
      frame('error'),
    ),
    rest('GET', `conversations/${CHAT}/responses`, modelResponse()),
    rest('POST', `conversations/${CHAT}/load-responses`, modelResponse()),
    noTurn,
  ),
  turn(
    'a title comes from the chat’s details',
    details,
    receives(done()),
    finished,
    quietly('completed', { title: 'Tide tables' }),
  ),
  {
    name: 'a private chat keeps no title',
    page: wire.HOME,
    steps: [
      wire.sends(frame('session.create', { session: { x_grok: { is_temporary: true } } })),
      receives(frame('conversation.attached')),
      prompt(),
      details,
      receives(created(), done()),
      finished,
      quietly('completed', { thread: CHAT, title: null }),
    ],
  },
  turn(
    'the end of a text or of streaming does not end the turn',
    receives(frame('response.output_text.done'), frame('conversation.live.updated', { streaming: false })),
    running,
  ),
  turn(
    'chunks after the end do not reopen it',
    receives(done(), chunk('', 'NOTETAKER_HEADER'), chunk()),
    finished,
    { wait: 3 * 60_000 },
    quietly('completed'),
  ),
  turn('frames may come back to back', receives(chunk() + done()), finished),
  turn(
    'a repeated end does not finish the next turn',
    receives(done()),
    finished,
    prompt(),
    receives(done()),
    running,
    receives(created('r2'), done('completed', 'r2')),
    finished,
  ),
  turn(
    'the end of a response that a new prompt overtook does not finish that prompt’s turn',
    prompt(),
    receives(chunk(), done()),
    running,
    receives(created('r2'), done('completed', 'r2')),
    finished,
  ),
  turn(
    'two chats share the socket',
    prompt('chat-2'),
    receives(created('r2', 'chat-2'), done('completed', 'r2', 'chat-2')),
    { expect: { thread: 'chat-2', state: 'completed', alerts: ['Finished'] } },
    quietly('running', { thread: CHAT }),
  ),
  turn(
    'pings do not count as progress',
    receives(chunk()),
    { wait: 90_000 },
    receives(frame('pong')),
    { wait: 60_000 },
    stalled,
  ),
  turn('thinking may be silent for long', receives(chunk('r1', 'NOTETAKER_HEADER')), { wait: 12 * 60_000 }, running),
  turn(
    'the usage limit keeps its reason through the failed end',
    receives(wire.streamError('usage_limit_reached'), done('failed')),
    blocked('rate_limit'),
  ),
  turn('a busy service is not the user’s limit', receives(wire.streamError('global_rate_limit')), blocked('provider')),
  turn('a failed end', receives(done('failed')), blocked('provider')),
  turn('an error event', receives(frame('error', { error: { message: SECRET } })), blocked('provider')),
  turn('an end with an unknown status leaves the result unknown', receives(done('novel')), pastGrace, noResult),
  turn(
    'a socket that closes mid-turn leaves the result unknown',
    { ...receives(chunk()), ending: 'close' },
    pastGrace,
    noResult,
  ),
  turn(
    'a turn is picked up again after a reload',
    { reload: true },
    receives(chunk()),
    pastGrace,
    running,
    receives(done()),
    finished,
  ),
  {
    name: 'a new chat over REST takes its id and title from the stream',
    page: wire.HOME,
    steps: [
      rest(
        'POST',
        'conversations/new',
        line({ result: { conversation: { conversationId: CHAT } } }) +
          token +
          modelResponse() +
          line({ result: { title: { newTitle: 'Tide tables' } } }),
      ),
      finished,
      quietly('completed', { thread: CHAT, title: 'Tide tables' }),
    ],
  },
  scenario(
    'fields directly under the result',
    followUp(line({ result: { token: SECRET } }) + line({ result: { modelResponse: { sender: 'ASSISTANT' } } })),
    finished,
  ),
  scenario(
    'the blank reply that opens a reconnect does not end the turn',
    followUp(token, 'hold'),
    { reload: true },
    rest(
      'GET',
      `conversations/${CHAT}/response-node`,
      line({ inflightResponses: [{ responseId: 'r1', status: 'RESPONSE_STATUS_ACTIVE' }] }),
    ),
    wire.reconnect('', 'hold'),
    pastGrace,
    running,
    { more: token + modelResponse(), ending: 'close' },
    finished,
  ),
  scenario(
    'a refused reconnect leaves the result unknown',
    rest(
      'GET',
      `conversations/${CHAT}/response-node`,
      line({ inflightResponses: [{ responseId: 'r1', status: 'RESPONSE_STATUS_ACTIVE' }] }),
    ),
    rest('GET', 'conversations/reconnect-response-v2/r1', '{}', 'close', 404),
    pastGrace,
    noResult,
  ),
  scenario(
    'Stop over REST',
    followUp(token, 'abort'),
    rest('POST', `conversations/${CHAT}/stop-inflight-responses`, '{}'),
    stopped,
  ),
  ...[200, 429].map((status) =>
    scenario(`a limit with HTTP ${status}`, followUp(tooMany, 'close', status), blocked('rate_limit')),
  ),
  scenario('a refusal is not a logout', followUp(line({ error: { code: 7 } }), 'close', 403), blocked('provider')),
  scenario('an expired login', followUp('', 'close', 401), blocked('auth')),
  scenario(
    'a reply with stream errors',
    followUp(token + modelResponse({ streamErrors: [{ message: SECRET }] })),
    blocked('provider'),
  ),
];
