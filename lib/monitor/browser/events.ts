/** Turns the extension's events into steps. All listeners are added at once, or a sleeping worker would miss them. */
import browser from 'webextension-polyfill';
import { openNext, openNotification } from '../commands/opening';
import type { Monitor } from '../monitor';
import { answer } from '../requests';
import { keptValue } from '../storage/schema';

/** The event that woke the worker goes first. */
const FIRST_WAKE_AFTER_MS = 200;

export function isOwnPage({ url = '' }: browser.Runtime.MessageSender): boolean {
  return url.startsWith(browser.runtime.getURL('/'));
}

function toRefusal(error: unknown): object {
  return { error: error instanceof Error ? error.message : 'the request failed' };
}

/** A browser that loads the extension from its command line reports an install at every start. */
async function welcome({ kept }: Pick<Monitor, 'kept'>): Promise<void> {
  const isWelcomed = keptValue(kept, 'isWelcomed');
  if (isWelcomed.value) return;
  isWelcomed.value = true;
  await browser.tabs.create({ url: browser.runtime.getURL('/welcome.html') });
}

export function listenToExtension(monitor: Monitor): void {
  const { runtime, notifications, commands } = browser;
  runtime.onMessage.addListener((raw: unknown, sender: browser.Runtime.MessageSender) =>
    isOwnPage(sender) ? answer(monitor, raw).catch(toRefusal) : undefined,
  );
  notifications.onClicked.addListener((id) => monitor.step(() => openNotification(monitor, id)));
  commands.onCommand.addListener((command) => command === 'next-thread' && monitor.step(() => openNext(monitor)));
  runtime.onInstalled.addListener(({ reason }) => reason === 'install' && monitor.step(() => welcome(monitor)));
  runtime.onStartup.addListener(() => monitor.wake());
  setTimeout(() => monitor.wake(), FIRST_WAKE_AFTER_MS);
}
