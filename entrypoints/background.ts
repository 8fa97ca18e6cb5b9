import { defineBackground } from 'wxt/utils/define-background';
import { listenToBrowser } from '../lib/monitor/browser/events';
import { browserPlatform } from '../lib/monitor/browser/platform';
import { Monitor } from '../lib/monitor/monitor';

export default defineBackground(() => {
  const monitor: Monitor = new Monitor(browserPlatform(() => monitor.wake()));
  listenToBrowser(monitor);
});
