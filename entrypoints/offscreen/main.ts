import browser from 'webextension-polyfill';
import { playChime } from '../../lib/alerts/channels/chimes';
import type { ChimeRequest } from '../../lib/alerts/channels/sound';

browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) => {
  const { type, kind, volume } = (message ?? {}) as ChimeRequest;
  if (type !== 'chime' || sender.tab) return undefined;
  playChime(kind, volume);
  return Promise.resolve();
});
