/** Two Turnwatch browsers that differ only in how much they hold. */
import { setTimeout as delay } from 'node:timers/promises';
import type { Bench, Result } from '../support/bench';
import { ask, type Contestant } from '../support/contestant';
import { copyOldThread, stored } from '../support/database';
import { until } from '../support/devtools';
import { atMost, median, spread } from '../support/figures';
import { ScriptedRelay, turnOn } from '../support/relay';

function compared(measure: string, [few, many]: [number[], number[]], limit: number, of: string): Result[] {
  return [{ measure, turnwatch: `${spread(few)} → ${spread(many)}`, ...atMost(median(many) / median(few), limit, of) }];
}

async function withStoredThreads(
  bench: Bench,
  total: number,
): Promise<{ browser: Contestant; relay: ScriptedRelay; sent: number }> {
  const [browser] = await bench.launch('turnwatch');
  const relay = await ScriptedRelay.open(browser);
  const { start, end } = turnOn('old', 'turn');
  await relay.send([...start, ...end]);
  await ask(relay.control, { type: 'thread.markAllSeen' });
  await relay.control.evaluate(async () =>
    chrome.tabs.remove(Number((await chrome.tabs.query({ url: 'https://*/*' }))[0]?.id)),
  );
  await until(
    'it to leave the list',
    async () => (await ask(relay.control, { type: 'snapshot' })).threads.length === 0,
  );
  await copyOldThread(relay.control, total);
  if ((await stored(relay.control)).threads !== total) throw new Error('The threads were not stored');
  await browser.stopWorker(relay.control);
  return { browser, relay: await ScriptedRelay.open(browser), sent: 0 };
}

export async function observation(bench: Bench): Promise<Result[]> {
  const subjects = [await withStoredThreads(bench, 50), await withStoredThreads(bench, 5000)] as const;
  // A stored thread is read and written. Its turn stops at once, since redrawing the badge would hide the difference.
  const samples = await bench.interleave(subjects, 45, (subject) => {
    const send = { ...turnOn(`old-${++subject.sent}`, 'next').start[0] };
    return subject.relay.send([send, { ...send, kind: 'stop' }]);
  });
  return compared('One observation, with 50 → 5,000 stored threads', samples, 1.5, 'with 50');
}

export async function history(bench: Bench): Promise<Result[]> {
  const subjects = [await withStoredThreads(bench, 2000), await withStoredThreads(bench, 2000)] as const;
  const { browser } = subjects[1];
  const popup = await browser.open(`${browser.origin}/popup.html`);
  await until('the inbox', () => popup.evaluate(() => document.querySelector('.tabs button') !== null));
  await popup.evaluate(() => document.querySelector<HTMLElement>('.tabs button:last-child')?.click());
  await until('the history', () => popup.evaluate(() => document.querySelectorAll('.row').length > 10));
  // The end follows the send at once, so it meets whatever the open History asks for after a change.
  const samples = await bench.interleave(subjects, 21, async (subject) => {
    const { start, end } = turnOn(`new-${++subject.sent}`, 'turn');
    await delay(1000);
    await subject.relay.send(start);
    return subject.relay.send(end);
  });
  return compared('An alert over 2,000 threads, with History closed → open', samples, 1.2, 'closed');
}

/** `painted` is when the first frame that holds the list, or the word that it is empty, has been drawn. */
const NOTE_PAINT = `globalThis.painted = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector('.row, .empty')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  });
  observer.observe(document, { subtree: true, childList: true });
})`;

export async function popup(bench: Bench): Promise<Result[]> {
  const browsers = await bench.launch('turnwatch', 'turnwatch');
  const [empty, full] = browsers;
  // So that both have a page of the extension open.
  await empty.openControl();
  const relay = await ScriptedRelay.open(full);
  const turns = Array.from({ length: 200 }, (_, n) => turnOn(`thread-${n}`, 'turn'));
  await relay.send(turns.flatMap(({ start }) => start.slice(0, 1).concat(start.slice(-1))));
  await relay.send(turns.slice(20).flatMap(({ end }) => end));
  if ((await ask(relay.control, { type: 'snapshot' })).threads.length < turns.length)
    throw new Error('They are not listed');

  const samples = await bench.interleave(browsers, 15, async (browser) => {
    const tab = await browser.open(`${browser.origin}/popup.html`, { early: NOTE_PAINT });
    const ms = await tab.evaluate('painted');
    await tab.close();
    await delay(200);
    return ms;
  });
  return compared('Popup first paint, with 0 → 200 listed threads', samples, 2, 'with none');
}
