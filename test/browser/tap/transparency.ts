/** The page must not notice the tap: one suite of cases gives the same results with it and without. */
import { expect, type Page } from '@playwright/test';
import type { testInSharedBrowser } from '../support/fixtures';
import type { Stage } from '../support/player';
import { PATH } from './replies.js';
import { bundleScripts } from './scripts';
import { tapSite } from './site';

type ByCase = Record<string, object>;
declare const told: ByCase;
declare function runCases(): Promise<{ seen: ByCase; expected: ByCase }>;

export const UNWATCHED = 'tap.test';
const GENERIC = 'generic.test';
export const WATCHED = 'chatgpt.com';
const SHORT_CLOCK = '{ const real = setTimeout; globalThis.setTimeout = (work, ms = 0) => real(work, ms / 50); }';

const bundled = bundleScripts();
const baselines = new Map<string, ByCase>();

export async function open({ turnwatch, server }: Stage, host: string, scripts: string[]): Promise<Page> {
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

/** The cases that are known to give other results in a browser: always, and beside another wrapper. */
type Differences = { always: string[]; wrapped: string[] };

/** Declares the tests, for either browser's `test`. */
export function testTransparency(
  test: typeof testInSharedBrowser,
  known: Differences = { always: [], wrapped: [] },
): void {
  function expectSame(seen: ByCase, baseline: ByCase, scripts: string[]): void {
    const differing = [...known.always, ...(scripts.includes('wrapper') ? known.wrapped : [])];
    const comparable = (all: ByCase) =>
      Object.fromEntries(Object.entries(all).filter(([name]) => !differing.includes(name)));
    expect.soft(comparable(seen)).toEqual(comparable(baseline));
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
      expectSame(seen, baseline, scripts);
      await expect.poll(() => page.evaluate(() => told)).toMatchObject(expected);
      expect(await page.evaluate(() => Object.keys(told))).toEqual(Object.keys(expected));
    });
  }

  test('the built extension changes nothing while it follows all traffic after a send', async ({ stage }) => {
    const baseline = await withoutTap(stage, ['page']);
    await stage.turnwatch.addSite(`https://${GENERIC}`, 'generic');
    const page = await open(stage, GENERIC, ['page']);
    await page.evaluate((path) => {
      const composer = document.body.appendChild(Object.assign(document.createElement('textarea'), { value: 'Hi' }));
      composer.onkeydown = async (event) => {
        event.preventDefault();
        composer.value = '';
        // This reply stays open, and so does the turn.
        (await fetch(`${path}?reply=held`, { method: 'POST' })).text();
      };
      composer.focus();
    }, PATH);
    await page.keyboard.press('Enter');
    await expect.poll(() => stage.turnwatch.rows()).toMatchObject([{ state: 'running' }]);
    expectSame((await page.evaluate(() => runCases())).seen, baseline, []);
  });

  test('the built extension changes nothing', async ({ stage }) => {
    const baseline = await withoutTap(stage, ['page']);
    const page = await open(stage, WATCHED, ['page']);
    expectSame((await page.evaluate(() => runCases())).seen, baseline, []);
    await expect.poll(() => stage.turnwatch.rows(), 'it was watching these requests').not.toEqual([]);
  });
}
