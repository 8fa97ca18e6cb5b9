import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { deliver } from '../../lib/alerts/channels/push/deliver';
import { PUSH_SERVICES } from '../../lib/settings/push';

const BARK_KEY = 'a1'.repeat(11);
const PATHS = { ntfy: '/chats', slack: '/services/T/B/key', discord: '/api/webhooks/1/key', bark: `/${BARK_KEY}/` };
const LINK = 'https://chat.test/c/1?a=1&b=2';
const HEADLINE = 'Needs you: question · Chat';
const MESSAGE = {
  id: 'chat 1 ask',
  kind: 'needs_you',
  state: 'waiting_for_user',
  reason: 'question',
  provider: 'chat',
  threadId: '1',
  threadTitle: 'Plan',
  url: LINK,
  profile: null,
  title: HEADLINE,
  body: 'Plan',
  at: 0,
};

let origin = '';
let received = null;
let answer = null;
const server = createServer(async (request, response) => {
  received = { path: request.url, headers: request.headers, payload: await json(request) };
  response.writeHead(answer.status, answer.headers).end(answer.body);
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close().closeAllConnections());

function push(service, { message = {}, path = PATHS[service] ?? '', status = 200, body, headers } = {}) {
  answer = { status, headers, body: typeof body === 'object' ? JSON.stringify(body) : body };
  return deliver({ ...MESSAGE, ...message }, { service, url: origin + path, token: '12:secret', recipient: '77' });
}

async function posted(service, options) {
  expect(await push(service, options)).toEqual({ ok: true });
  return received;
}

describe('each format', () => {
  const text = `${HEADLINE}\nPlan`;
  it.each([
    [
      'ntfy',
      '/',
      { authorization: 'Bearer 12:secret' },
      { topic: 'chats', title: HEADLINE, message: 'Plan', click: LINK, priority: 4, tags: ['raised_hand'] },
    ],
    [
      'slack',
      PATHS.slack,
      {},
      {
        text,
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
        blocks: [
          { type: 'section', text: { type: 'plain_text', text, emoji: false } },
          { type: 'section', text: { type: 'mrkdwn', text: '<https://chat.test/c/1?a=1&amp;b=2>', verbatim: true } },
        ],
      },
    ],
    [
      'discord',
      `${PATHS.discord}?wait=true`,
      {},
      { content: `\`\` ${HEADLINE} \`\`\n\`\` Plan \`\`\n<${LINK}>`, allowed_mentions: { parse: [] }, flags: 4 },
    ],
    [
      'telegram',
      '/bot12:secret/sendMessage',
      {},
      {
        chat_id: '77',
        text: `${text}\n${LINK}`,
        entities: [
          { type: 'code', offset: 0, length: 26 },
          { type: 'code', offset: 27, length: 4 },
        ],
        link_preview_options: { is_disabled: true },
      },
    ],
    [
      'gotify',
      '/message',
      { 'x-gotify-key': '12:secret' },
      {
        title: HEADLINE,
        message: 'Plan',
        priority: 8,
        extras: { 'client::display': { contentType: 'text/plain' }, 'client::notification': { click: { url: LINK } } },
      },
    ],
    [
      'pushover',
      '/1/messages.json',
      {},
      { token: '12:secret', user: '77', title: HEADLINE, message: 'Plan', url: LINK, priority: 0 },
    ],
    [
      'bark',
      '/push',
      {},
      { device_key: BARK_KEY, title: HEADLINE, body: 'Plan', url: LINK, level: 'active', group: 'Turnwatch' },
    ],
  ])('%s', async (service, path, credentials, payload) => {
    const post = await posted(service);
    const { authorization, 'x-gotify-key': key, 'content-type': type } = post.headers;
    expect([post.path, post.payload, type]).toEqual([path, payload, 'application/json']);
    expect({ authorization, 'x-gotify-key': key }).toEqual(credentials);
  });

  it.each(PUSH_SERVICES.filter((service) => service !== 'webhook'))('%s has no link for an agent', async (service) => {
    const { payload } = await posted(service, { message: { url: null, kind: 'went_quiet' } });
    expect(JSON.stringify(payload)).toContain('Plan');
    expect(JSON.stringify(payload)).not.toMatch(/null|undefined|<>|"url"|click|\\n"/);
  });

  it.each(['slack', 'discord', 'telegram', 'pushover', 'bark'])('%s drops a link over its limit', async (service) => {
    const { payload } = await posted(service, { message: { url: LINK + 'x'.repeat(4000) } });
    expect(JSON.stringify(payload)).not.toContain('chat.test');
  });

  it.each([
    ['ntfy', '/ntfy/chats/', '/ntfy'],
    ['gotify', '/gotify/', '/gotify/message'],
    ['gotify', '/message', '/message'],
    ['pushover', '/1/messages.json', '/1/messages.json'],
    ['discord', '/hook?thread_id=5', '/hook?thread_id=5&wait=true'],
  ])('%s at %s posts to %s', async (service, path, wanted) => {
    expect((await posted(service, { path })).path).toBe(wanted);
  });

  it.each([
    [`/${BARK_KEY}/Sample%20title/Sample%20body?sound=bell`, '/push', BARK_KEY],
    [`/bark/${BARK_KEY}`, '/bark/push', BARK_KEY],
    ['/bark/my-key/', '/bark/push', 'my-key'],
  ])('bark finds the key in %s', async (address, wanted, key) => {
    const { path, payload } = await posted('bark', { path: address });
    expect([path, payload.device_key]).toEqual([wanted, key]);
  });
});

it('the webhook is version 1, field for field, with the title as it is', async () => {
  const threadTitle = '<b> https://x.test';
  const { path, headers, payload } = await posted('webhook', { path: '/hook?key=1', message: { threadTitle } });
  expect([path, headers.authorization]).toEqual(['/hook?key=1', 'Bearer 12:secret']);
  expect(Object.entries(payload)).toEqual(
    Object.entries({
      version: 1,
      id: 'chat 1 ask',
      kind: 'needs_you',
      state: 'waiting_for_user',
      reason: 'question',
      provider: 'chat',
      threadId: '1',
      title: threadTitle,
      url: LINK,
      profile: null,
      text: HEADLINE,
      at: '1970-01-01T00:00:00.000Z',
    }),
  );
});

describe('a title stays text', () => {
  const body = '🛠 @everyone <!channel> <@U1> *a* ``` [b](https://x.test) www.x.test & `';
  const payloadOf = async (service) => (await posted(service, { message: { body, url: null } })).payload;

  it('in Slack', async () => {
    const { text, blocks } = await payloadOf('slack');
    expect(text).not.toMatch(/[<>]|:\/\/|www\./);
    expect(text.replaceAll('\u2060', '')).toContain(
      '&lt;!channel&gt; &lt;@U1&gt; *a* ``` [b](https://x.test) www.x.test &amp; `',
    );
    expect(blocks).toEqual([{ type: 'section', text: { type: 'plain_text', text, emoji: false } }]);
  });

  it('in Discord', async () => {
    const [, line] = (await payloadOf('discord')).content.split('\n');
    expect(line.replaceAll('\u200b', '')).toBe(`\`\` ${body} \`\``);
    expect(line.slice(2, -2)).not.toContain('``');
  });

  it('in Telegram', async () => {
    const { text, entities } = await payloadOf('telegram');
    expect(entities.map(({ offset, length }) => text.slice(offset, offset + length))).toEqual([HEADLINE, body]);
  });

  it.each(['ntfy', 'gotify', 'pushover', 'bark'])('in %s', async (service) => {
    const payload = await payloadOf(service);
    const text = payload.message ?? payload.body;
    expect(text).not.toMatch(/:\/\/|www\./);
    expect(text.replaceAll('\u2060', '')).toBe(body);
  });
});

describe('a failure names what to check', () => {
  it.each([
    ['ntfy', 403, { code: 40301 }, 'token', false],
    ['ntfy', 400, { code: 40009 }, 'topic', false],
    ['ntfy', 429, { code: 42908 }, 'quota', false],
    ['ntfy', 429, { code: 42901 }, 'rate', true],
    ['ntfy', 502, '<html>', 'server', true],
    ['slack', 403, 'action_prohibited', 'address', false],
    ['slack', 410, 'channel_is_archived', 'address', false],
    ['discord', 401, {}, 'address', false],
    ['telegram', 401, { ok: false }, 'token', false],
    ['telegram', 404, { ok: false }, 'token', false],
    ['telegram', 400, { ok: false }, 'chat', false],
    ['gotify', 401, 'null', 'token', false],
    ['gotify', 403, { error: 'Forbidden' }, 'token', false],
    ['gotify', 403, '', 'origin', false],
    ['pushover', 400, { token: 'invalid' }, 'token', false],
    ['pushover', 400, { user: 'invalid' }, 'user', false],
    ['pushover', 429, {}, 'quota', false],
    ['bark', 400, {}, 'address', false],
    ['webhook', 307, '', 'redirect', false],
    ['webhook', 408, '', 'server', true],
  ])('%s %i %j: %s', async (service, status, body, problem, retryable) => {
    expect(await push(service, { status, body })).toEqual({ ok: false, status, problem, retryable, retryAt: null });
  });

  it.each([
    ['telegram', { body: { parameters: { retry_after: 40 } } }],
    ['discord', { headers: { 'retry-after': '40' } }],
  ])('%s says when to try again', async (service, refusal) => {
    const before = Date.now();
    const { retryAt, retryable } = await push(service, { status: 429, ...refusal });
    expect([retryable, retryAt >= before + 40_000, retryAt <= Date.now() + 40_000]).toEqual([true, true, true]);
  });
});
