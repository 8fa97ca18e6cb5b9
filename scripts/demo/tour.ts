/** One thread for each of the seven states, on the stand-in sites, which take their cue from a word in the prompt. */
import type { Page } from '@playwright/test';
import type { State } from '../../lib/model/vocabulary';
import type { Stage } from '../../test/browser/support/player';
import { part } from '../../test/standins/chat/user';
import { ChatGptStandIn } from '../../test/standins/chatgpt/site';
import { ClaudeStandIn } from '../../test/standins/claude/site';

export interface Stop {
  provider: 'chatgpt' | 'claude';
  prompt: string;
  state: State;
  /** What the user does once the turn is running. */
  interrupt?(tab: Page): Promise<void>;
}

/** By script, since a browser with a window drops real input to a tab that it has never shown. */
const click = (tab: Page, control: string) => tab.locator(part(control)).dispatchEvent('click');

async function send(tab: Page, prompt: string): Promise<void> {
  await tab.locator(part('prompt')).evaluate((field, text) => field.append(text), prompt);
  await click(tab, 'send');
}

const SHORT_CLOCKS = { stallAfterMs: { streaming: 4000 }, graceMs: { reconnect: 2000 } };

const STOPS: Stop[] = [
  { provider: 'chatgpt', prompt: 'Write a long report on tidal power', state: 'running' },
  { provider: 'claude', prompt: 'Plan three days in Lisbon', state: 'completed' },
  { provider: 'claude', prompt: 'Tidy my calendar, but ask first', state: 'waiting_for_user' },
  { provider: 'chatgpt', prompt: 'Why does my build fail?', state: 'blocked' },
  { provider: 'chatgpt', prompt: 'How do I hang a heavy mirror?', state: 'stalled' },
  { provider: 'claude', prompt: 'Help me cut this essay by half', state: 'unknown' },
  {
    provider: 'claude',
    prompt: 'Draft a long cover letter',
    state: 'inactive',
    interrupt: (tab) => click(tab, 'stop'),
  },
];

/** Sends each prompt in a hidden tab, and yields once its thread is in its state. */
export async function* tour({ turnwatch, server }: Stage): AsyncGenerator<Stop> {
  server.mount(new ChatGptStandIn());
  server.mount(new ClaudeStandIn());
  const newChat = { chatgpt: 'https://chatgpt.com/', claude: 'https://claude.ai/new' };
  await turnwatch.updateSettings(SHORT_CLOCKS);

  for (const stop of STOPS) {
    const tab = await turnwatch.open(newChat[stop.provider], { hidden: true });
    const tabIds = [turnwatch.tabId(tab)];
    await send(tab, stop.prompt);
    if (stop.interrupt) {
      await turnwatch.expectRow({ tabIds, state: 'running' }, { timeout: 30_000 });
      await stop.interrupt(tab);
    }
    await turnwatch.expectRow({ tabIds, state: stop.state }, { timeout: 30_000 });
    yield stop;
  }
}
