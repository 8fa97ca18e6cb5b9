import { setTimeout as delay } from 'node:timers/promises';
import type { StandInTurn } from '../../../test/standins/chat/turn';
import { part } from '../../../test/standins/chat/user';
import type { Target } from './devtools';

/** Sends a prompt by script, which a hidden tab takes too, and returns the server's side of its turn. */
export async function startTurn(site: { nextTurn(): Promise<StandInTurn> }, tab: Target): Promise<StandInTurn> {
  await tab.waitFor(part('send'));
  const turn = site.nextTurn();
  await tab.evaluate((selector) => {
    const field = document.querySelector(selector);
    field?.replaceChildren('Hello');
    field?.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
  }, part('prompt'));
  return turn;
}

/** Keeps to the clock, so that a busy machine does not stretch the stream. */
export async function streamWords(turn: StandInTurn, words: number, everyMs: number): Promise<void> {
  const start = performance.now();
  for (let sent = 1; sent <= words; sent++) {
    turn.text(`word${sent} `);
    const wait = start + sent * everyMs - performance.now();
    if (wait > 0) await delay(wait);
  }
}
