import { ANSWER, completion, PAGE } from '../providers/llamacpp/wire';
import { finished } from '../support/story';
import { expect, testInSharedBrowser as test } from './support/fixtures';
import { play, SELF_HOSTED_ORIGIN } from './support/player';
import { ENDLESS_BYTES, JSON_TEXT, PATH } from './tap/replies.js';
import { open, testTransparency, UNWATCHED, WATCHED } from './tap/transparency';

declare const told: object;

testTransparency(test);

test('a body that the page abandons is closed, and can still be read', async ({ stage }) => {
  const page = await open(stage, UNWATCHED, ['clock', 'recorder']);
  const held = await page.evaluateHandle(async (path) => {
    await fetch(`${path}?case=stream&reply=held`);
    await fetch(`${path}?case=untouched&reply=json`);
    const reader = (await fetch(`${path}?case=released&reply=held`)).body?.getReader();
    await reader?.read();
    reader?.releaseLock();
    return (await fetch(`${path}?case=held&reply=json`)).body;
  }, PATH);
  const dropped = [{ closed: 'aborted' }];
  await expect
    .poll(() => page.evaluate(() => told))
    .toMatchObject({
      stream: dropped,
      released: dropped,
      held: dropped,
      untouched: [{ text: JSON_TEXT, closed: 'ended' }],
    });
  expect(await held.evaluate((body) => new Response(body).text())).toBe(JSON_TEXT);
});

test('a listener that wants a whole body gets the page’s own parse of it', async ({ stage }) => {
  const page = await open(stage, UNWATCHED, ['recorder']);
  await page.evaluate(async (path) => (await fetch(`${path}?case=history&reply=json&parsed`)).json(), PATH);
  expect(await page.evaluate(() => told)).toMatchObject({
    history: [{ wasParsed: true, calls: 'body response closed ' }],
  });
});

test('a 200 MB line with no end makes its thread unknown, holds no memory, and reaches the page', async ({ stage }) => {
  const { turnwatch } = stage;
  const page = await open(stage, WATCHED, []);
  const devtools = await turnwatch.context.newCDPSession(page);
  const memory = async () => {
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
    return usedSize + backingStorageSize;
  };
  const before = await memory();
  const read = await page.evaluate(
    async ([url, wanted]) => {
      const body = JSON.stringify({ action: 'next', conversation_id: 'chat-1', messages: [{ id: 'prompt-1' }] });
      const reader = (await fetch(url, { method: 'POST', body })).body.getReader();
      // Kept, so that the response stays open with all that it holds.
      Object.assign(globalThis, { reader });
      let bytes = 0;
      while (bytes < wanted) bytes += (await reader.read()).value.length;
      return bytes;
    },
    [`${PATH}?reply=endless`, ENDLESS_BYTES] as const,
  );
  expect(read).toBe(ENDLESS_BYTES);
  await turnwatch.expectRow({ threadId: 'chat-1', state: 'unknown', reason: 'over_limit' });
  expect((await memory()) - before).toBeLessThan(4_000_000);
});

test('the error of a failed fetch has the stack that it has with no extension', async ({ stage }) => {
  const stacksOn = async (host: string) => {
    const page = await open(stage, host, []);
    const fail = (url: string) => fetch(url, { method: 'POST', body: '{}' }).catch((error) => error.stack);
    return [await page.evaluate(fail, `${PATH}?reply=broken`), await page.evaluate(fail, '/other?reply=broken')];
  };
  const native = await stacksOn(UNWATCHED);
  expect(native[0]).toMatch(/^TypeError.*\n +at /);
  expect(await stacksOn(WATCHED)).toEqual(native);
});

test('a product keeps its traffic when others are added on other ports of its host', async ({ stage }) => {
  const { turnwatch } = stage;
  await turnwatch.addSite(`${SELF_HOSTED_ORIGIN}:3080`, 'librechat');
  await turnwatch.addSite(SELF_HOSTED_ORIGIN, 'llamacpp');
  await turnwatch.addSite(`${SELF_HOSTED_ORIGIN}:4096`, 'opencode');
  await play(stage, { name: 'a plain turn', page: PAGE, steps: [completion(ANSWER), finished] });
});
