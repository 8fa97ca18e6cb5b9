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

const { delta, finalState, finish, followBuild, generate, rpc, step, stream, text } = wire;
const scenario = (name: string, ...steps: Step[]): Scenario => ({ name, page: wire.PROMPT_PAGE, steps });
const build = (name: string, ...steps: Step[]): Scenario => ({
  name,
  page: 'https://aistudio.google.com/apps',
  steps: [rpc('CodeAssistantOffline', '["run-1"]'), ...steps],
});
const answer = stream(text, finish(1));
const startAgent = rpc('CreateInteraction', '["job-1"]');
const followAgent = (...events: string[]) => rpc('GetInteractionStream', stream(...events), 'close', ['job-1']);
const pollVideo = (body: string) => rpc('GetGenerateVideoOperation', body, 'close', ['op-1']);
const refusedPoll = rpc('GetGenerateVideoOperation', `[,[3,"${SECRET}"]]`, 'close', ['op-1'], 400);
const checkpoint = step(2, 1, { 8: ['model', SECRET] });

export const scenarios: Scenario[] = [
  {
    name: 'a new chat keeps its row when it is saved after the answer',
    page: 'https://aistudio.google.com/u/1/prompts/new_chat',
    steps: [
      generate(answer),
      finished,
      { navigate: '/u/1/prompts/1aB-cD' },
      quietly('completed', { thread: '1aB-cD' }),
      quietly('completed'),
    ],
  },
  scenario(
    'saving, counting and titling start no turn, and their errors are ignored',
    ...['GenerateTitle', 'CountTokens', 'UpdatePrompt', 'ProxyStreamedCall'].map((method) => rpc(method, answer)),
    rpc('GenerateAccessToken', '[,[16,""]]', 'close', [], 401),
    noTurn,
  ),
  scenario('the output limit ends the turn', generate(stream(text, finish(2))), finished),
  scenario('a closing message with no content ends the turn', generate(stream(text, '[[[null,1]]]')), finished),
  scenario('thinking may be silent for long', generate(`[[${wire.thought}`, 'hold'), { wait: 12 * 60_000 }, running),
  scenario(
    'a function call waits for its result',
    generate(stream(wire.functionCall)),
    needsYou('question'),
    generate(answer),
    finished,
  ),
  scenario('a safety finish is blocked', generate(stream(text, finish(3))), blocked('policy')),
  scenario('a malformed tool call is blocked', generate(stream(finish(10))), blocked('execution')),
  scenario(
    'an unknown finish reason leaves the result unknown',
    generate(stream(text, finish(77))),
    pastGrace,
    noResult,
  ),
  scenario('an array that never closes leaves the result unknown', generate(answer.slice(0, -1)), pastGrace, noResult),
  scenario(
    'a status after the finish reason outranks it',
    generate(`[[${text},${finish(1)}],[13,"${SECRET}",[["detail",[1]]]]]`),
    blocked('provider'),
  ),
  ...['[,[8,"?"]]', '[null, [8,"?"]]', '[8,"?"]', '[[],[8]]'].map((body) =>
    scenario(`a limit inside HTTP 200 as ${body}`, generate(body.replace('?', SECRET)), blocked('rate_limit')),
  ),
  scenario('a refusal is not a logout', generate(`[,[7,"${SECRET}"]]`, 'close', 403), blocked('provider')),
  scenario('an expired login', generate(`[,[16,"${SECRET}"]]`, 'close', 401), blocked('auth')),
  scenario('dropping the request is Stop', generate(`[[${text}`, 'abort'), stopped),
  scenario('dropping the request after its end is not a Stop', generate(answer, 'abort'), finished),
  scenario(
    'dropping the request on leaving the chat is not a Stop',
    generate(`[[${text}`, 'hold'),
    { navigate: '/library' },
    { more: '', ending: 'abort' },
    pastGrace,
    quietly('unknown', { reason: 'detached' }),
  ),
  scenario(
    'an interaction that failed',
    rpc('CreateInteractionStream', stream(delta, finalState(4))),
    blocked('provider'),
  ),
  scenario(
    'an agent runs in the background',
    startAgent,
    { wait: 20 * 60_000 },
    running,
    followAgent(delta, finalState(3)),
    finished,
    followAgent(delta, finalState(3)),
    quietly('completed'),
  ),
  scenario(
    'cancelling an agent is Stop',
    startAgent,
    rpc('CancelInteraction', '[]', 'close', ['interactions/job-1']),
    followAgent(finalState(5)),
    stopped,
  ),
  scenario(
    'a video is finished by its poll',
    rpc('GenerateVideo', '["op-1"]'),
    pollVideo('[]'),
    { wait: 3 * 60_000 },
    running,
    pollVideo('[true,[[["file-1"]]]]'),
    finished,
  ),
  scenario(
    'a video that is done with no file failed',
    rpc('GenerateVideo', '["op-1"]'),
    pollVideo('[true]'),
    blocked('provider'),
  ),
  scenario(
    'a video whose poll is refused has failed',
    rpc('GenerateVideo', '["op-1"]'),
    refusedPoll,
    { wait: 31_000 },
    blocked('execution'),
  ),
  scenario(
    'a video goes on if its next poll succeeds',
    rpc('GenerateVideo', '["op-1"]'),
    refusedPoll,
    pollVideo('[]'),
    { wait: 31_000 },
    running,
  ),
  scenario('a job that is refused inside HTTP 200', rpc('GenerateVideo', `[,[8,"${SECRET}"]]`), blocked('rate_limit')),
  build(
    'a Build stream that closes between steps is opened again',
    followBuild(step(1, 2), step(1, 1)),
    running,
    followBuild(step(1, 1), checkpoint),
    finished,
    quietly('completed', { thread: wire.APP }),
  ),
  build(
    'a Build run may end on a plain reply',
    followBuild(step(1, 1, { 0: [[[[null, SECRET]], 'model']] })),
    finished,
  ),
  build(
    'a Build step over quota',
    followBuild(step(1, 4, { 5: [SECRET, [null, null, null, true]] })),
    blocked('rate_limit'),
  ),
  {
    name: 'two Build variants are one turn, which waits for a pick once both are built',
    page: `https://aistudio.google.com/apps/${wire.APP}`,
    steps: [
      rpc('CodeAssistantOffline', '', 'hold'),
      rpc('GetPendingArenaInteraction', '[1,[["app-a","run-a"],["app-b","run-b"]]]'),
      wire.followRun('run-a', 'app-a', [step(1, 1), checkpoint]),
      running,
      wire.followRun('run-b', 'app-b', [step(1, 1), checkpoint]),
      needsYou('question'),
      rpc('ResolveArenaInteraction', '[]'),
      finished,
    ],
  },
  build('a Build run recovers from a passing error', followBuild(step(1, 3, { 5: [SECRET] }), checkpoint), finished),
];
