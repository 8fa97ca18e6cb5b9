import { DONE, endMessage } from '../../standins/chatgpt/wire';
import { SECRET } from '../../support/scenario';
import { blocked, more, quietly, running } from '../../support/story';
import { json, post, promptBody, reply, send, story, writing } from './steps';

const RESET = '2099-01-01T00:00:00Z';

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
];
