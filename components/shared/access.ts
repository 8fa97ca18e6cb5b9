/** Asking the browser for hosts. It prompts only within a user's gesture, so nothing may be awaited before these. */
import browser from 'webextension-polyfill';
import { RefusedError, send } from '../../lib/messages/client';
import { hostPattern } from '../../lib/settings/site-address';
import { t } from './text';

export async function requestHosts(origins: string[]): Promise<void> {
  if (!(await browser.permissions.request({ origins }))) throw new RefusedError(t('site_problem_permission'));
}

/** With no provider, the background recognises a known product by itself. */
export async function watchSite(origin: string, provider?: string): Promise<void> {
  await Promise.all([send({ type: 'site.propose', origin, provider }), requestHosts([hostPattern(origin)])]);
  await send({ type: 'site.add', origin, provider });
}
