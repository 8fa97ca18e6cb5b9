import { DONE, endMessage, type TurnWire } from '../../standins/chatgpt/wire';
import { SECRET } from '../../support/scenario';
import { blocked, finished, minutes, more, quietly, running, stopped } from '../../support/story';
import { asyncStatus, hear, history, json, post, promptBody, reply, send, stop, story, writing } from './steps';

const RESET = '2099-01-01T00:00:00Z';

function toolError(turn: TurnWire, name = 'ChatGPTAgentToolRateLimitException', metadata = {}) {
  const content = { content_type: 'system_error', name, text: SECRET };
  return turn.message('tool-error', 'tool', { author: { role: 'tool', name: 'python' }, content, metadata });
}

/** After a reload, history and the page both still show the draft as in progress. */
const reloadOverDraft = (turn: TurnWire) => [
  { reload: true },
  history([turn.prompt(SECRET), turn.draft()]),
  { dom: '<div data-turn-key="u1" data-talvt-turn-state="in_progress"></div><form data-chatgpt-composer></form>' },
  minutes(20),
];

export const errors = [
  ...(
    [
      ['an expired login', 401, { code: 'token_expired', message: SECRET }, 'auth'],
      ['a model cap', 429, { code: 'model_cap_exceeded', clears_in: 300 }, 'rate_limit'],
      ['a prompt that is too long', 413, { code: 'message_length_exceeds_limit' }, 'execution'],
      ['a refusal, which is no sign-out,', 403, SECRET, 'provider'],
    ] as const
  ).map(([name, status, detail, reason]) =>
    story(`${name} blocks the turn`, (turn) => [
      post('f/conversation', promptBody(turn), json({ detail }, status)),
      blocked(reason),
    ]),
  ),
  story('a cap lifts at its reset time', (turn) => [
    post('f/conversation', promptBody(turn), json({ detail: { code: 'model_cap_exceeded', clears_in: 300 } }, 429)),
    blocked('rate_limit'),
    { wait: 301_000 },
    quietly('inactive'),
  ]),
  story('a limit inside a 200 takes its reset time from the event after it', (turn) => {
    const limits = { model_limits: [{ model_slug: 'gpt-5-6', resets_after: RESET }] };
    return [
      send(turn, turn.error('usage_limit', SECRET) + turn.event('conversation_detail_metadata', limits) + DONE),
      { expect: { state: 'blocked', reason: 'rate_limit', resetAt: Date.parse(RESET), alerts: ['Blocked'] } },
    ];
  }),
  story('an error after the answer outranks it', (turn) => [
    send(turn, writing(turn) + endMessage() + turn.error('conversation_too_large', SECRET) + turn.closing()),
    blocked('execution'),
  ]),
  story('moderation blocks a turn only when it says so', (turn) => [
    send(turn, turn.event('moderation', { moderation_response: { flagged: true, blocked: false } }), 'hold'),
    more(turn.event('safety_review_update', { active: true })),
    running,
    more(turn.event('moderation', { moderation_response: { flagged: true, blocked: true } }) + reply(turn), 'close'),
    blocked('policy'),
  ]),
  story('a tool’s limit blocks the turn at its apology, and not the next turn', (turn, next) => [
    send(turn, turn.add(toolError(turn)), 'hold'),
    running,
    more(reply(turn), 'close'),
    blocked('rate_limit'),
    send(next, reply(next)),
    history([turn.prompt(SECRET), toolError(turn), turn.answer(SECRET), next.prompt(SECRET), next.answer(SECRET)]),
    finished,
  ]),
  story('a page that never saw a handed-off turn hears its end, and then a tool’s limit', (turn) => [
    send(turn, turn.handOff()),
    { reload: true },
    hear(turn.turnComplete(), turn.update('add-messages', { messages: [toolError(turn), turn.answer(SECRET)] })),
    blocked('rate_limit'),
  ]),
  story('history shows the limit of a turn that only turn-complete ended', (turn) => [
    send(turn, turn.handOff()),
    { reload: true },
    hear(turn.turnComplete()),
    finished,
    history([turn.prompt(SECRET), toolError(turn), turn.answer(SECRET)]),
    blocked('rate_limit'),
  ]),
  story('a tool’s limit is found in history', (turn) => [
    send(turn, writing(turn), 'hold'),
    { reload: true },
    history([turn.prompt(SECRET), toolError(turn), turn.answer(SECRET)]),
    blocked('rate_limit'),
  ]),
  story('a limit on images ends their job, with its reset time', (turn) => {
    const limit = toolError(turn, undefined, { image_gen_delayed: { resets_after: RESET } });
    return [
      send(turn, turn.event('conversation_async_status', { async_status: 7 }) + turn.add(limit) + reply(turn)),
      blocked('rate_limit', { resetAt: Date.parse(RESET) }),
      asyncStatus(turn, 4),
      quietly('blocked'),
    ];
  }),
  story('a tool’s limit is remembered through more steps than a turn keeps', (turn) => {
    const steps = Array.from({ length: 1100 }, (_, index) => ({ id: `s${index}`, author: { role: 'tool' } }));
    return [send(turn, turn.add(toolError(turn), ...steps) + reply(turn)), blocked('rate_limit')];
  }),
  story('another error of a tool does not fail the turn', (turn) => [
    send(turn, turn.add(toolError(turn, 'TimeoutError')) + reply(turn)),
    finished,
  ]),
  story('an error stands after a reload that shows its draft', (turn) => [
    send(turn, writing(turn) + turn.error('usage_limit', SECRET)),
    blocked('rate_limit'),
    ...reloadOverDraft(turn),
    quietly('blocked'),
  ]),
  story('a Stop before the first event stands after a reload that shows a draft', (turn) => [
    post('f/conversation', promptBody(turn), undefined, 'abort'),
    stop,
    ...reloadOverDraft(turn),
    stopped,
  ]),
];
