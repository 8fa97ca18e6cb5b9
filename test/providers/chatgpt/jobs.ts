import type { TurnWire } from '../../standins/chatgpt/wire';
import { SECRET } from '../../support/scenario';
import { blocked, finished, more, noResult, noTurn, pastGrace, quietly, running, stopped } from '../../support/story';
import { asyncStatus, hear, history, reply, send, stop, story, streamStatus } from './steps';

const status = (turn: TurnWire, value: number) => turn.event('conversation_async_status', { async_status: value });
const imageCard = (turn: TurnWire) => turn.card('card', { image_gen_task_id: 'image-1' });
const imageJob = (turn: TurnWire) => send(turn, status(turn, 7) + turn.add(imageCard(turn)) + turn.closing());

function picture(turn: TurnWire, stage?: string) {
  const content = { content_type: 'multimodal_text', parts: [{ content_type: 'image_asset_pointer' }] };
  return turn.message('picture', 'tool', { content, metadata: stage ? { ghostrider: { status: stage } } : {} });
}

const apology = (turn: TurnWire) => ({ ...turn.answer(SECRET, 'apology'), metadata: { is_error: true } });

function widget(turn: TurnWire, state: string, app = 'connector_openai_deep_research') {
  const sdk = { attribution_id: app, widget_state: JSON.stringify({ status: state, plan: SECRET }) };
  return turn.message('widget', 'tool', { metadata: { chatgpt_sdk: sdk } });
}

const research = (turn: TurnWire) =>
  send(turn, turn.add(widget(turn, 'waiting_for_user_response_on_plan')) + reply(turn));
const researchHistory = (turn: TurnWire, state: string, busy?: number) =>
  history([turn.prompt(SECRET), widget(turn, state), turn.answer(SECRET)], busy);

export const jobs = [
  story('an image job runs until its final picture', (turn) => [
    imageJob(turn),
    hear(turn.turnComplete(imageCard(turn).id)),
    hear(turn.update('add-messages', { messages: [picture(turn, 'intermediate')] })),
    running,
    hear(turn.update('add-messages', { messages: [picture(turn, 'final')] })),
    asyncStatus(turn, 4),
    finished,
  ]),
  story('an image job ends with its status when the picture was missed', (turn) => [
    imageJob(turn),
    asyncStatus(turn, 4),
    finished,
  ]),
  story('an image job that is stopped does not finish', (turn) => [
    imageJob(turn),
    stop,
    asyncStatus(turn, 4),
    stopped,
  ]),
  story('an image that comes inline finishes with its stream', (turn) => [
    send(turn, status(turn, 7) + turn.add(imageCard(turn), picture(turn, 'final')) + turn.closing()),
    finished,
  ]),
  story('an empty answer after an image card ends nothing', (turn) => [
    send(turn, turn.add(imageCard(turn), turn.answer('')) + turn.closing()),
    running,
  ]),
  story('a tool’s picture ends a turn only if the stream ends with it', (turn) => [
    send(turn, turn.add(picture(turn)), 'hold'),
    history([turn.prompt(SECRET), picture(turn)]),
    running,
    more(turn.closing(), 'close'),
    finished,
  ]),
  story('a screenshot does not end a background job', (turn) => [
    send(turn, status(turn, 7) + turn.closing()),
    hear(turn.update('add-messages', { messages: [picture(turn)] })),
    running,
  ]),
  story('a placeholder runs until history has its picture', (turn) => {
    const placeholder = turn.draft('placeholder', { metadata: { async_source: 'image-1' } });
    return [
      send(turn, turn.add(placeholder) + turn.closing()),
      history([turn.prompt(SECRET), placeholder]),
      running,
      history([turn.prompt(SECRET), placeholder, picture(turn, 'final')]),
      finished,
    ];
  }),
  story('work mode finishes with its status, not with its answer', (turn) => [
    send(turn, status(turn, 5) + reply(turn)),
    running,
    asyncStatus(turn, 4),
    finished,
  ]),
  story('research keeps running after its short reply ends', (turn) => [
    research(turn),
    hear(turn.turnComplete()),
    asyncStatus(turn, 4),
    streamStatus('COMPLETE'),
    researchHistory(turn, 'researching'),
    { wait: 40 * 60_000 },
    running,
    researchHistory(turn, 'completed'),
    finished,
  ]),
  story('research that was reloaded ends when its background status does', (turn) => [
    research(turn),
    { reload: true },
    researchHistory(turn, 'researching', 7),
    hear(turn.turnComplete()),
    pastGrace,
    running,
    asyncStatus(turn, null),
    finished,
  ]),
  story('a job that was abandoned long ago is not running, unless the conversation says so', (turn) => {
    const abandoned = [turn.prompt(SECRET), { ...widget(turn, 'researching'), create_time: 1_700_000_000 }];
    return [history(abandoned), noTurn, history(abandoned, 7), running];
  }),
  story('research can hit its limit', (turn) => [
    research(turn),
    researchHistory(turn, 'rate_limited'),
    blocked('rate_limit'),
  ]),
  story('a background task ends when the socket says so', (turn) => [
    research(turn),
    hear(turn.update('async-task-update-message', { message: turn.thought() })),
    running,
    hear(turn.update('async-task-completed', {})),
    finished,
  ]),
  story('another app’s widget is not research', (turn) => [
    send(turn, turn.add(widget(turn, 'failed', 'connector_other')) + reply(turn)),
    finished,
  ]),
  story('an image job that fails is blocked', (turn) => [
    imageJob(turn),
    hear(turn.update('add-messages', { messages: [apology(turn)] })),
    asyncStatus(turn, 4),
    blocked('provider'),
  ]),
  story('an image job’s failure counts when its status comes first', (turn) => [
    imageJob(turn),
    asyncStatus(turn, 4),
    hear(turn.update('add-messages', { messages: [apology(turn)] })),
    blocked('provider'),
  ]),
  story('an image job’s failure is found in history', (turn) => [
    imageJob(turn),
    { reload: true },
    history([turn.prompt(SECRET), imageCard(turn), apology(turn)]),
    blocked('provider'),
  ]),
  story('a placeholder ends when a message takes the place of its picture', (turn) => {
    const placeholder = turn.draft('placeholder', { metadata: { async_source: 'image-1' } });
    return [
      send(turn, turn.add(placeholder) + turn.closing()),
      history([turn.prompt(SECRET), placeholder, turn.answer(SECRET)]),
      finished,
    ];
  }),
  story('an image job that is over with nothing to show has no result', (turn) => [
    imageJob(turn),
    history([turn.prompt(SECRET), imageCard(turn)], 4),
    pastGrace,
    noResult,
  ]),
  story('research in a status that we do not know runs only while its conversation is busy', (turn) => [
    research(turn),
    researchHistory(turn, 'something_new', 7),
    pastGrace,
    running,
    researchHistory(turn, 'something_new'),
    pastGrace,
    noResult,
  ]),
  story('a page that never saw research hears its end, which turn-complete is not', (turn) => [
    research(turn),
    { reload: true },
    hear(turn.turnComplete()),
    pastGrace,
    quietly('unknown', { reason: 'detached' }),
    asyncStatus(turn, 4),
    finished,
  ]),
  story('a page that never saw an image job hears that it failed', (turn) => [
    imageJob(turn),
    { reload: true },
    hear(turn.update('add-messages', { messages: [apology(turn)] })),
    asyncStatus(turn, 4),
    blocked('provider'),
  ]),
  story('a page that never saw an image job hears its status, and then that it failed', (turn) => [
    imageJob(turn),
    { reload: true },
    asyncStatus(turn, 4),
    hear(turn.update('add-messages', { messages: [apology(turn)] })),
    blocked('provider'),
  ]),
  story('the end of a job that no page saw makes no row', (turn) => [
    asyncStatus(turn, 7),
    asyncStatus(turn, 4),
    hear(turn.update('async-task-completed', {})),
    quietly(null),
  ]),
];
