/** Who may say what. Origin and tab come from the browser, never from the message. */
import browser from 'webextension-polyfill';
import { parseRelayMessage } from '../../messages/signal-schema';
import type { Monitor } from '../monitor';
import { answer } from '../requests';

function failed(error: unknown): object {
  return { error: error instanceof Error ? error.message : 'the request failed' };
}

export function routeMessage(
  monitor: Monitor,
  raw: unknown,
  { url = '', origin, tab }: browser.Runtime.MessageSender & { origin?: string },
): Promise<object> | undefined {
  if (url.startsWith(browser.runtime.getURL('/'))) return answer(monitor, raw).catch(failed);
  const message = parseRelayMessage(raw);
  if (!message || !origin || tab?.id === undefined) return undefined;
  return monitor.receive(message, { tabId: tab.id, origin, incognito: tab.incognito, active: tab.active });
}
