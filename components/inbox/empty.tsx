import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import type { AddedSite } from '../../lib/messages/views';
import { Button } from '../shared/controls';
import { ProviderList } from '../shared/provider-mark';
import { builtIn, providerById } from '../shared/providers';
import { hostOf, t } from '../shared/text';
import { useInbox } from './context';

export function Empty({ children }: { children: string }): VNode {
  return <p class="empty hint">{children}</p>;
}

export function NothingYet({ sites }: { sites: AddedSite[] }): VNode {
  const { providers, attempt } = useInbox();
  const added = sites.flatMap(({ origin, provider, granted }) => {
    const product = providerById(providers, provider);
    return product && granted ? [{ ...product, id: origin, name: hostOf(origin) }] : [];
  });
  return (
    <div class="empty">
      <img src="/icons/128.png" alt="" width="40" height="40" />
      <h2>{t('empty_title')}</h2>
      <p class="hint">{t('empty_body')}</p>
      <ProviderList providers={[...builtIn(providers), ...added]} />
      <Button look="link" onClick={() => attempt(() => browser.runtime.openOptionsPage())}>
        {t('empty_add_site')}
      </Button>
    </div>
  );
}
