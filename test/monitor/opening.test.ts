import { expect, it } from 'vitest';
import { openNotification } from '../../lib/monitor/commands/opening';
import { BEGUN, complete, DONE, SECOND, send } from '../model/story';
import { about, Background, ORIGIN, view, withFakeClock } from '../support/background';

withFakeClock();

const open = (background, thread) => background.ask({ type: 'thread.open', key: `claude ${ORIGIN} ${thread}` });

/** Thread `a` has finished in a tab that shows `b`. */
async function carried() {
  const background = new Background();
  const tab = await background.open(1, 'a');
  await tab.say(BEGUN);
  await tab.send([view('b'), ...about('a', complete())]);
  return { background, browser: background.browser, tab };
}

it('goes to a thread inside the tab that carries it, and marks only that one seen', async () => {
  const { background, browser, tab } = await carried();
  await tab.send(about('b', DONE));
  await open(background, 'a');
  await tab.send([view('a')]);
  expect(browser).toMatchObject({ wentTo: [{ tabId: 1, threadId: 'a', mayLoad: true }], focused: [1], opened: [] });
  const unseen = (await background.rows()).filter((row) => row.attention !== 'none');
  expect(unseen).toMatchObject([{ threadId: 'b' }]);
});

it.each([
  ['a draft', ({ browser }) => browser.tabsWithDraft.add(1)],
  ['a running turn', ({ tab }) => tab.send(about('b', BEGUN))],
  [
    'a temporary chat',
    ({ tab }) => tab.send([...about('b', DONE), { kind: 'describe', thread: 'b', temporary: true }]),
  ],
])('opens a new tab when the one that carries it shows %s', async (_name, prepare) => {
  const scene = await carried();
  await prepare(scene);
  await open(scene.background, 'a');
  expect(scene.browser).toMatchObject({ wentTo: [], opened: [`${ORIGIN}/chat/a`] });
});

it.each([
  ['forbids a page load that would cut off a turn', {}, false],
  ["allows one when the turn is a server's own", { outlivesTab: true }, true],
])('%s', async (_name, details, mayLoad) => {
  const { background, browser, tab } = await carried();
  await tab.send(about('c', send('one', details)));
  await open(background, 'a');
  expect(browser.wentTo).toMatchObject([{ mayLoad }]);
});

it('opens one tab for a double click, and another once that is gone', async () => {
  const { background, browser, tab } = await carried();
  await tab.closeWindow();
  await Promise.all([open(background, 'a'), open(background, 'a')]);
  expect(browser.opened).toHaveLength(1);
  await background.wait(3 * SECOND);
  await open(background, 'a');
  expect(browser.opened).toHaveLength(2);
});

it('goes to the one of two tabs that heard the latest event', async () => {
  const background = new Background();
  const tabs = [await background.open(1, 'a'), await background.open(2, 'a')];
  for (const index of [0, 1, 0]) {
    await tabs[index].say(send(`turn-${Date.now()}`), complete());
    await open(background, 'a');
  }
  expect(background.browser.focused).toEqual([1, 2, 1]);
});

it('clears a notification that stands for nothing, at a restart or at a click', async () => {
  const { background, browser } = await carried();
  const [alive] = browser.showing.values();
  const addDead = () => browser.showing.set('dead', { ...alive, id: 'dead' });
  addDead();
  browser.session = {};
  background.restartWorker();
  await background.settle();
  expect([...browser.showing.keys()]).toEqual([alive.id]);
  addDead();
  await background.monitor.step(() => openNotification(background.monitor, 'dead'));
  expect([...browser.showing.keys()]).toEqual([alive.id]);
});
