/** Threads for the views to show, made by using the stand-in sites. */
import type { Page } from '@playwright/test';
import { PAGE_EVENTS, type Signal } from '../../lib/messages/signals';
import type { Stage } from '../browser/support/player';
import type { StandInTurn } from '../standins/chat/turn';
import { press, startTurn } from '../standins/chat/user';
import { ChatGptStandIn } from '../standins/chatgpt/site';
import { ClaudeStandIn } from '../standins/claude/site';

type SiteId = 'chatgpt' | 'claude';

const crowdId = (index: number) => `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`;

const think = (turn: StandInTurn) => turn.think();
const finish = (turn: StandInTurn) => turn.finish();

/** Ten threads in all seven states, in the order in which they are to be listed. */
export const MIXED = [
  { site: 'chatgpt', title: 'Summarise the board minutes', state: 'blocked', step: (turn) => turn.fail('rate_limit') },
  {
    site: 'claude',
    title: 'Migrate the billing tables',
    state: 'waiting_for_user',
    step: (turn) => turn.ask('permission'),
  },
  { site: 'chatgpt', title: 'Plan four days in Jeju', state: 'waiting_for_user', step: (turn) => turn.ask('question') },
  { site: 'claude', title: 'Review the lease agreement', state: 'completed', step: finish },
  { site: 'chatgpt', title: 'Compare heat pumps for an old house', state: 'completed', step: finish },
  { site: 'chatgpt', title: 'Translate the release notes', state: 'stalled', step: () => {} },
  { site: 'claude', title: 'Port the parser to Rust', state: 'running', step: think },
  { site: 'chatgpt', title: 'Find the flaky test in CI', state: 'running', step: think },
  { site: 'claude', title: 'Draft a reply to the landlord', state: 'unknown', step: (turn) => turn.cut() },
  { site: 'chatgpt', title: 'Name ideas for a bakery', state: 'inactive', step: null },
] as const;

export class Scene {
  // Claude's other transport names a chat only once its first turn has ended.
  private readonly sites = { chatgpt: new ChatGptStandIn(), claude: new ClaudeStandIn('rpc') };

  constructor(private readonly stage: Stage) {
    for (const site of Object.values(this.sites)) stage.server.mount(site);
  }

  /** Sends a prompt, which becomes the title, in a new tab, and leaves it running out of sight. */
  async start(title: string, siteId: SiteId = 'chatgpt', before?: (page: Page) => Promise<void>) {
    const { turnwatch } = this.stage;
    const site = this.sites[siteId];
    const page = await turnwatch.open(site.url);
    const turn = await startTurn<StandInTurn>(site, page, title);
    turn.text('Working on it. ');
    await turnwatch.expectRow({ threadId: turn.threadId, title });
    await before?.(page);
    await turnwatch.hide(page);
    return { page, turn };
  }

  async finished(title: string, siteId?: SiteId) {
    const thread = await this.start(title, siteId);
    thread.turn.finish();
    await this.stage.turnwatch.expectRow({ title, state: 'completed' });
    return thread;
  }

  async mixed(): Promise<void> {
    const { turnwatch } = this.stage;
    await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
    for (const { site, title, state, step } of MIXED.toReversed()) {
      const { turn } = await this.start(title, site, (page) => (step ? Promise.resolve() : press(page, 'stop')));
      step?.(turn);
      if (state !== 'stalled') await turnwatch.expectRow({ title, state });
    }
    await turnwatch.updateSettings({ stallAfterMs: { streaming: 1000 } });
    await turnwatch.expectRow({ state: 'stalled' });
  }

  /** A turn on a page whose traffic is not recognised. Pages opened later are as before. */
  async drifted(): Promise<void> {
    const { turnwatch } = this.stage;
    const site = this.sites.chatgpt;
    site.configure({ unrecognisedWire: true });
    const turn = await startTurn(site, await turnwatch.open(site.url));
    turn.text('Working on it. ');
    await turnwatch.expectRow({ state: 'running' });
    turn.finish();
    await turnwatch.expectRow({ state: 'completed' });
    site.configure();
  }

  /** Running threads in a tab that shows the first, reported as its page script would report them. */
  async crowd(titles: string[]): Promise<Page> {
    const page = await this.stage.turnwatch.open(`${this.sites.chatgpt.url}c/${crowdId(0)}`, { hidden: true });
    const signals = titles.flatMap((title, index): Signal[] => [
      { kind: 'send', phase: 'thinking', thread: crowdId(index), source: 'wire', ids: ['turn'], at: Date.now() },
      { kind: 'describe', thread: crowdId(index), title },
    ]);
    const detail = JSON.stringify({ provider: 'chatgpt', signals });
    await page.evaluate(
      ([name, detail]) => document.dispatchEvent(new CustomEvent(name, { detail })),
      [PAGE_EVENTS.signals, detail],
    );
    await this.stage.turnwatch.expectRow({ title: titles.at(-1) });
    return page;
  }
}
