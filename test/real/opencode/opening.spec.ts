import { expect } from '@playwright/test';
import type { Turnwatch } from '../../browser/support/turnwatch';
import { BASH, COMPOSER, test } from './fixtures';
import { needsOpenCode } from './server';

needsOpenCode();

async function open(turnwatch: Turnwatch, threadId: string | undefined) {
  const { key } = await turnwatch.expectRow({ threadId });
  await turnwatch.request({ type: 'thread.open', key });
}

function tabsAt(turnwatch: Turnwatch, origin: string) {
  return turnwatch.context.pages().filter((page) => page.url().startsWith(origin));
}

test("sessions open inside their tab, with a sub-agent's card, while another runs on", async ({
  turnwatch,
  tab,
  model,
  opencode,
}) => {
  const task = { description: 'An errand', prompt: 'errand', subagent_type: 'general' };
  (await tab.prompt('delegate')).useTools(['task', task]);
  const asking = tab.sessionId;
  const errand = await model.called('errand');
  await tab.newSession();
  const slow = (await tab.prompt('slow')).say();
  const running = tab.sessionId;
  errand.useTools(BASH);
  await turnwatch.expectRow({ threadId: asking, state: 'waiting_for_user' });
  await turnwatch.expectAlerts(['Needs you']);
  const loadedAt = await tab.page.evaluate(() => performance.timeOrigin);

  for (const threadId of [asking, running, asking, running, asking, running, asking]) {
    await turnwatch.hide(tab.page);
    await open(turnwatch, threadId);
    await expect.poll(() => tab.sessionId).toBe(threadId);
    await expect.poll(() => tab.page.evaluate(() => document.visibilityState)).toBe('visible');
  }
  await expect(tab.page.locator('[data-component=dock-prompt][data-kind=permission]')).toBeVisible();
  expect(tabsAt(turnwatch, opencode.origin)).toEqual([tab.page]);
  expect(await tab.page.evaluate(() => performance.timeOrigin)).toBe(loadedAt);
  slow.finish();
  await turnwatch.expectAlerts(['Needs you', 'Finished']);
});

test('a draft keeps its tab, and a double click opens one other', async ({ turnwatch, tab, opencode }) => {
  (await tab.prompt('work')).finish();
  const threadId = tab.sessionId;
  await turnwatch.expectRow({ threadId, state: 'completed' });
  await tab.newSession();
  const composer = tab.page.locator(COMPOSER);
  await tab.visit((page) => composer.click().then(() => page.keyboard.insertText('half a thought')));

  await Promise.all([open(turnwatch, threadId), open(turnwatch, threadId)]);
  await expect
    .poll(() => tabsAt(turnwatch, opencode.origin).map((page) => page.url()))
    .toEqual([expect.stringContaining('new-session'), expect.stringContaining(`${threadId}`)]);
  await expect(composer).toHaveText('half a thought');
});

test('a session that the page has no link to is loaded in the same tab', async ({
  turnwatch,
  tab,
  model,
  opencode,
}) => {
  const own = (await tab.prompt('own')).say();
  const ownId = tab.sessionId;
  const call = (path: string, body?: object) =>
    fetch(opencode.origin + path, {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: { 'content-type': 'application/json' },
    });
  const { directory } = await (await call(`/session/${ownId}`)).json();
  const inProject = `?directory=${encodeURIComponent(directory)}`;
  const { id } = await (await call(`/session${inProject}`, {})).json();
  await call(`/session/${id}/prompt_async${inProject}`, { parts: [{ type: 'text', text: 'from a terminal' }] });
  (await model.called('from a terminal')).useTools(BASH);
  await turnwatch.expectRow({ threadId: id, state: 'waiting_for_user' });
  await turnwatch.expectAlerts(['Needs you']);

  await open(turnwatch, id);
  await expect.poll(() => tab.sessionId).toBe(id);
  await expect(tab.page.locator('[data-component=dock-prompt][data-kind=permission]')).toBeVisible();
  expect(tabsAt(turnwatch, opencode.origin)).toEqual([tab.page]);
  own.finish();
  await turnwatch.expectRow({ threadId: ownId, state: 'completed' });
  await turnwatch.expectAlerts(['Needs you', 'Finished']);
});
