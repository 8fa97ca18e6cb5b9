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

interface Offer {
  origin: string;
  tabId: number;
  /** Undefined for a chat that is no known product. */
  product?: ProviderInfo;
}

async function findOffer(providers: ProviderInfo[], sites: AddedSite[]): Promise<Offer | null> {
  const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
  if (tab?.id === undefined || !tab.url?.startsWith('http')) return null;
  const { origin } = new URL(tab.url);
  const added = sites.find((site) => site.origin === origin);
  if (isBuiltIn(providers, origin) || (added && providerById(providers, added.provider)?.kind !== 'generic'))
    return null;
  const { provider, looksLikeChat } = await send({ type: 'site.recognise', tabId: tab.id });
  const product = providerById(providers, provider ?? '');
  return product || (looksLikeChat && !added) ? { origin, tabId: tab.id, product } : null;
}

/**
 * Offers to watch the active tab's site when it looks like a chat, or to read a generic site by its adapter when it is a
 * known product. Opening the popup lets us look at the tab.
 */
export function WatchSite({ snapshot: { sites, threads } }: { snapshot: Snapshot }): VNode | null {
  const { providers, attempt } = useInbox();
  const [offer, setOffer] = useState<Offer | null>(null);
  useEffect(() => {
    // A page that the browser keeps extensions out of is simply not offered.
    findOffer(providers, sites).then(setOffer, () => setOffer(null));
  }, []);

  if (!offer) return null;
  const { origin, tabId, product } = offer;
  if (sites.some((site) => site.origin === origin && (!product || site.provider === product.id))) {
    const needsReload = threads.some((row) => row.needsReload && row.tabIds.includes(tabId));
    return (
      <Banner text={t('site_watching', hostOf(origin))}>
        {needsReload && <Button onClick={() => attempt(() => browser.tabs.reload(tabId))}>{t('action_reload')}</Button>}
      </Banner>
    );
  }
  return (
    <Banner text={product ? t('site_offer', product.name, hostOf(origin)) : t('site_offer_chat', hostOf(origin))}>
      <Button look="primary" onClick={() => attempt(() => watchSite(origin, product?.id))}>
        {t('site_watch')}
      </Button>
    </Banner>
  );
}
