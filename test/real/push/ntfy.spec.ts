import { expect } from '@playwright/test';
import type { PushFailure } from '../../../lib/settings/push';
import type { Turnwatch } from '../../browser/support/turnwatch';
import { PAGE } from '../../providers/opencode/wire';
import { needsConda } from '../support/install';
import { MESSAGES_A_DAY, NTFY, TOPIC, test } from './fixtures';

needsConda(NTFY);

const expectFailure = (turnwatch: Turnwatch, failure: Partial<PushFailure> | null) =>
  expect
    .poll(async () => (await turnwatch.snapshot()).pushFailure)
    .toEqual(failure && expect.objectContaining(failure));

test('a title goes only if asked for, and any text arrives whole', async ({ turnwatch, ntfy, agent, pushTo }) => {
  await pushTo({ url: ntfy.topicUrl, token: ntfy.token });
  await agent.ask();
  await expect.poll(ntfy.messages).toHaveLength(1);
  await turnwatch.updateSettings({ push: { titles: true }, profileName: '회사\nlaptop' });
  await agent.finish();

  const common = { id: expect.any(String), time: expect.any(Number), expires: expect.any(Number), event: 'message' };
  const thread = { ...common, topic: TOPIC, click: PAGE };
  await expect.poll(ntfy.messages).toEqual([
    { ...thread, title: 'Needs you: question · OpenCode', message: 'OpenCode', priority: 4, tags: ['raised_hand'] },
    {
      ...thread,
      title: 'Finished · OpenCode · 회사\nlaptop',
      message: '빌드 고치기 🛠 שלום "naïve"',
      priority: 3,
      tags: ['white_check_mark'],
    },
  ]);
});

test('what is seen first is not pushed', async ({ turnwatch, ntfy, agent, pushTo }) => {
  const afterMs = 5000;
  await pushTo({ url: ntfy.topicUrl, token: ntfy.token, afterMs });
  await agent.finish();
  await turnwatch.expectRow({ state: 'completed', attention: 'informational' });
  await turnwatch.show(agent.player.page);
  const { since } = await turnwatch.expectRow({ state: 'completed', attention: 'none' });
  await turnwatch.hide(agent.player.page);
  // The next turn would cancel the push too, so it must wait until the push is overdue.
  await expect.poll(() => Date.now()).toBeGreaterThan(Number(since) + afterMs + 1000);

  await turnwatch.updateSettings({ push: { afterMs: 1000 } });
  await agent.ask();
  await expect.poll(ntfy.messages).toEqual([expect.objectContaining({ tags: ['raised_hand'] })]);
});

test('a refusal, a bad topic and a spent quota show as the last failure, and the token nowhere', async ({
  turnwatch,
  ntfy,
  agent,
  pushTo,
}) => {
  await pushTo({ url: ntfy.topicUrl });
  await agent.finish();
  await expectFailure(turnwatch, { status: 403, problem: 'token' });

  await turnwatch.updateSettings({ push: { url: `${ntfy.topicUrl}.txt`, token: ntfy.token } });
  await agent.finish();
  await expectFailure(turnwatch, { problem: 'topic' });

  await turnwatch.updateSettings({ push: { url: ntfy.topicUrl } });
  for (let sent = 0; sent < MESSAGES_A_DAY; sent++) await turnwatch.request({ type: 'channel.test', channel: 'push' });
  await expectFailure(turnwatch, null);
  await agent.finish();
  await expectFailure(turnwatch, { status: 429, problem: 'quota' });
  expect(await ntfy.messages()).toHaveLength(MESSAGES_A_DAY);

  const options = await turnwatch.openExtensionPage('options.html');
  await expect(options.getByText(/The last push failed .* 429/)).toBeVisible();
  const { key } = await turnwatch.expectRow({ state: 'completed' });
  const told = [await turnwatch.snapshot(), await turnwatch.request({ type: 'thread.report', key })];
  expect(JSON.stringify([told, await options.content()])).not.toContain(ntfy.token);
});

test('a push waits for a server that is down, and outlives the worker', async ({ turnwatch, ntfy, agent, pushTo }) => {
  await pushTo({ url: ntfy.topicUrl, token: ntfy.token });
  await ntfy.program.kill();
  await agent.finish();
  await expectFailure(turnwatch, { status: null });
  await turnwatch.killWorker();
  await ntfy.program.start();
  await expect.poll(ntfy.messages, { timeout: 45_000 }).toHaveLength(1);
  await expectFailure(turnwatch, null);
});
