/** Turns the events of tabs into steps. All listeners are added at once, or a sleeping worker would miss them. */
import browser from 'webextension-polyfill';
import { parseRelayMessage } from '../../../messages/signal-schema';
import { isOwnPage } from '../../../monitor/browser/events';
import type { Monitor } from '../../../monitor/monitor';
import { AWAY_AFTER_MS } from '../presence';
import type { TabSource } from '../source';
import { tabs as tabsApi } from './tabs';

type Steps = Pick<Monitor, 'step' | 'platform'>;

const CONFIRM_FROZEN_AFTER_MS = 500;

/** Origin and tab come from the browser, never from the message. */
function listenToRelays(source: TabSource): void {
  browser.runtime.onMessage.addListener((raw: unknown, sender: browser.Runtime.MessageSender & { origin?: string }) => {
    const { origin, tab } = sender;
    const message = isOwnPage(sender) ? null : parseRelayMessage(raw);
    if (!message || !origin || tab?.id === undefined) return undefined;
    return source.receive(message, { tabId: tab.id, origin, incognito: tab.incognito, active: tab.active });
  });
}

/** When a page enters the back/forward cache, its tab is reported frozen for a moment, before the page says it left. */
async function staysFrozen(tabId: number): Promise<boolean> {
  await new Promise((resolve) => setTimeout(resolve, CONFIRM_FROZEN_AFTER_MS));
  const tab: (browser.Tabs.Tab & { frozen?: boolean }) | null = await browser.tabs.get(tabId).catch(() => null);
  return tab?.frozen === true;
}

function listenToLifecycle(monitor: Steps, { lifecycle, tabs }: TabSource): void {
  const { onRemoved, onReplaced, onUpdated } = browser.tabs;
  // A tab that never reported has a row too, and nothing stored changes when it goes.
  const stepAndAnnounce = (change: () => unknown): void => void monitor.step(change, monitor.platform.announceChange);
  const onFrozen = async (tabId: number): Promise<void> => {
    if (await staysFrozen(tabId)) await monitor.step(() => lifecycle.tabStopped(tabId, 'frozen'));
  };
  onRemoved.addListener((tabId, { isWindowClosing }) =>
    stepAndAnnounce(() => lifecycle.tabClosed(tabId, { clearsAttention: !isWindowClosing })),
  );
  onReplaced?.addListener((tabId, oldId) => stepAndAnnounce(() => lifecycle.tabReplaced(oldId, tabId)));
  onUpdated.addListener((tabId, change: browser.Tabs.OnUpdatedChangeInfoType & { frozen?: boolean }, { url }) => {
    if (change.discarded) stepAndAnnounce(() => lifecycle.tabStopped(tabId, 'discarded'));
    else if (change.frozen) void onFrozen(tabId);
    else if (change.status === 'complete') {
      // A page says when it unloads, but its last message does not always get out.
      const origin = URL.parse(url ?? '')?.origin;
      stepAndAnnounce(() => tabs.get(tabId)?.origin !== origin && lifecycle.pageLeft(tabId));
    }
  });
}

async function activeTabOf(windowId: number): Promise<number | null> {
  const [tab] = windowId === browser.windows.WINDOW_ID_NONE ? [] : await browser.tabs.query({ active: true, windowId });
  return tab?.id ?? null;
}

function listenToPresence(monitor: Steps, { front }: TabSource): void {
  browser.tabs.onActivated.addListener(({ tabId }) => {
    const [at, frontId] = [Date.now(), tabsApi.front()];
    // A tab that became active in another window says nothing about the one in front.
    void monitor.step(async () => (await frontId) === tabId && front.setFront(tabId, at));
  });
  browser.windows.onFocusChanged.addListener((windowId) => {
    const [at, frontId] = [Date.now(), activeTabOf(windowId)];
    void monitor.step(async () => front.setFront(await frontId, at));
  });
  browser.idle.setDetectionInterval(AWAY_AFTER_MS / 1000);
  browser.idle.onStateChanged.addListener(() => monitor.step(() => front.touchFrontThread()));
}

export function listenToTabs(monitor: Steps, source: TabSource): void {
  listenToRelays(source);
  listenToLifecycle(monitor, source);
  listenToPresence(monitor, source);
  const openOrigins = (): string[] => source.tabs.loaded().map((tab) => tab.origin);
  for (const changed of [browser.permissions.onAdded, browser.permissions.onRemoved]) {
    changed.addListener(() => monitor.step(() => source.sites.permissionsChanged(openOrigins())));
  }
}
