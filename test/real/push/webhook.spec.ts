import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { PAGE, ROOT } from '../../providers/opencode/wire';
import { listenOnLoopback } from '../support/program';
import { test } from './fixtures';

const RETRY_AFTER_S = 2;
const OWN_BACK_OFF_MS = 5000;

test('a webhook gets the documented payload, again after Retry-After', async ({ agent, pushTo }) => {
  const posts: { at: number; path?: string; authorization?: string; payload: object }[] = [];
  const receiver = createServer(async (request, response) => {
    const payload = (await json(request)) as object;
    posts.push({ at: Date.now(), path: request.url, authorization: request.headers.authorization, payload });
    response.writeHead(posts.length === 1 ? 503 : 204, { 'retry-after': RETRY_AFTER_S }).end();
  }).unref();
  await pushTo({ channel: 'webhook', url: `${await listenOnLoopback(receiver)}/hook?key=1`, token: 'a-token' });
  await agent.ask();
  await expect.poll(() => posts).toHaveLength(2);
  receiver.close();

  const [first, second] = posts as [(typeof posts)[0], (typeof posts)[0]];
  expect(first).toMatchObject({ path: '/hook?key=1', authorization: 'Bearer a-token' });
  expect(first.payload).toEqual({
    version: 1,
    id: expect.any(String),
    kind: 'needs_you',
    state: 'waiting_for_user',
    reason: 'question',
    provider: 'opencode',
    threadId: ROOT,
    title: null,
    url: PAGE,
    profile: null,
    text: 'Needs you: question · OpenCode',
    at: expect.stringMatching(/^\d{4}-.*Z$/),
  });
  expect(second.payload).toEqual(first.payload);
  expect(second.at - first.at).toBeGreaterThanOrEqual(RETRY_AFTER_S * 1000 - 100);
  expect(second.at - first.at).toBeLessThan(OWN_BACK_OFF_MS);

  const manual = await readFile(new URL('../../../docs/push.md', import.meta.url), 'utf8');
  const example = JSON.parse(/```json\n(\{\s+"version"[^`]+)```/.exec(manual)?.[1] ?? '{}');
  expect(Object.keys(example)).toEqual(Object.keys(first.payload));
});
