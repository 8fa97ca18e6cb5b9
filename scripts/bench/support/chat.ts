import { setTimeout as delay } from 'node:timers/promises';
import type { StandInTurn } from '../../../test/standins/chat/turn';
import { part } from '../../../test/standins/chat/user';
import { ChatGptStandIn } from '../../../test/standins/chatgpt/site';
import type { StandIn } from '../../../test/standins/server';
import type { Contestant } from './contestant';
import type { Target } from './devtools';

export type BenchTurn = Pick<StandInTurn, 'text' | 'finish'>;

export interface BenchSite extends StandIn {
  /** The address of a thread of that many messages. */
  preload(messages: number): string;
  nextTurn(): Promise<BenchTurn>;
}

/** A site to measure, and how its turns are sent. */
export interface Subject {
  site: BenchSite;
  startTurn(site: BenchSite, tab: Target): Promise<BenchTurn>;
  /** Checks Turnwatch's browser once a turn has ended and been measured. */
  afterTurn?(browser: Contestant): Promise<void>;
}

export function readByAdapter(): Subject {
  return { site: new ChatGptStandIn(), startTurn };
}

/** Sends a prompt by script, which a hidden tab takes too, and returns the server's side of its turn. */
export async function startTurn<Turn>(site: { nextTurn(): Promise<Turn> }, tab: Target): Promise<Turn> {
  await tab.waitFor(part('send'));
  const turn = site.nextTurn();
  await tab.evaluate((selector) => {
    const field = document.querySelector(selector);
    field?.replaceChildren('Hello');
    field?.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
  }, part('prompt'));
  return turn;
}

/** As `startTurn`, but by real input, which a turn below the adapter needs. */
export async function typeAndSend(site: BenchSite, tab: Target): Promise<BenchTurn> {
  await tab.waitFor(part('send'));
  const turn = site.nextTurn();
  await tab.evaluate((selector) => document.querySelector(selector)?.focus(), part('prompt'));
  await tab.send('Input.insertText', { text: 'Hello' });
  for (const type of ['keyDown', 'keyUp'])
    await tab.send('Input.dispatchKeyEvent', { type, key: 'Enter', windowsVirtualKeyCode: 13 });
  return turn;
}

/** Keeps to the clock, so that a busy machine does not stretch the stream. */
export async function streamWords(turn: BenchTurn, words: number, everyMs: number): Promise<void> {
  const start = performance.now();
  for (let sent = 1; sent <= words; sent++) {
    turn.text(`word${sent} `);
    const wait = start + sent * everyMs - performance.now();
    if (wait > 0) await delay(wait);
  }
}
