import type { ComponentChildren, VNode } from 'preact';
import { Icon } from '../shared/icon';
import { ProviderMark } from '../shared/provider-mark';
import { providerById } from '../shared/providers';
import { hostOf, stateText, t } from '../shared/text';
import { useInbox } from './context';
import type { Listed } from './filter';

interface RowMainProps {
  item: Listed;
  /** Stands in for a missing title. */
  untitled?: string;
  /** Qualifies the state. */
  children?: ComponentChildren;
}

/** The part of a row that names a thread and its state, and opens it. */
export function RowMain({ item, untitled = t('alert_untitled'), children }: RowMainProps): VNode {
  const { providers, open } = useInbox();
  const provider = providerById(providers, item.provider);
  const selfHosted = provider?.hosts.length === 0;
  const place = [item.providerName, item.account, selfHosted && hostOf(item.site)].filter(Boolean).join(' · ');
  return (
    <button type="button" class="row-main" onClick={() => open(item.key)}>
      <Icon name={item.state} />
      <span class="row-title" dir="auto" title={item.title ?? undefined}>
        {item.title ?? untitled}
      </span>
      <span class="row-facts">
        <span class="row-state">{stateText(item)}</span>
        {children}
        <span class="row-place" title={place}>
          <ProviderMark provider={provider} />
          <span>{place}</span>
        </span>
      </span>
    </button>
  );
}
