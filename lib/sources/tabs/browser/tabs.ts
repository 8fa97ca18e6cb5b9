import browser from 'webextension-polyfill';
import type { GoToThread } from '../../../messages/go-to';
import type { TabsApi } from '../platform';
import { AWAY_AFTER_MS } from '../presence';

/** A frozen page answers only when it thaws. */
const PAGE_ANSWERS_WITHIN_MS = 2000;

/** A tab can close between any two calls, so a failure is an answer. */
export function succeeds(call: Promise<unknown>): Promise<boolean> {
  return call.then(
    () => true,
    () => false,
  );
}

export function falseIfLate(answer: Promise<boolean>): Promise<boolean> {
  return Promise.race([answer, new Promise<boolean>((resolve) => setTimeout(resolve, PAGE_ANSWERS_WITHIN_MS, false))]);
}

async function raise(tab: browser.Tabs.Tab): Promise<void> {
  if (tab.windowId !== undefined) await browser.windows.update(tab.windowId, { focused: true });
}

export const tabs: TabsApi = {
  async front() {
    const [window, [tab]] = await Promise.all([
      browser.windows.getLastFocused().catch(() => null),
      browser.tabs.query({ active: true, lastFocusedWindow: true }),
    ]);
    return window?.focused ? (tab?.id ?? null) : null;
  },
  idleState: () => browser.idle.queryState(AWAY_AFTER_MS / 1000),
  async list() {
    return (await browser.tabs.query({})).flatMap(({ id, incognito, status, discarded = false, ...tab }) => {
      // A new tab has no address until its server answers.
      const url = tab.url || tab.pendingUrl;
      return id !== undefined && url ? { id, url, incognito, discarded, loading: status === 'loading' } : [];
    });
  },
  focus: (tabId) => succeeds(browser.tabs.update(tabId, { active: true }).then(raise)),
  async open(url, incognito) {
    const windows = await browser.windows.getAll({ windowTypes: ['normal'] });
    const alike = windows.filter((window) => window.incognito === incognito);
    const windowId = (alike.find((window) => window.focused) ?? alike.at(-1))?.id;
    if (windowId === undefined) await browser.windows.create({ url, incognito });
    else await raise(await browser.tabs.create({ url, windowId }));
  },
  goTo(tabId, destination) {
    const message: GoToThread = { type: 'go_to', ...destination, expiresAt: Date.now() + PAGE_ANSWERS_WITHIN_MS };
    const answer = browser.tabs.sendMessage(tabId, message, { frameId: 0 }).catch(() => false);
    return falseIfLate(answer.then((isShown) => isShown === true));
  },
  sendConfig: (tabId, config) => succeeds(browser.tabs.sendMessage(tabId, config, { frameId: 0 })),
  isOnline: () => navigator.onLine,
  async hasPageOlderThan(time) {
    const answers = (await tabs.list()).map(async ({ id: tabId }) => {
      const script = { target: { tabId }, injectImmediately: true, func: () => performance.timeOrigin };
      const [frame] = await browser.scripting.executeScript(script);
      if (!(Number(frame?.result) < time)) throw new Error('The page is newer');
    });
    return falseIfLate(succeeds(Promise.any(answers)));
  },
  async allowDiscard(tabId, allowed) {
    await succeeds(browser.tabs.update(tabId, { autoDiscardable: allowed }));
  },
};
