import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { send } from '../../lib/messages/client';
import type { AddedSite, ProviderInfo, Snapshot } from '../../lib/messages/views';
import { watchSite } from '../shared/access';
import { Button } from '../shared/controls';
import { isBuiltIn, providerById } from '../shared/providers';
import { hostOf, t } from '../shared/text';
import { Banner } from './banner';
import { useInbox } from './context';

type Offer = Omit<AddedSite, 'granted'> & { tabId: number };

async function findOffer(providers: ProviderInfo[], sites: AddedSite[]): Promise<Offer | null> {
  const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
  if (tab?.id === undefined || !tab.url?.startsWith('http')) return null;
  const { origin } = new URL(tab.url);
  if (isBuiltIn(providers, origin) || sites.some((site) => site.origin === origin)) return null;
  const { provider } = await send({ type: 'site.recognise', tabId: tab.id });
  return provider === null ? null : { origin, provider, tabId: tab.id };
}

/** Offers to watch the active tab's site when it is a self-hosted product. Opening the popup lets us look at it. */
export function WatchSite({ snapshot: { sites, threads } }: { snapshot: Snapshot }): VNode | null {
  const { providers, attempt } = useInbox();
  const [offer, setOffer] = useState<Offer | null>(null);
  useEffect(() => {
    // A page that the browser keeps extensions out of is simply not offered.
    findOffer(providers, sites).then(setOffer, () => setOffer(null));
  }, []);

  if (!offer) return null;
  const { origin, provider, tabId } = offer;
  if (sites.some((site) => site.origin === origin)) {
    const needsReload = threads.some((row) => row.needsReload && row.tabIds.includes(tabId));
    return (
      <Banner text={t('site_watching', hostOf(origin))}>
        {needsReload && <Button onClick={() => attempt(() => browser.tabs.reload(tabId))}>{t('action_reload')}</Button>}
      </Banner>
    );
  }
  return (
    <Banner text={t('site_offer', providerById(providers, provider)?.name ?? provider, hostOf(origin))}>
      <Button look="primary" onClick={() => attempt(() => watchSite(origin, provider))}>
        {t('site_watch')}
      </Button>
    </Banner>
  );
}
