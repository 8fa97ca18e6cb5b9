/** Claude's chat by its composer. The classic chat, Claude Code and the finer points are played as scenarios. */
import type { ChatOptions } from '../standins/chat/site';
import { press, startTurn } from '../standins/chat/user';
import { ClaudeStandIn } from '../standins/claude/site';
import { expect, test } from './support/fixtures';
import type { Stage } from './support/player';

/** Sends a prompt in a new chat, and goes to another tab. */
async function sendAndLeave({ turnwatch, server }: Stage, options?: Partial<ChatOptions>) {
  const site = new ClaudeStandIn();
  site.configure(options);
  server.mount(site);
  const page = await turnwatch.open(site.url);
  const turn = await startTurn(site, page, 'Plan a trip');
  await turnwatch.open('https://elsewhere.test/');
  turn.text('First, ');
  await turnwatch.expectRow({ provider: 'claude', threadId: turn.threadId, state: 'running' });
  return { site, page, turn };
}

test('asks for approval, asks a question and finishes, with one alert each', async ({ stage, turnwatch }) => {
  const { site, page, turn } = await sendAndLeave(stage);
  turn.tool();
  turn.ask('permission');
  await turnwatch.expectRow({ state: 'waiting_for_user', reason: 'permission' });
  await turnwatch.expectAlerts(['Needs you']);

  const [allowed] = await Promise.all([site.nextTurn(), press(page, 'allow')]);
  await turnwatch.expectRow({ state: 'running' });
  allowed.ask('question');
  await turnwatch.expectRow({ state: 'waiting_for_user', reason: 'question' });
  await turnwatch.expectAlerts(['Needs you', 'Needs you']);

  const [answered] = await Promise.all([site.nextTurn(), press(page, 'reply-option')]);
  await turnwatch.expectRow({ state: 'running' });
  answered.text('go north.');
  answered.finish();
  await turnwatch.expectRow({ state: 'completed', confidence: 'explicit', title: 'Plan a trip' });
  await turnwatch.expectAlerts(['Needs you', 'Needs you', 'Finished']);
  expect(await turnwatch.rows()).toHaveLength(1);
});

test('is silent on Stop, and blocked by a limit until its reset', async ({ stage, turnwatch }) => {
  const { site, page } = await sendAndLeave(stage);
  await press(page, 'stop');
  await turnwatch.expectRow({ state: 'inactive', reason: 'stopped' });

  const turn = await startTurn(site, page);
  turn.text('Then, ');
  turn.fail('rate_limit');
  await turnwatch.expectRow({ state: 'blocked', reason: 'rate_limit', resetAt: turn.resetsAt * 1000 });
  await turnwatch.expectAlerts(['Blocked']);
});

test('follows a turn across a closed connection and a reload', async ({ stage, turnwatch }) => {
  const { page, turn } = await sendAndLeave(stage);
  const reconnected = () => page.waitForResponse(/StreamTimeline/);
  await Promise.all([reconnected(), turn.handOff()]);
  await Promise.all([reconnected(), page.reload()]);
  await turnwatch.settle(page);
  await turnwatch.expectRow({ state: 'running' });

  turn.finish();
  await turnwatch.expectRow({ state: 'completed' });
  await Promise.all([reconnected(), page.reload()]);
  await expect(page.getByText('First,')).toBeAttached();
  await turnwatch.settle(page);
  await turnwatch.expectAlerts(['Finished']);
});

test('Claude is read by its markers alone, in any language', async ({ stage, turnwatch }) => {
  const { site, page, turn } = await sendAndLeave(stage, { unrecognisedWire: true, language: 'ko' });
  turn.ask('permission');
  await turnwatch.expectRow({ state: 'waiting_for_user', reason: 'permission', confidence: 'inferred' });
  await turnwatch.expectAlerts(['Needs you']);

  const [allowed] = await Promise.all([site.nextTurn(), press(page, 'allow')]);
  await turnwatch.expectRow({ state: 'running' });
  allowed.finish();
  await turnwatch.expectRow({ state: 'completed', source: 'page', confidence: 'inferred' });
  await turnwatch.expectAlerts(['Needs you', 'Finished']);
});
