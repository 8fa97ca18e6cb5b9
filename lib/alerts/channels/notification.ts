import browser from 'webextension-polyfill';
// Inlined, or the worker would fetch the file from the browser before each notification.
import iconUrl from '../../../public/icons/128.png?inline';
import type { Channels } from './types';

export const notifications: Channels['notifications'] = {
  async show(id, { title, body }, { stayOnScreen }) {
    // Firefox throws on these. Sounds are a channel of their own, so the system's would be a second one.
    const chromeOnly = import.meta.env.FIREFOX ? {} : { silent: true, requireInteraction: stayOnScreen };
    await browser.notifications.create(id, { type: 'basic', iconUrl, title, message: body, ...chromeOnly });
  },
  async amend(id, { title, body }) {
    if (import.meta.env.FIREFOX) return;
    const withUpdate = browser.notifications as unknown as { update(id: string, options: object): Promise<boolean> };
    await withUpdate.update(id, { title, message: body });
  },
  cannotAmend: import.meta.env.FIREFOX,
  async clear(id) {
    await browser.notifications.clear(id);
  },
  async listed() {
    return Object.keys(await browser.notifications.getAll());
  },
};
