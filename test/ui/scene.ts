/** Threads for the views to show, made by using the stand-in sites. */
import type { Page } from '@playwright/test';
import type { Signal } from '../../lib/messages/signals';
import { chatsOn } from '../browser/support/chats';
import { forge } from '../browser/support/forge';
import type { Stage } from '../browser/support/player';
import type { StandInTurn } from '../standins/chat/turn';
import { press } from '../standins/chat/user';

const crowdId = (index: number) => `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`;

const think = (turn: StandInTurn) => turn.think();
const finish = (turn: StandInTurn) => turn.finish();

/** Ten threads in all seven states, in the order in which they are to be listed. */
export const MIXED = [
  {
    site: 'chatgpt',
    title: 'Summarise the board minutes',
    state: 'blocked',
    step: (turn: StandInTurn) => turn.fail('rate_limit'),
  },
  {
    site: 'claude',
    title: 'Migrate the billing tables',
    state: 'waiting_for_user',
    step: (turn: StandInTurn) => turn.ask('permission'),
  },
  {
    site: 'chatgpt',
    title: 'Plan four days in Jeju',
    state: 'waiting_for_user',
    step: (turn: StandInTurn) => turn.ask('question'),
  },
  { site: 'claude', title: 'Review the lease agreement', state: 'completed', step: finish },
  { site: 'chatgpt', title: 'Compare heat pumps for an old house', state: 'completed', step: finish },
  { site: 'chatgpt', title: 'Translate the release notes', state: 'stalled', step: () => {} },
  { site: 'claude', title: 'Port the parser to Rust', state: 'running', step: think },
  { site: 'chatgpt', title: 'Find the flaky test in CI', state: 'running', step: think },
  { site: 'claude', title: 'Draft a reply to the landlord', state: 'unknown', step: (turn: StandInTurn) => turn.cut() },
  { site: 'chatgpt', title: 'Name ideas for a bakery', state: 'inactive', step: null },
] as const;

export async function showMixed(stage: Stage, threads: readonly (typeof MIXED)[number][] = MIXED): Promise<void> {
  const { turnwatch } = stage;
  const chats = chatsOn(stage);
  await turnwatch.updateSettings({ graceMs: { reconnect: 1000 } });
  for (const { site, title, state, step } of threads.toReversed()) {
    const { page, turn, becomes } = await chats.start({ title, on: site, inFront: !step });
    if (step) step(turn);
    else await press(page, 'stop').then(() => turnwatch.hide(page));
    if (state !== 'stalled') await becomes(state);
  }
  if (!threads.some(({ state }) => state === 'stalled')) return;
  await turnwatch.updateSettings({ stallAfterMs: { streaming: 1000 } });
  await turnwatch.expectRow({ state: 'stalled' });
}

/** Running threads in a tab that shows the first, reported as its page script would report them. */
export async function showCrowd({ turnwatch }: Stage, titles: string[]): Promise<Page> {
  const page = await turnwatch.open(`https://chatgpt.com/c/${crowdId(0)}`, { hidden: true });
  const signals = titles.flatMap((title, index): Signal[] => [
    { kind: 'send', phase: 'thinking', thread: crowdId(index), source: 'wire', ids: ['turn'], at: Date.now() },
    { kind: 'describe', thread: crowdId(index), title },
  ]);
  await forge(page, signals);
  await turnwatch.expectRow({ title: titles.at(-1) });
  return page;
}
