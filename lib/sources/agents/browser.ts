import browser from 'webextension-polyfill';
import { HOST_NAME } from '../../messages/companion';
import type { CompanionPlatform, NativePort, PortListener } from './platform';
import { AWAY_AFTER_MS } from './sessions';

const ALARM = 'companion';

function connect({ onMessage, onClose }: PortListener): NativePort | null {
  if (!browser.runtime.connectNative) return null;
  const port = browser.runtime.connectNative(HOST_NAME);
  port.onMessage.addListener(onMessage);
  port.onDisconnect.addListener(() => onClose((port.error ?? browser.runtime.lastError)?.message ?? ''));
  return {
    send(message) {
      try {
        port.postMessage(message);
      } catch {
        // The port has closed, and `onClose` is about to say so.
      }
    },
    close: () => port.disconnect(),
  };
}

export function browserCompanion(): CompanionPlatform {
  return {
    connect,
    hasPermission: () => browser.permissions.contains({ permissions: ['nativeMessaging'] }),
    wakeEvery(periodMs) {
      if (periodMs === null) void browser.alarms.clear(ALARM);
      else void browser.alarms.create(ALARM, { periodInMinutes: periodMs / 60_000 });
    },
    onCheckDue(check) {
      browser.alarms.onAlarm.addListener(({ name }) => name === ALARM && check());
      browser.permissions.onAdded.addListener(check);
      browser.permissions.onRemoved.addListener(check);
    },
    idleState: () => browser.idle.queryState(AWAY_AFTER_MS / 1000),
    async showDirections({ provider, thread }) {
      const url = browser.runtime.getURL(`/resume.html?${new URLSearchParams({ provider, thread })}`);
      await browser.windows.create({ url, type: 'popup', width: 600, height: 400, focused: true });
    },
  };
}
