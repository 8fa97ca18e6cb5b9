/** What a user does on any stand-in chat page, by real input, in any language and under any selectors. */
import type { StandInTurn } from './turn';

/** The part of a page that Playwright and Puppeteer share. */
export interface ChatPage {
  waitForSelector(selector: string): Promise<unknown>;
  focus(selector: string): Promise<void>;
  keyboard: { type(text: string): Promise<void>; press(key: 'Enter'): Promise<void> };
  evaluate(script: string): Promise<unknown>;
}

export type Control = 'stop' | 'regenerate' | 'read-aloud' | 'new-chat' | 'thread' | 'allow' | 'deny' | 'reply-option';

export const part = (name: string) => `[data-standin="${name}"]`;

async function focus(page: ChatPage, name: string) {
  await page.waitForSelector(part(name));
  await page.focus(part(name));
}

export async function send(page: ChatPage, prompt: string) {
  await focus(page, 'prompt');
  await page.keyboard.type(prompt);
  await page.keyboard.press('Enter');
}

/** Presses by keyboard, since a pointer click waits for a frame that a hidden tab never draws. */
export async function press(page: ChatPage, control: Control) {
  await focus(page, control);
  await page.keyboard.press('Enter');
}

/** Sends a prompt, and returns the server's side of its turn. */
export async function startTurn<Turn extends StandInTurn>(
  site: { nextTurn(): Promise<Turn> },
  page: ChatPage,
  prompt = 'Hello',
) {
  const turn = site.nextTurn();
  await send(page, prompt);
  return turn;
}

/** The page goes on reading its traffic and draws nothing, as a hidden tab may. Thawing draws what it missed. */
export async function freezeDom(page: ChatPage, frozen = true) {
  await page.evaluate(`window.freezeStandIn(${frozen})`);
}
