import { appendText, DONE, delta, endMessage, TurnWire } from '../../standins/chatgpt/wire';
import { type PlainTurn, type ProviderFixtures, SECRET } from '../../support/scenario';
import { asking } from './asks';
import { codexTasks } from './codex-tasks';
import { codexThreads, codexTurn } from './codex-threads';
import { dots } from './dots';
import { errors } from './errors';
import { inline, SIGNED_OUT } from './inline';
import { jobs } from './jobs';
import { polls } from './polls';
import { records } from './records';
import { handedOff, handOffs } from './socket';
import { events, exchange, HOME, hear, history, ID, PAGE, resume, send } from './steps';

const turn = new TurnWire(ID, 'turn-1');
const body = [
  turn.add(turn.thought()),
  turn.add(turn.draft()),
  appendText(`${SECRET} 안녕`),
  delta({ v: ' 🌊' }),
  endMessage(),
  turn.event('message_stream_complete'),
];
const unknownEvent = turn.event('weather_report', { status: 'finished_successfully', text: SECRET });
const items = body.map((each, index) => turn.item(index, each));
const frame = (value: unknown) => JSON.stringify([value]);

const plainTurns: PlainTurn[] = [
  {
    name: 'inline',
    page: PAGE,
    opening: [send(turn, '', 'hold')],
    events: body,
    trailing: [turn.event('conversation_detail_metadata'), DONE],
    unknownEvents: [unknownEvent],
    replay: [resume(events(turn.opening(SECRET) + body.join('') + DONE)), history(exchange(turn))],
  },
  {
    name: 'handed off',
    page: PAGE,
    opening: handedOff(turn),
    events: items.map(frame),
    trailing: [turn.onTopic('done'), turn.turnComplete()].map(frame),
    unknownEvents: [turn.item(99, unknownEvent), turn.onTopic('weather'), turn.update('weather', {})].map(frame),
    replay: [hear(turn.subscribed(items))],
  },
  {
    name: 'signed out',
    page: HOME,
    opening: [SIGNED_OUT.send],
    events: [SIGNED_OUT.end],
    unknownEvents: [`${JSON.stringify({ type: 'weather', text: SECRET })}\n`],
    replay: [],
  },
  codexTurn,
];

const pair = (match: string, lookAlike: string) => ({ match, lookAlike });
const testId = (match: string, lookAlike: string) =>
  pair(`<div data-testid="${match}"></div>`, `<div data-testid="${lookAlike}"></div>`);
const attribute = (name: string, match: string, lookAlike: string) =>
  pair(`<div ${name}="${match}"></div>`, `<div ${name}="${lookAlike}"></div>`);

const fixtures: ProviderFixtures = {
  scenarios: [
    ...inline,
    ...errors,
    ...asking,
    ...handOffs,
    ...jobs,
    ...records,
    ...polls,
    ...codexTasks,
    ...codexThreads,
    ...dots,
  ],
  plainTurns,
  selectors: {
    turn: pair('<div data-turn-key="u1"></div>', '<div data-turn="user"></div>'),
    reply: attribute('data-chatgpt-search-unit-key', 'u1:assistant', 'u1:user'),
    inProgress: attribute('data-talvt-turn-state', 'in_progress', 'complete'),
    complete: attribute('data-talvt-turn-state', 'complete', 'in_progress'),
    reconnecting: pair('<p role="status"><i class="text-chatgpt-recovery"></i></p>', '<p role="status"><i></i></p>'),
    error: pair('<aside role="alert"></aside>', '<div role="alert" aria-live="assertive"></div>'),
    approval: attribute('data-codex-approval-surface', 'true', 'false'),
    composer: pair('<form data-chatgpt-composer></form>', '<form role="search"></form>'),
    inactivePage: attribute('data-app-shell-active-page', 'false', 'true'),
    codexReply: attribute('data-local-conversation-final-assistant', 'true', 'false'),
    codexQuestion: pair('<button data-request-input-dismiss></button>', '<div data-request-input-activity-root></div>'),
    signedOutPage: pair('<section data-web-mobile-conversation></section>', '<section></section>'),
    signedOutStreaming: pair(
      '<section data-web-mobile-conversation><p data-message-streaming></p></section>',
      '<section data-web-mobile-conversation><p></p></section>',
    ),
    oldTurn: testId('conversation-turn-2', 'conversation-options-button'),
    oldReply: attribute('data-message-author-role', 'assistant', 'user'),
    oldStop: pair('<button data-testid="stop-button"></button>', '<button aria-label="Stop"></button>'),
    oldStreaming: attribute('class', 'markdown result-streaming', 'markdown'),
    oldCopy: testId('copy-turn-action-button', 'copy-code-button'),
    oldRetry: testId('regenerate-thread-error-button', 'regenerate-button'),
    oldErrorText: attribute('class', 'text-token-text-error', 'text-token-text-secondary'),
    oldApproval: testId('tool-approval-card', 'tool-card'),
    oldComposer: attribute('id', 'prompt-textarea', 'search-textarea'),
  },
};

export default fixtures;
