/** Turns the browser's events into steps. All listeners are added at once, or a sleeping worker would miss them. */
import browser from 'webextension-polyfill';
import { dismissAll, pageLeft, tabClosed, tabReplaced, tabStopped } from '../lifecycle';
import type { Monitor } from '../monitor';
import { openNext, openNotice } from '../opening';
import { AWAY_AFTER_MS, setFront, touchFront } from '../presence';
import { permissionsChanged } from '../sites';
import type { World } from '../world';
import { routeMessage } from './messages';

/** Long enough for a browser that is quitting to have closed its other windows too. */
const QUITTING_TAKES_MS = 3000;

/** The event that woke the worker goes first. */
const FIRST_WAKE_AFTER_MS = 200;

async function onTabRemoved(monitor: Monitor, tabId: number, isWindowClosing: boolean): Promise<void> {
  if (!isWindowClosing) return monitor.step((world) => dismissAll(world, tabClosed(world, tabId)));
  const keys = await monitor.step((world) => tabClosed(world, tabId));
  if (keys.length === 0) return;
  await new Promise((resolve) => setTimeout(resolve, QUITTING_TAKES_MS));
  if ((await browser.windows.getAll()).length > 0) await monitor.step((world) => dismissAll(world, keys));
}

function listenToTabs(monitor: Monitor): void {
  const { onRemoved, onReplaced, onUpdated } = browser.tabs;
  onRemoved.addListener((tabId, { isWindowClosing }) => onTabRemoved(monitor, tabId, isWindowClosing));
  onReplaced?.addListener((tabId, oldId) => monitor.step((world) => tabReplaced(world, oldId, tabId)));
  onUpdated.addListener((tabId, change: browser.Tabs.OnUpdatedChangeInfoType & { frozen?: boolean }, { url }) => {
    if (change.frozen || change.discarded) void monitor.step((world) => tabStopped(world, tabId, 'tab_asleep'));
    else if (change.status === 'complete') {
      // A page says when it unloads, but its last message does not always get out.
      const origin = URL.parse(url ?? '')?.origin;
      void monitor.step((world) => world.session.tabs[tabId]?.origin !== origin && pageLeft(world, tabId));
    }
  });
}

async function activeTabOf(windowId: number): Promise<number | null> {
  const [tab] = windowId === browser.windows.WINDOW_ID_NONE ? [] : await browser.tabs.query({ active: true, windowId });
  return tab?.id ?? null;
}

function listenToPresence(monitor: Monitor): void {
  browser.tabs.onActivated.addListener(({ tabId }) => {
    const [at, front] = [Date.now(), monitor.platform.tabs.front()];
    // A tab that became active in another window says nothing about the one in front.
    void monitor.step(async (world) => (await front) === tabId && setFront(world, tabId, at));
  });
  browser.windows.onFocusChanged.addListener((windowId) => {
    const [at, front] = [Date.now(), activeTabOf(windowId)];
    void monitor.step(async (world) => setFront(world, await front, at));
  });
  browser.idle.setDetectionInterval(AWAY_AFTER_MS / 1000);
  browser.idle.onStateChanged.addListener(() => monitor.step(touchFront));
}

/** A browser that loads the extension from its command line reports an install at every start. */
async function welcome({ kept }: World): Promise<void> {
  if (kept.isWelcomed) return;
  kept.isWelcomed = true;
  await browser.tabs.create({ url: browser.runtime.getURL('/welcome.html') });
}

export function listenToBrowser(monitor: Monitor): void {
  browser.runtime.onMessage.addListener((raw: unknown, sender: browser.Runtime.MessageSender) =>
    routeMessage(monitor, raw, sender),
  );
  listenToTabs(monitor);
  listenToPresence(monitor);
  browser.notifications.onClicked.addListener((id) => monitor.step((world) => openNotice(world, id)));
  browser.commands.onCommand.addListener((command) => command === 'next-thread' && monitor.step(openNext));
  for (const changed of [browser.permissions.onAdded, browser.permissions.onRemoved]) {
    changed.addListener(() => monitor.step(permissionsChanged));
  }
  browser.runtime.onInstalled.addListener(({ reason }) => reason === 'install' && monitor.step(welcome));
  browser.runtime.onStartup.addListener(() => monitor.wake());
  setTimeout(() => monitor.wake(), FIRST_WAKE_AFTER_MS);
}
