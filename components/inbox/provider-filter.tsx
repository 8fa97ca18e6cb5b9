import type { VNode } from 'preact';
import type { ProviderInfo } from '../../lib/messages/views';
import type { State } from '../../lib/model/vocabulary';
import { Icon } from '../shared/icon';
import { ProviderMark } from '../shared/provider-mark';
import { t } from '../shared/text';
import { useInbox } from './context';
import type { FilterProps, Listed } from './filter';

const NEWS: State[] = ['waiting_for_user', 'blocked', 'completed'];
const SUMMARY_ORDER: State[] = [...NEWS, 'stalled', 'running', 'unknown', 'inactive'];
/** With more providers than this, chips are brief so as to fit on one line. Their tooltips have the rest. */
const MAX_FULL_CHIPS = 2;

interface ChipProps {
  provider: ProviderInfo;
  items: Listed[];
  full: boolean;
  pressed: boolean;
  onClick(): void;
}

function Chip({ provider, items, full, pressed, onClick }: ChipProps): VNode {
  const counts = SUMMARY_ORDER.map((state) => ({ state, count: items.filter((item) => item.state === state).length }));
  const present = counts.filter(({ count }) => count > 0);
  // Even a brief chip counts what runs, so that a finished thread hides no running one.
  const drawn = present.filter(
    ({ state }, index) => index === 0 || state === 'running' || (full && NEWS.includes(state)),
  );
  const summary = [provider.name, ...present.map(({ state, count }) => t('tooltip_count', t(`state_${state}`), count))];
  return (
    <button
      type="button"
      class="chip"
      aria-pressed={pressed}
      aria-label={summary.join(', ')}
      title={summary.join('\n')}
      onClick={onClick}
    >
      <ProviderMark provider={provider} />
      {full && provider.name}
      {drawn.map(({ state, count }) => (
        <span key={state} class="count" data-state={state}>
          <Icon name={state} />
          {count}
        </span>
      ))}
    </button>
  );
}

/** A mouse has only the one wheel. */
function scrollSideways({ currentTarget, deltaY }: WheelEvent): void {
  (currentTarget as Element).scrollBy({ left: deltaY });
}

/** The summary by provider, each part of which filters the list. */
export function ProviderFilter({ items, filter, onFilter }: FilterProps & { items: Listed[] }): VNode {
  const byProvider = Map.groupBy(items, (item) => item.provider);
  // The chosen provider stays when its last thread goes, or the filter could not be lifted.
  const shown = useInbox().providers.filter(({ id }) => byProvider.has(id) || id === filter.provider);
  return (
    <fieldset class="chips" aria-label={t('filter_by_provider')} onWheel={scrollSideways}>
      {shown.map((provider) => (
        <Chip
          key={provider.id}
          provider={provider}
          items={byProvider.get(provider.id) ?? []}
          full={shown.length <= MAX_FULL_CHIPS}
          pressed={provider.id === filter.provider}
          onClick={() => onFilter({ ...filter, provider: provider.id === filter.provider ? null : provider.id })}
        />
      ))}
    </fieldset>
  );
}
