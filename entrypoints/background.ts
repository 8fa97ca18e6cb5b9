import { defineBackground } from 'wxt/utils/define-background';
import { listenToExtension } from '../lib/monitor/browser/events';
import { browserPlatform } from '../lib/monitor/browser/platform';
import { Monitor } from '../lib/monitor/monitor';
import { browserCompanion } from '../lib/sources/agents/browser';
import { AgentSource } from '../lib/sources/agents/source';
import { listenToTabs } from '../lib/sources/tabs/browser/events';
import { scripts } from '../lib/sources/tabs/browser/scripts';
import { tabs } from '../lib/sources/tabs/browser/tabs';
import { TabSource } from '../lib/sources/tabs/source';

export default defineBackground(() => {
  const monitor: Monitor = new Monitor(browserPlatform(() => monitor.wake()));
  listenToExtension(monitor);
  listenToTabs(monitor, monitor.addSource(new TabSource(monitor, tabs, scripts)));
  monitor.addSource(new AgentSource(monitor, browserCompanion()));
});
