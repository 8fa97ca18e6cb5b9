import { chatsOn } from './support/chats';
import { expect, test } from './support/fixtures';

// A headless browser keeps the focus in its newest window, so the round ends in the older one, and the test looks at
// which window was asked for. Keys sent by DevTools never reach the browser's shortcuts, so it fires the command.
const RECORD_FOCUS = `{
  const update = chrome.windows.update.bind(chrome.windows);
  chrome.windows.update = (id, change, ...rest) => {
    if (change.focused) self.raisedWindow = id;
    return update(id, change, ...rest);
  };
}`;
const FRONT_TAB = 'chrome.tabs.query({ active: true, windowId: self.raisedWindow }).then(([tab]) => tab.id)';

test('one shortcut visits each of three waiting threads in two windows', async ({ stage, turnwatch }) => {
  const chats = chatsOn(stage);
  const threads = [
    await chats.start({ title: 'Oldest' }),
    await chats.start({ title: 'Older' }),
    await chats.start({ title: 'Newest' }),
  ];
  const tabIds = threads.map(({ page }) => turnwatch.tabId(page));
  await (await turnwatch.control()).evaluate(async (moved) => {
    const second = await chrome.windows.create({ url: 'about:blank' });
    await chrome.tabs.move(moved, { windowId: second?.id, index: -1 });
  }, tabIds.slice(1));
  for (const [index, { turn }] of threads.entries()) {
    turn.ask('question');
    await turnwatch.expectBadge(String(index + 1));
  }

  const [worker] = turnwatch.context.serviceWorkers();
  await worker?.evaluate(RECORD_FOCUS);
  for (const tabId of tabIds.toReversed()) {
    await worker?.evaluate(`chrome.commands.onCommand.dispatch('next-thread')`);
    await expect.poll(() => worker?.evaluate(FRONT_TAB)).toBe(tabId);
  }
});
