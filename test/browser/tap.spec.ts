/** The page must not notice the tap: one suite of cases gives the same results with it and without. */
import type { Page } from '@playwright/test';
import { expect, testInSharedBrowser as test } from './support/fixtures';
import type { Stage } from './support/player';
import { JSON_TEXT, PATH } from './tap/replies.js';
import { bundleScripts } from './tap/scripts';
import { tapSite } from './tap/site';

type ByCase = Record<string, object>;
declare const told: ByCase;
declare function runCases(): Promise<{ seen: ByCase; expected: ByCase }>;

const UNWATCHED = 'tap.test';
const WATCHED = 'chatgpt.com';
const SHORT_CLOCK = '{ const real = setTimeout; globalThis.setTimeout = (work, ms = 0) => real(work, ms / 50); }';

const bundled = bundleScripts();
const baselines = new Map<string, ByCase>();

async function open({ turnwatch, server }: Stage, host: string, scripts: string[]): Promise<Page> {
  server.mount(tapSite([host], { ...(await bundled), clock: SHORT_CLOCK }));
  return turnwatch.open(`https://${host}/?${scripts.join('&')}`);
}

async function withoutTap(stage: Stage, scripts: string[]): Promise<ByCase> {
  const others = scripts.filter((name) => name !== 'recorder');
  let seen = baselines.get(others.join());
  if (!seen) {
    ({ seen } = await (await open(stage, UNWATCHED, others)).evaluate(() => runCases()));
    expect(Object.entries(seen).filter(([, result]) => 'error' in result || 'hung' in result)).toEqual([]);
    baselines.set(others.join(), seen);
  }
  return seen;
}

for (const [name, scripts] of Object.entries({
  alone: ['recorder', 'page'],
  'installed twice': ['recorder', 'recorder', 'page'],
  'under another wrapper': ['recorder', 'wrapper', 'page'],
  'over another wrapper': ['wrapper', 'recorder', 'page'],
})) {
  test(`the tap ${name} changes nothing, and tells everything once`, async ({ stage }) => {
    const baseline = await withoutTap(stage, scripts);
    const page = await open(stage, UNWATCHED, scripts);
    const { seen, expected } = await page.evaluate(() => runCases());
    expect.soft(seen).toEqual(baseline);
    await expect.poll(() => page.evaluate(() => told)).toMatchObject(expected);
    expect(await page.evaluate(() => Object.keys(told))).toEqual(Object.keys(expected));
  });
}

test('the built extension changes nothing', async ({ stage }) => {
  const baseline = await withoutTap(stage, ['page']);
  const page = await open(stage, WATCHED, ['page']);
  expect((await page.evaluate(() => runCases())).seen).toEqual(baseline);
  await expect.poll(() => stage.turnwatch.rows(), 'it was watching these requests').not.toEqual([]);
});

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
