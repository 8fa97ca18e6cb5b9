import browser from 'webextension-polyfill';
import { channels } from '../../alerts/channels';
import { CHANGES_CHANNEL } from '../../messages/requests';
import type { Platform } from '../platform';
import { BrowserStore } from '../storage/store';
import { permissions } from './permissions';

const ALARM = 'wake';

/** An idle worker is gone long before this, and then only the alarm counts. */
const MAX_TIMER_MS = 5 * 60_000;

export function browserPlatform(wake: () => void): Platform {
  const changes = new BroadcastChannel(CHANGES_CHANNEL);
  let timer: ReturnType<typeof setTimeout> | undefined;
  browser.alarms.onAlarm.addListener(wake);
  return {
    store: new BrowserStore(browser.storage.session, wake),
    permissions,
    channels,
    setTimer(at) {
      clearTimeout(timer);
      if (at !== null && at - Date.now() < MAX_TIMER_MS) timer = setTimeout(wake, at - Date.now());
    },
    async setAlarm(at) {
      if (at === null) await browser.alarms.clear(ALARM);
      // Each wake sets it afresh. It repeats only for a worker that died before it could.
      else await browser.alarms.create(ALARM, { when: at, periodInMinutes: 0.5 });
    },
    announceChange: () => changes.postMessage(null),
    versions: {
      extension: browser.runtime.getManifest().version,
      browser: navigator.userAgent.match(/(Firefox|Edg|Chrome)\/\d+/g)?.at(-1) ?? 'unknown',
    },
  };
}
