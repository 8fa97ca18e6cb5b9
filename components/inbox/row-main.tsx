import type { ComponentChildren, VNode } from 'preact';
import { Icon } from '../shared/icon';
import { ProviderMark } from '../shared/provider-mark';
import { providerById, unlistedProvider } from '../shared/providers';
import { hostOf, stateText, t } from '../shared/text';
import { useInbox } from './context';
import type { Listed } from './filter';
import { shownState } from './summary';

interface RowMainProps {
  item: Listed;
  /** Stands in for a missing title. */
  untitled?: string;
  /** Shares the title's line, and leaves the whole width of the next to the facts. */
  time?: string;
  /** Qualifies the state. */
  children?: ComponentChildren;
}

/** The part of a row that names a thread and its state, and opens it. */
export function RowMain({ item, untitled = t('alert_untitled'), time, children }: RowMainProps): VNode {
  const { providers, open } = useInbox();
  const provider = providerById(providers, item.provider) ?? unlistedProvider(item.provider);
  const selfHosted = provider.kind === 'self_hosted';
  const place = [item.providerName, item.account, selfHosted && hostOf(item.site)].filter(Boolean).join(' · ');
  return (
    <button type="button" class="row-main" onClick={({ detail: clicks }) => clicks <= 1 && open(item.key)}>
      <span class="row-shape">
        <Icon name={shownState(item)} />
      </span>
      <span class="row-name">
        <span class="row-title" dir="auto" title={item.title ?? undefined}>
          {item.title ?? untitled}
        </span>
        {item.project && (
          <span class="row-project" dir="auto" title={t('row_project', item.project)}>
            {item.project}
          </span>
        )}
      </span>
      {time && <span class="row-time">{time}</span>}
      <span class="row-facts">
        <ProviderMark provider={provider} />
        <span>
          <span class="row-state">{stateText(item)}</span>
          {children}
          <span class="row-note" title={place}>
            {place}
          </span>
        </span>
      </span>
    </button>
  );
}
